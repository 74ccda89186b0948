"""Which language a text is in, and that language's stop words and stemmer."""

from collections.abc import Callable
from functools import cache, lru_cache

import pycld2
import Stemmer

FALLBACK = "en"
_SAMPLE_CHARS = 200
_CLD2_TO_ISO = {"iw": "he", "jw": "jv", "zh-Hant": "zh"}

# The English list of stopwordsiso has 1,300 entries, many of them content words.
_ENGLISH_STOP_WORDS = """
a about above after again against all also although am among an and another any are aren as at be
because been before being below between both but by can could couldn d despite did didn do does
doesn doing don down during each even few for from further had hadn has hasn have haven having he
her here hers herself him himself his how however i if in into is isn it its itself just ll m many
me meanwhile might more most much must my myself no nor not now of off on once only or other our
ours ourselves out over own re s same she should shouldn since so some still such t than that the
their theirs them themselves then there these they this those though through to too under until up
ve very was wasn we were weren what when where whether which while who whom whose why will with
would wouldn yet you your yours yourself
"""


def detect_language(text: str) -> str | None:
    """The ISO 639-1 code, or None if the text is too short or odd to tell."""
    # The middle counts as much as the opening, which may be a site's English furniture.
    middle = max(len(text) // 2, _SAMPLE_CHARS)
    for size in (_SAMPLE_CHARS, 10 * _SAMPLE_CHARS):
        sample = f"{text[:size]} {text[middle : middle + size]}".replace("\n", " ")
        if not sample.isprintable():  # CLD2 refuses control characters.
            sample = "".join(c if c.isprintable() else " " for c in sample)
        reliable, _, ((_, code, percent, _), *_) = pycld2.detect(sample, isPlainText=True)
        if reliable and percent >= 90:
            break
    code = _CLD2_TO_ISO.get(code, code)
    return code if reliable and len(code) == 2 and code != "un" else None


@cache
def stop_words(language: str) -> frozenset[str]:
    if language == "en":
        return frozenset(_ENGLISH_STOP_WORDS.split())
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(language))


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """Snowball's stemmer for the language, or one that changes nothing."""
    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(language, 0).stemWord
    except KeyError:
        return str
    return stem


@lru_cache(maxsize=1024)
def iso_code(given: str) -> str | None:
    """The ISO 639-1 code for a tag or name such as "pt-BR", "fra" or "German", if it has one."""
    import pycountry

    name = given.strip().replace("_", "-").partition("-")[0]
    fields = {2: ["alpha_2"], 3: ["alpha_3", "bibliographic"]}.get(len(name), ["name"])
    matches = (pycountry.languages.get(**{field: name}) for field in fields)
    return getattr(next(filter(None, matches), None), "alpha_2", None)
