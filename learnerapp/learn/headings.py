"""What the window calls the columns that predicting adds. Files and programs get their saved names in any language."""

from dataclasses import dataclass

from learnerapp.common.messages import Message, message
from learnerapp.learn.final_model import FinalModel


@dataclass(frozen=True)
class ColumnHeading:
    title: Message | str
    meaning: Message
    saved_name: str = ""


NOTES_HEADING = ColumnHeading(
    message("notes-heading", "Notes"),
    message("notes-meaning", "Reasons to be careful with this row, such as gaps or values unlike the training rows."),
)


def answer_headings(model: FinalModel, level: float, several: bool) -> list[ColumnHeading]:
    """Of the prediction, each class's score, and then the set of classes or the two limits."""
    response, percent = model.response.name, f"{100 * level:g}"
    if model.response.levels:
        meaning = message(
            "possible-meaning",
            "The classes that cannot be ruled out. They include the true one in about {percent}% of rows like the "
            "training rows.",
            percent=percent,
        )
        others = [_score(name, model.decision.probabilities) for name in model.response.levels]
        others.append((message("possible-heading", "Not ruled out"), meaning))
    else:
        meaning = message(
            "limits-meaning",
            "The true value lies between the two limits in about {percent}% of rows like the training rows.",
            percent=percent,
        )
        others = [
            (message("lower-heading", "Lower {percent}% limit", percent=percent), meaning),
            (message("upper-heading", "Upper {percent}% limit", percent=percent), meaning),
        ]
    if several:
        others = [
            (message("of-response", "{response}: {title}", response=response, title=title), meaning)
            for title, meaning in others
        ]
    predicted = ColumnHeading(
        message("predicted-heading", "Predicted {response}", response=response),
        message("predicted-meaning", "What the model predicts for this row."),
    )
    return [predicted, *(ColumnHeading(*each) for each in others)]


def _score(name: str, is_probability: bool) -> tuple[Message, Message]:
    if is_probability:
        return (
            message("probability-heading", "Probability of {name}", name=name),
            message("probability-meaning", "The model's probability, from 0 to 1, that the row is of this class."),
        )
    return (
        message("score-heading", "Score of {name}", name=name),
        message("score-meaning", "The higher it is, the likelier this class. It is not a probability."),
    )
