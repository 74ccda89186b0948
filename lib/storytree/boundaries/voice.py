"""Person, tense and connectives. Vectors leave these words out, yet they change with the story."""

import numpy as np

from storytree.numeric.arrays import Floats, Ints
from storytree.numeric.jit import compiled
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
    return np.array([_GROUP_OF.get(lower, VOICES) for lower in lexicon.lowers[new]], np.uint8)


def voice_measures(batch: Batch) -> Floats:
    """Each group's weight in each sentence: early words count for more."""
    return _weigh(batch.tokens.per_word(_groups), batch.word_offsets)


@compiled
def _weigh(groups: Ints, word_offsets: Ints) -> Floats:
    rows = np.empty((len(word_offsets) - 1, VOICES), np.float32)
    sums = np.zeros(VOICES + 1, np.float32)  # The last takes all other words, which saves a branch.
    for s in range(len(rows)):
        sums[:] = 0
        for place, group in enumerate(groups[word_offsets[s] : word_offsets[s + 1]]):
            sums[group] += np.float32(0.4) + np.float32(2) / np.float32(2 + place)
        for group in range(VOICES):
            rows[s, group] = min(sums[group], np.float32(2))
    return rows
