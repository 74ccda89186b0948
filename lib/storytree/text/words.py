"""The compiled tokeniser: finds words and looks them up in a hash table."""

import numpy as np

from storytree.arrays import Hashes, Ints, compiled, mix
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
def look_up(hashes: Hashes, keys: Hashes, values: Ints, known: int) -> tuple[Ints, Ints]:
    """Each word's id, and the positions of the words that were new and got the next ids.

    `keys` is an open-addressing table whose size is a power of two, with room for every word.
    """
    ids = np.empty(len(hashes), np.int32)
    new = np.empty(len(hashes), np.int64)
    added = 0
    mask = len(keys) - 1
    for word, key in enumerate(hashes):
        slot = np.int64(key >> np.uint64(20)) & mask
        while keys[slot] != key and keys[slot] != 0:
            slot = (slot + 1) & mask
        if keys[slot] == 0:
            keys[slot] = key
            values[slot] = known + added
            new[added] = word
            added += 1
        ids[word] = values[slot]
    return ids, new[:added]
