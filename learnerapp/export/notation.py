"""Sums of terms as plain text and as LaTeX."""

import re
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from learnerapp.explain.original_units import Polynomial, Term

_TERMS_A_LINE = 3
_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def digits_needed(polynomial: Polynomial, tolerance: float) -> int:
    """Enough that rounding the coefficients moves no sum by more than this, within the table's ranges.

    A fixed number would not do: the terms of a year and its square are huge, and nearly cancel.
    """
    with np.errstate(all="ignore"):
        digits = np.ceil(np.log10(5 * (polynomial.sizes @ abs(polynomial.coefficients)).max() / tolerance))
    return int(np.clip(np.nan_to_num(digits), 4, 15))


def as_text(polynomial: Polynomial, names: Mapping[int, str], digits: int, factor: float | None = None) -> str:
    """`names` says which outputs to write, and what each is called. With a `factor`, each sum is an exponent."""

    def product(size: float, term: Term) -> str:
        return " × ".join(filter(None, [f"{size:.{digits}g}", polynomial.name(term)]))

    before, after = (f"{product(factor, ())} × exp(", ")") if factor else ("", "")
    sums = ((name, "\n    ".join(_signed(polynomial, output, product))) for output, name in names.items())
    return "\n\n".join(f"{name} = {before}{terms}{after}" for name, terms in sums)


def as_latex(polynomial: Polynomial, names: Mapping[int, str], digits: int, factor: float | None = None) -> str:
    """An align* environment, which needs amsmath."""

    def product(size: float, term: Term) -> str:
        number = re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", f"{size:.{digits}g}")
        factors = [_latex_text(polynomial.factors[index].name) for index in term]
        if len(term) == 2 and term[0] == term[1]:
            factors = [factors[0] + "^{2}"]
        return r" \cdot ".join([number, *factors])

    lines = []
    for output, name in names.items():
        parts = list(_signed(polynomial, output, product))
        if factor:
            parts[0] = rf"{product(factor, ())} \cdot \exp\bigl({parts[0]}"
            parts[-1] += r"\bigr)"
        for start in range(0, len(parts), _TERMS_A_LINE):
            opening = r"  &\quad {}" if start else f"{_latex_text(name)} &="
            lines.append(" ".join([opening, *parts[start : start + _TERMS_A_LINE]]))
    return "\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}"


def _signed(polynomial: Polynomial, output: int, product: Callable[[float, Term], str]) -> Iterator[str]:
    for term, value in zip(polynomial.terms, polynomial.coefficients[:, output].tolist(), strict=True):
        if not term:
            yield ("-" if value < 0 else "") + product(abs(value), term)
        elif value:
            yield ("- " if value < 0 else "+ ") + product(abs(value), term)


def _latex_text(text: str) -> str:
    return rf"\text{{{text.translate(_LATEX_ESCAPES)}}}"
