"""The app's colors, for the window and its plots alike."""

from dataclasses import dataclass, replace
from typing import Any

from learnerapp.plots.specs.colors import Color, Role

_SYMBOLS = ("o", "s", "t1", "d", "t", "p", "t2")
"""As pyqtgraph names them: circle, square, triangle up, diamond, triangle down, pentagon, triangle right."""
_DASHES = ((), (4.0, 2.0), (1.0, 1.6), (5.0, 1.6, 1.0, 1.6))
_PALETTES = {
    "contrast": ("#004488", "#bb5566", "#ddaa33", "#228833", "#66ccee", "#aa3377", "#ee7733", "#999999"),
    "classic": ("#1f77b4", "#d62728", "#2ca02c", "#ff7f0e", "#9467bd", "#8c564b", "#e377c2", "#17becf"),
}
_GRAYS = {False: ("#000000", "#505050", "#787878"), True: ("#ffffff", "#b8b8b8", "#8c8c8c")}
"""On a light ground, and on a dark one."""


@dataclass(frozen=True)
class Theme:
    """Colors as #rrggbb."""

    dark: bool
    window: str
    surface: str
    """The ground of plots, lists and fields."""
    text: str
    muted: str
    """Secondary text."""
    border: str
    grid: str
    accent: str
    on_accent: str
    """Text on a ground of the accent color."""
    good: str
    warning: str
    error: str
    series: tuple[str, ...]
    """From Okabe and Ito's and Paul Tol's palettes, which readers with color blindness can tell apart."""
    diverging: tuple[str, ...]
    """Evenly spaced stops from low through neutral to high."""
    gray: bool = False
    """Series differ by their dashes, symbols and hatching."""

    def with_palette(self, palette: str, colors: tuple[tuple[int, str], ...]) -> "Theme":
        """`colors` are those of single series."""
        if palette == "grayscale":
            grays = _GRAYS[self.dark]
            roles: dict[str, Any] = dict.fromkeys(("text", "accent", "good", "warning", "error"), grays[0])
            grid = "#363636" if self.dark else "#ebebeb"
            return replace(self, series=grays, muted=grays[1], grid=grid, gray=True, **roles)
        series = list(_PALETTES.get(palette, self.series))
        for index, color in colors:
            series[index % len(series)] = color
        return replace(self, series=tuple(series))

    def color(self, color: Color) -> str:
        if isinstance(color, Role):
            return str(getattr(self, color.value))
        return self.series[color % len(self.series)]

    def symbol(self, color: Color) -> str:
        """There are 7 symbols and 10 colors, so 70 series differ in one or the other."""
        if isinstance(color, Role):
            return "o"
        return ("open " if self.gray and color % 2 else "") + _SYMBOLS[color % len(_SYMBOLS)]

    def dashes(self, color: Color) -> tuple[float, ...]:
        """Lines are solid until the colors run out."""
        if isinstance(color, Role):
            return ()
        return _DASHES[(color if self.gray else color // len(self.series)) % len(_DASHES)]


LIGHT = Theme(
    dark=False,
    window="#f3f5f8",
    surface="#ffffff",
    text="#1c232c",
    muted="#5b6675",
    border="#d3d9e1",
    grid="#eaedf1",
    accent="#0b6bb5",
    on_accent="#ffffff",
    good="#137a53",
    warning="#a15c00",
    error="#c4321f",
    series=(
        *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"),
        *("#d55e00", "#332288", "#999933", "#882255", "#777777"),
    ),
    diverging=("#b8480a", "#f0a875", "#f8f8f8", "#82b7dc", "#0a5a9c"),
)

DARK = Theme(
    dark=True,
    window="#181c22",
    surface="#22272f",
    text="#e6eaf0",
    muted="#9ea9b8",
    border="#3b434f",
    grid="#2f3640",
    accent="#5aaef0",
    on_accent="#0d1620",
    good="#4fc79a",
    warning="#efb04a",
    error="#ff8373",
    series=(
        *("#3d9be0", "#f0ad1f", "#1fbf92", "#e08fbd", "#a3dcff"),
        *("#f0742a", "#9a8cf0", "#d6d65c", "#c9527f", "#b4b4b4"),
    ),
    diverging=("#ffab66", "#a65e2c", "#2b313a", "#2f6fa3", "#7cc4fa"),
)

PAPER = replace(LIGHT, text="#000000", muted="#444444")
