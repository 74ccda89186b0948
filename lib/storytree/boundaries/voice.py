"""Person, tense and connectives. Vectors leave these words out, yet they change with the story."""

import numpy as np

from storytree.arrays import Floats, Ints, compiled
from storytree.sentences import Batch
from storytree.text.lexicon import Lexicon

_GROUPS = (
    "he him his himself il lui",
    "she her hers herself elle",
    "i me my je j",
    "we us our nous",
    "you your vous",
    "they them their ils elles leur",
    "was were had did était avait",
    "is are has does est sont",
    "will may can must should sera peut",
    "said says told added déclaré selon",
    "this these that those such ce cette ces",
    "but also however then too still another other mais aussi",
    "a an un une",
    "of in de dans",
)
VOICES = len(_GROUPS)
_GROUP_OF = {word: group for group, words in enumerate(_GROUPS) for word in words.split()}


def _groups(lexicon: Lexicon, new: slice) -> Ints:
    return np.array([_GROUP_OF.get(word.lower, -1) for word in lexicon.words[new]], np.int8)


def add_voices(rows: Floats, column: int, batch: Batch) -> None:
    """From `column` on, each group's weight in each sentence: early words count for more."""
    _add(rows, column, batch.tokens.per_word(_groups), batch.word_offsets)


@compiled
def _add(rows: Floats, column: int, groups: Ints, word_offsets: Ints) -> None:
    for s in range(len(rows)):
        for word in range(word_offsets[s], word_offsets[s + 1]):
            if groups[word] >= 0:
                weight = 0.4 + 2 / (2 + word - word_offsets[s])
                rows[s, column + groups[word]] = min(rows[s, column + groups[word]] + weight, 2)
