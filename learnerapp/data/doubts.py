"""What a reader or a check found in a table, and the ways to deal with it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.records import saved_as

Answers = Mapping[str, str]
"""By a doubt's id, the id of the option that the user chose."""

OFF = "off"


@saved_as("doubt")
@dataclass(frozen=True)
class Doubt:
    """A repair, where the file itself shows what was meant; or else a question."""

    id: str
    """For --answer. All columns that share a doubt share its id."""
    text: Message
    """The evidence of a repair, or the question."""
    options: Mapping[str, Message]
    """By id, what each means. A repair has OFF among them."""
    columns: tuple[str, ...] = ()
    """Empty where it is about the whole table."""
    default: str = ""
    """Empty for a question."""
    answer: str = ""

    @property
    def chosen(self) -> str:
        """Empty for a question that is still open."""
        return self.answer or self.default

    @property
    def is_repaired(self) -> bool:
        return bool(self.default) and self.chosen == self.default and not self.is_offer

    @property
    def is_offer(self) -> bool:
        """It only tells, and changes nothing unless it is answered."""
        return self.default == OFF

    def option_for(self, choice: str) -> str:
        """As it is typed on a command line. Every shell takes double quotes."""
        answer = f"{self.id}={choice}"
        return f"--answer {answer}" if re.fullmatch(r"[\w:=.-]+", answer) else f'--answer "{answer}"'

    def answered(self, answers: Answers) -> "Doubt":
        answer = answers.get(self.id, "")
        if answer and answer not in self.options:
            raise InputError(
                "bad-answer",
                "“{id}” cannot be answered with “{answer}”. Choose from: {choices}.",
                id=self.id,
                answer=answer,
                choices=listing(self.options, 20),
            )
        return replace(self, answer=answer)


def repair(id: str, evidence: Message, columns: tuple[str, ...] = ()) -> Doubt:
    """A doubt whose options are "on", the default, and OFF."""
    return Doubt(
        id,
        evidence,
        {"on": message("repair-on", "Repair"), OFF: message("repair-off", "Leave as it is")},
        columns,
        "on",
    )


class Unanswered(InputError):
    """The result depends on what only the user can say."""

    questions: tuple[Doubt, ...] = ()


def require_answers(questions: tuple[Doubt, ...]) -> None:
    if questions:
        first = questions[0]
        error = Unanswered(
            "unanswered",
            "{question} Add one of: {answers}. (Open questions: {count}; “learnerapp inspect” lists them.)",
            question=first.text,
            answers="; ".join(f"{first.option_for(id)} ({text})" for id, text in first.options.items()),
            count=len(questions),
        )
        error.questions = questions
        raise error
