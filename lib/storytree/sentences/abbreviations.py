"""What a full stop after a word may mean, by language."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from storytree.numeric.arrays import Ints
from storytree.text.languages import stop_words
from storytree.text.lexicon import Lexicon

TITLE = 1  # Never ends a sentence: "Dr."
SHORTENED = 2  # Ends one only before a typical first word: "Ltd. It"
NUMBERING = 4  # Does not end one before a number: "No. 5"
OPENING = 8  # A typical first word: a capitalised stop word.
FUNCTION = 16  # A stop word in lower case, on which no heading ends.

_TITLES = {
    "en": "Mr Mrs Ms Mx Dr Prof Rev Gov Sen Sens Rep Reps Gen Lt Col Maj Capt Sgt Cpl Pvt Pfc Spc "
    "Adm Cmdr Brig Det Supt Insp Hon Fr Msgr Messrs Mt Ft Atty Amb Pres Rt Engr vs cf viz",
    "fr": "M MM Mme Mmes Mlle Me Mgr Dr Pr St Ste cf",
    "de": "Dr Prof Hr Fr St Dipl bzw ca vgl sog ggf evtl inkl zzgl geb",
    "es": "Sr Sra Srta Sres Dr Dra Dña Lic Ing Prof Gral Avda Sta Sto",
    "pt": "Sr Sra Dr Dra Prof Av",
    "it": "Sig Dott Prof Avv Ing On",
    "nl": "dhr mevr mr dr prof ir drs bijv",
    "ru": "ул им проф акад св ген пос",
    "hi": "डॉ प्रो श्री",
    "ar": "د أ",
}
_SHORTENED = {
    "en": "st jr sr inc ltd co corp bros plc dept govt univ assn ave blvd rd etc al approx est "
    "jan feb aug sept sep oct nov dec apr jul ft lb lbs oz hr hrs mins sq calif fla ariz colo conn "
    "ga ky md mich minn mont neb nev okla pa tenn va vt wis wyo ala kan tues thurs fri",
    "fr": "etc env av bd janv févr oct nov déc apr",
    "de": "usw etc mio mrd str jh tsd co",
    "es": "etc ud uds ee uu aprox cía",
    "ru": "гг др пр руб коп тыс млн млрд обл см",
}
_NUMBERING = "no nos nr vol fig figs art ch sec pp ca ref mar jun op tel ext abs núm pág стр rs"
_ORDINALS = {f"{number:0{width}}" for number in range(100) for width in (1, 2)}  # "am 3. Mai"


class Abbreviations:
    """A lexicon column of the flags above, with the user's own abbreviations as titles."""

    def __init__(self, extra: Iterable[str] = ()) -> None:
        # Words end at full stops, so of "a.k.a." only the last part is ever looked up.
        self._extra = {word.strip(". ").rpartition(".")[2].strip().lower() for word in extra}
        self._titles = {language: set(words.split()) for language, words in _TITLES.items()}
        self._shortened = {language: set(words.split()) for language, words in _SHORTENED.items()}
        self._numbering = set(_NUMBERING.split())
        self._notable = cache(self._words_with_flags)

    def __call__(self, lexicon: Lexicon, new: slice) -> Ints:
        flags = np.zeros(new.stop - new.start, np.uint8)
        for row in np.flatnonzero(lexicon.listed(new, self._notable)).tolist():
            at = new.start + row
            flags[row] = self._flags(
                lexicon.spellings[at], lexicon.lowers[at], lexicon.languages[at]
            )
        return flags

    def _words_with_flags(self, language: str) -> frozenset[str]:
        lists = [*_TITLES.values(), *_SHORTENED.values(), _NUMBERING]
        return stop_words(language).union(" ".join(lists).lower().split(), self._extra, _ORDINALS)

    def _flags(self, spelling: str, lower: str, language: str) -> int:
        titles = self._titles.get(language, self._titles["en"])
        shortened = self._shortened.get(language, self._shortened["en"])
        is_stop = lower in stop_words(language)
        is_title = spelling in titles or (
            len(lower) > 1
            and lower.capitalize() in titles
            and (spelling.isupper() or lower in ("mr", "mrs", "dr"))
        )
        is_ordinal = language == "de" and lower in _ORDINALS
        return (
            TITLE * (is_title or lower in self._extra)
            | SHORTENED * (lower in shortened or is_ordinal)
            | NUMBERING * (lower in self._numbering)
            | OPENING * (spelling[:1].isupper() and (is_stop or spelling in titles))
            | FUNCTION * (is_stop and spelling.islower())
        )
