"""The part of a chart that is in view."""

from dataclasses import dataclass, replace
from typing import Self

from learnerapp.plots.qt.scales import Span, full_spans
from learnerapp.plots.specs.marks import Bars, Chart


@dataclass(frozen=True)
class Zoom:
    full: tuple[Span, Span]
    spans: tuple[Span, Span]
    least: tuple[float, float]
    """The smallest share of each axis that can fill the plot."""
    locked: bool
    """Both axes keep the same share."""

    @classmethod
    def of(cls, chart: Chart) -> Self:
        full = full_spans(chart)
        x, y = (
            min(1.0, (1.0 if axis.categories else 1e-9 * max(-low, high)) / (high - low) + 1e-4)
            for axis, (low, high) in zip((chart.x, chart.y), full, strict=True)
        )
        # Bars are read from their foot, so only their positions zoom.
        bars = {mark.horizontal for mark in chart.marks if isinstance(mark, Bars)}
        return cls(full, full, (1.0 if True in bars else x, 1.0 if False in bars else y), chart.equal_aspect)

    @property
    def zoomed(self) -> bool:
        return self.spans != self.full

    def reset(self) -> Self:
        return replace(self, spans=self.full)

    def showing(self, x: Span, y: Span) -> Self:
        """As near to those ranges as the chart allows."""
        wanted = [(x, self.full[0]), (y, self.full[1])]
        shares = [
            max(abs(span[1] - span[0]) / (full[1] - full[0]), least)
            for (span, full), least in zip(wanted, self.least, strict=True)
        ]
        x, y = (
            _within(full, sum(span) / 2, max(shares) if self.locked else share)
            for (span, full), share in zip(wanted, shares, strict=True)
        )
        return replace(self, spans=(x, y))

    def scaled(self, factor: float, around: tuple[float, float]) -> Self:
        x, y = (
            (fixed + (low - fixed) * factor, fixed + (high - fixed) * factor)
            for (low, high), fixed in zip(self.spans, around, strict=True)
        )
        return self.showing(x, y)

    def moved(self, by_x: float, by_y: float) -> Self:
        x, y = self.spans
        return self.showing((x[0] + by_x, x[1] + by_x), (y[0] + by_y, y[1] + by_y))


def _within(full: Span, middle: float, share: float) -> Span:
    if share > 0.999:
        return full
    half = share * (full[1] - full[0]) / 2
    middle = min(max(middle, full[0] + half), full[1] - half)
    return middle - half, middle + half
