"""The compiled tokeniser: finds words and looks them up in a hash table."""

import numpy as np

from storytree.numeric.arrays import Hashes, Ints
from storytree.numeric.hashing import mix, slot_of
from storytree.numeric.jit import compiled
from storytree.text.characters import IDEOGRAPH, INVISIBLE, LOWER, MARK


@compiled
def find_words(
    chars: Ints, kinds: Ints, text_offsets: Ints, seeds: Hashes
) -> tuple[Ints, Ints, Hashes, Ints]:
    """Starts, ends and hashes of the runs of letters and digits, and each text's first word."""
    starts = np.empty(len(chars), np.int32)
    ends = np.empty(len(chars), np.int32)
    hashes = np.empty(len(chars), np.uint64)
    word_offsets = np.zeros(len(text_offsets), np.int64)
    count = 0
    for text in range(len(seeds)):
        at, stop = text_offsets[text], text_offsets[text + 1]
        while at < stop:
            first = kinds[at]
            if first < LOWER:
                at += 1
                continue
            starts[count] = at
            state = mix(seeds[text], chars[at])
            at += 1
            while at < stop:
                kind = kinds[at]
                if (kind >= LOWER and kind != IDEOGRAPH and first != IDEOGRAPH) or kind == MARK:
                    state = mix(state, chars[at])
                elif kind != INVISIBLE:
                    break
                at += 1
            ends[count] = at
            hashes[count] = state | np.uint64(1)  # Zero marks an empty slot.
            count += 1
        word_offsets[text + 1] = count
    return starts[:count], ends[:count], hashes[:count], word_offsets


@compiled
def look_up(hashes: Hashes, table: Hashes, values: Ints, known: int) -> tuple[Ints, Ints]:
    """Each word's id, and the positions of the words that were new and got the next ids."""
    ids, new = np.empty(len(hashes), np.uint32), np.empty(len(hashes), np.int64)
    added = 0
    for word, key in enumerate(hashes):
        slot = slot_of(table, key)
        if table[slot] == 0:
            table[slot], values[slot], new[added] = key, known + added, word
            added += 1
        ids[word] = values[slot]
    return ids, new[:added]
