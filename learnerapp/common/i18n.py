"""One gettext catalogue for the core, the window and the command line."""

import ctypes
import gettext
import locale
import os
import sys
from importlib.resources import files

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_language = "en"
_catalogue = gettext.NullTranslations()


def set_language(language: str) -> None:
    global _language, _catalogue
    folder = str(files("learnerapp.resources") / "locale")
    _catalogue = gettext.translation("learnerapp", folder, [language], fallback=language == "en")
    _language = language


def current_language() -> str:
    return _language


def _(text: str) -> str:
    """Translate now. Never call it at import time, and never on users' text."""
    return _catalogue.gettext(text) if text else ""


def N_(text: str) -> str:
    """Mark a text in a catalogue record, to be translated with _() where it is shown."""
    return text


def system_language() -> str:
    if sys.platform == "win32":
        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    else:
        name = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return "zh_CN" if name.startswith("zh") else "en"
