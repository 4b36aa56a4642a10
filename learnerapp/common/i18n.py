"""One gettext catalogue for the core, the window and the command line."""

import gettext
import locale
import os
import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
HAN = "\u3400-\u9fff"

_WIDE = f"{HAN}\u3000-\u303f\uff00-\uff65“”"
# These take milliseconds to compile, and English never needs them.
_NEEDS_SPACE = rf"[{HAN}][^\W{HAN}]|[{HAN}][−(\[]|[^\W{HAN}][{HAN}]|[%)\]][{HAN}]"
_NEEDS_NONE = f"[{HAN}][{_WIDE}]|[{_WIDE}][{HAN}]"

_language = "en"
_catalogue = gettext.NullTranslations()


def set_language(language: str) -> None:
    global _language, _catalogue
    _catalogue, _language = _catalogue_of(language), language


@cache
def _catalogue_of(language: str) -> gettext.NullTranslations:
    folder = str(files("learnerapp.resources") / "locale")
    return gettext.translation("learnerapp", folder, [language], fallback=language == "en")


def current_language() -> str:
    return _language


def _(text: str) -> str:
    """Translate now. Never call it at import time, and never on users' text."""
    translated = _catalogue.gettext(text) if text else ""
    return _Template(translated) if _language == "zh_CN" and "{" in translated else translated


class _Template(str):
    """A translator cannot know whether {metric} will be 准确率 or RMSE, so the spaces are set as it is filled."""

    def format(self, *args: object, **values: object) -> str:
        return joined(piece.format(*args, **values) for piece in re.split(r"(\{[^{}]*\})", self))


def joined(pieces: Iterable[str]) -> str:
    """A sentence from its pieces. In Chinese, two have a space between them where a Latin word meets a Chinese one."""
    if _language != "zh_CN":
        return "".join(pieces)
    whole = ""
    for piece in pieces:
        before, after = whole.rstrip(" "), piece.lstrip(" ")
        ends = before[-1:] + after[:1]
        if re.match(_NEEDS_SPACE, ends):
            whole = f"{before} {after}"
        else:
            whole = before + after if re.match(_NEEDS_NONE, ends) else whole + piece
    return whole


def in_every_language(text: str) -> list[str]:
    return [_catalogue_of(language).gettext(text) for language in LANGUAGES]


def N_(text: str) -> str:
    """Mark a text in a catalogue record, to be translated with _() where it is shown."""
    return text


def system_language() -> str:
    if sys.platform == "win32" and not os.environ.get("LANGUAGE"):
        import ctypes

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    else:
        name = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return "zh_CN" if name.startswith("zh") else "en"
