"""From a formula's text to its tree."""

import re
from functools import cache, lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING

from learnerapp.common.display_names import displayed
from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, message

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

LONGEST, DEEPEST = 4000, 30

# Runs of one operator stay flat, so that only brackets make a tree deep.
_GRAMMAR = r"""
?start: comparison
?comparison: joining (COMPARE joining)?
?joining: sum (AMPERSAND sum)*
?sum: product ((PLUS | MINUS) product)*
?product: signed ((TIMES | DIVIDE) signed)*
?signed: (PLUS | MINUS)* power
?power: percent (POWER exponent)*
?exponent: percent | (PLUS | MINUS)+ percent -> signed
?percent: atom PERCENT?
?atom: NUMBER -> number
    | TEXT -> text
    | COLUMN -> column
    | COLUMN _COLON COLUMN -> run
    | NAME -> word
    | NAME _OPEN (comparison (_COMMA comparison)*)? _CLOSE -> call
    | _OPEN comparison _CLOSE -> bracket

COMPARE: /[<＜][>＞=＝]|[>＞!！=＝][=＝]|[<>=＜＞＝≤≥≠]/
AMPERSAND: /[&＆]/
PLUS: /[+＋]/
MINUS: /[-－−–]/
TIMES: /[*＊×]/
DIVIDE: /[\/／÷]/
POWER: /[\^＾]|……/
PERCENT: /[%％]/
_OPEN: /[(（]/
_CLOSE: /[)）]/
_COMMA: /[,，;；]/
_COLON: /[:：]/
NUMBER: /(\d+[.．。]?\d*|[.．]\d+)([eE][-+]?\d+)?/
TEXT: /["“”＂]([^"“”＂]|"")*["“”＂]|['‘’][^'‘’]*['‘’]/
COLUMN: /[\[［](\\[\[\]\\］]|\[[^\[\]\\]*\]|[^\[\]］\\]|\\(?![\[\]\\］]))+[\]］]|【[^】]+】/
NAME: /[^\W\d]\w*/
%ignore /\s+/
"""
_SIMPLE_NAME = re.compile(r"(\[[^\[\]\\]*\]|[^\[\]］\\])*")


def quoted(name: str) -> str:
    """A column as a formula names it."""
    return "[" + (name if _SIMPLE_NAME.fullmatch(name) else re.sub(r"([][\\］])", r"\\\1", name)) + "]"


def unquoted(token: str) -> str:
    return re.sub(r"\\([][\\］])", r"\1", token[1:-1]).strip()


def with_display_names(formula: str, made: str = "") -> str:
    """The display name of the column that is `made` describes its new values, and so not its old ones."""

    def shown(found: re.Match[str]) -> str:
        name = found[1] or found[2] or made
        return found[0] if name == made or displayed(name).name == name else f"[{displayed(name).name}]"

    return re.sub(r'"[^"]*"|\[([^\]]*)\]|【([^】]*)】', shown, formula)


def fault_at(formula: str, position: int, cause: Message) -> InputError:
    """`position` counts from 0, and stands in the error's arguments counted from 1."""
    return InputError(
        "bad-formula",
        "{cause} (At character {position}: {near})",
        cause=cause,
        position=position + 1,
        near=formula[position : position + 20] or "…" + formula[-20:],
    )


@lru_cache(maxsize=64)
def parse(formula: str) -> "Tree[Token]":
    from lark import UnexpectedCharacters, UnexpectedToken

    if len(formula) > LONGEST:
        raise InputError("long-formula", "A formula can have up to {most} characters.", most=LONGEST)
    # A leading = becomes a space, so that positions stay true.
    text = re.sub(r"\A(\s*)[=＝]", r"\1 ", formula)
    if not text.strip():
        raise InputError("no-formula", "Type a formula, such as [water] / [cement].")
    try:
        tokens = [token.type for token in _parser().lex(text)]
        if max(accumulate((kind == "_OPEN") - (kind == "_CLOSE") for kind in tokens)) > DEEPEST:
            raise InputError("deep-formula", "Brackets can be nested {most} deep.", most=DEEPEST)
        return _parser().parse(text)
    except UnexpectedCharacters as error:
        raise fault_at(formula, error.pos_in_stream or 0, _bad_character(error.char)) from error
    except UnexpectedToken as error:
        token = error.token
        if token.type != "$END":
            raise fault_at(formula, token.start_pos or 0, _misplaced(token)) from error
        if tokens.count("_OPEN") > tokens.count("_CLOSE"):
            raise fault_at(formula, len(formula), message("open-bracket", "A closing bracket is missing.")) from error
        raise fault_at(formula, len(formula), message("formula-ends", "The formula ends too soon.")) from error


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", lexer="basic", propagate_positions=True)


def _bad_character(character: str) -> Message:
    if character in "[［【":
        return message("open-column", "A column's name must stand between [ and ].")
    if character in "\"“”＂'‘’":
        return message("open-text", "A closing quotation mark is missing.")
    return message("bad-character", "“{text}” has no meaning in a formula.", text=character)


def _misplaced(token: "Token") -> Message:
    if token.type == "COMPARE":
        return message("chained-comparison", "A comparison needs one value on each side. Join two with AND(…, …).")
    return message("misplaced", "“{text}” cannot stand here.", text=str(token))
