"""Durations and sizes as users read them."""

from learnerapp.common.i18n import _


def show_seconds(seconds: float) -> str:
    if seconds < 0.01:
        return _("{number} s").format(number="< 0.01")
    if seconds < 100:
        return _("{number} s").format(
            number=f"{seconds:.2f}" if seconds < 1 else f"{seconds:.2g}" if seconds < 10 else f"{seconds:.0f}"
        )
    if seconds < 6000:
        return _("{number} min").format(number=f"{seconds / 60:.0f}")
    return _("{number} h").format(number=f"{seconds / 3600:.1f}")


def show_bytes(size: float) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.1f} kB"


def show_speed(a_second: float) -> str:
    return f"{float(f'{a_second:.2g}'):,.0f}"


def show_p(p: float) -> str:
    return "<0.001" if p < 0.001 else ">0.999" if p > 0.999 else f"{p:.3f}"


def state_p(p: float) -> str:
    """As it stands in a sentence."""
    text = show_p(p)
    return f"p = {text}" if text[0].isdigit() else f"p {text[0]} {text[1:]}"
