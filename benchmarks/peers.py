"""sumy, as its own documentation uses it."""

from functools import cache
from importlib import import_module
from typing import Any

from sumy.nlp.stemmers import Stemmer
from sumy.nlp.tokenizers import Tokenizer
from sumy.parsers.plaintext import PlaintextParser
from sumy.utils import get_stop_words

SUMY = {"lex_rank": "LexRank", "text_rank": "TextRank", "lsa": "Lsa", "luhn": "Luhn"}


@cache
def _parts(method: str) -> tuple[Any, Any]:
    kind = getattr(import_module(f"sumy.summarizers.{method}"), f"{SUMY[method]}Summarizer")
    summariser = kind(Stemmer("english"))
    summariser.stop_words = get_stop_words("english")
    return Tokenizer("english"), summariser


def sumy_summary(text: str, method: str = "lex_rank") -> str:
    tokenizer, summariser = _parts(method)
    return "\n".join(map(str, summariser(PlaintextParser.from_string(text, tokenizer).document, 3)))
