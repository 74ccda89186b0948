"""Which sentences read badly when they are lifted out of their article."""

import numpy as np

from storytree.numeric.arrays import Bools, Floats, Ints
from storytree.numeric.jit import compiled
from storytree.sentences.layout import ENDS_IN_COLON, ENDS_IN_QUOTE, QUESTION, STARTS_IN_QUOTE
from storytree.signals import Signals
from storytree.text.lexicon import Lexicon

NEEDS_PREVIOUS, NEEDS_NEXT, POINTS_BACK = 1, 2, 4

_BACK_WORDS = {
    "en": """he she they his her their him them its it this that these those but and or so yet
        however meanwhile also still instead then nor both such another others there nevertheless
        nonetheless moreover furthermore additionally therefore thus besides neither plus""",
    "fr": "il elle ils elles mais et or cela ce cette ces cet son sa ses leur cependant pourtant",
    "de": "er sie aber und doch dies diese dieser sein seine ihr ihre dabei zudem außerdem",
    "es": "él ella ellos ellas pero y esto este esta eso su sus además también",
}
_BACK = {language: frozenset(words.split()) for language, words in _BACK_WORDS.items()}


def _points_back(lexicon: Lexicon, new: slice) -> Bools:
    return lexicon.listed(new, lambda language: _BACK.get(language, frozenset()))


def needs_of(signals: Signals, places: Ints) -> Ints:
    """For each sentence, the neighbours without which it is half a quotation or has no subject."""
    batch = signals.batch
    points_back = batch.tokens.lexicon.column(_points_back)[batch.first_word_ids] & (places > 0)
    return (
        NEEDS_PREVIOUS * (batch.layout & STARTS_IN_QUOTE > 0)
        + NEEDS_NEXT * (batch.layout & (ENDS_IN_QUOTE | ENDS_IN_COLON) > 0)
        + POINTS_BACK * points_back
    )


@compiled
def context_share(needs: int, opens: bool, has_previous: bool, has_next: bool) -> float:
    """The share of its worth that a sentence keeps at this place in a summary."""
    if (needs & NEEDS_PREVIOUS and not has_previous) or (needs & NEEDS_NEXT and not has_next):
        return 0.45
    if needs & POINTS_BACK and not has_previous:
        return 0.35 if opens else 0.85
    return 1.0


def flaws_of(signals: Signals) -> Floats:
    """The share of its worth that a sentence keeps wherever it stands."""
    asks = signals.batch.layout & QUESTION > 0
    return np.array([1.0, 0.01, 0.05])[signals.clutter] * np.where(asks, 0.75, 1)
