"""Finding a gallery's entries by any of their names, in any language."""

import re
import unicodedata
from collections.abc import Mapping

from learnerapp.common.i18n import HAN, in_every_language
from learnerapp.learn.models.base import Preset
from learnerapp.learn.models.other_names import OTHER_NAMES

_GENERIC = re.compile(r"模型|算法|回归|分类器?|\b(models?|algorithm|regress(ion|or)|classifi(er|cation))\b")


def names_of(*texts: str) -> str:
    return ", ".join(name for text in texts for name in in_every_language(text))


def preset_names(preset: Preset) -> str:
    others = (other.names for other in OTHER_NAMES if other.covers(preset))
    return ", ".join([names_of(preset.name, preset.family.name), *others])


def search(query: str, names: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """The ids whose names hold every word of the query, and untranslated notes on what those models are."""
    query = unicodedata.normalize("NFKC", query).casefold()
    # "XGBoost 回归模型" means XGBoost, but "逻辑回归" is a name in itself.
    for text in (query, _GENERIC.sub(" ", query)):
        words = re.findall(rf"[{HAN}]+|[^\W{HAN}]+", text)
        if found := [id for id in names if _holds(names[id], words)]:
            break
    if len("".join(words)) < 2:
        return found, []
    offered = [other for other in OTHER_NAMES if other.note and any(other.names in names[id] for id in found)]
    return found, [other.note for other in offered if _holds(other.names, words)]


def _holds(names: str, words: list[str]) -> bool:
    """A Latin word must begin one of the names' words; Chinese has no spaces to go by."""
    return all(re.search(f"(?<![a-z]){word}", names.casefold()) for word in words)
