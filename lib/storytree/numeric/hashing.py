"""64-bit keys, and the tables that look them up."""

from hashlib import blake2b
from typing import Any

import numpy as np

from storytree.numeric.arrays import Bools, Hashes, Ints
from storytree.numeric.jit import compiled, inlined


def hash_text(text: str) -> int:
    return int(hash_texts([text])[0])


def hash_texts(texts: list[str]) -> Hashes:
    """Hashes that are the same in every process."""
    digests = b"".join([blake2b(text.encode(), digest_size=8).digest() for text in texts])
    return np.frombuffer(digests, ">u8").astype(np.uint64)


@compiled
def mix(state: Any, value: Any) -> np.uint64:
    """Fold a value into a hash."""
    mixed = (np.uint64(state) ^ np.uint64(value)) * np.uint64(0x9E3779B97F4A7C15)
    return mixed ^ (mixed >> np.uint64(29))


@compiled
def empty_table(keys: int) -> Hashes:
    """An open-addressing table with ample room. Zero marks a free slot, and so is no key."""
    size = 64
    while size < 3 * keys:
        size *= 2
    return np.zeros(size, np.uint64)


@inlined
def slot_of(table: Hashes, key: np.uint64) -> np.uint64:
    """Where the key is, or else the free slot where it belongs."""
    mask = np.uint64(len(table) - 1)
    slot = (key >> np.uint64(20)) & mask
    while (table[slot] != key) & (table[slot] != 0):
        slot = (slot + np.uint64(1)) & mask
    return slot


@compiled
def number_keys(keys: Hashes, runs: Ints) -> tuple[Ints, Ints, Ints]:
    """Number the distinct keys of each run, which is a row of a start and a stop.

    Gives each key's number (-1 outside the runs), each number's first key, and the runs' offsets
    among the numbers.
    """
    numbers, firsts = np.full(len(keys), -1), np.empty(len(keys) + 1, np.int64)
    offsets, count = np.zeros(len(runs) + 1, np.int64), 0
    for run in range(len(runs)):
        table = empty_table(runs[run, 1] - runs[run, 0])
        values = np.empty(len(table), np.int64)
        for at in range(runs[run, 0], runs[run, 1]):
            # Without a branch: whether a key is new is a coin's toss.
            slot = slot_of(table, keys[at])
            is_new = table[slot] == 0
            numbers[at] = values[slot] = count if is_new else values[slot]
            table[slot], firsts[count] = keys[at], at
            count += is_new
        offsets[run + 1] = count
    return numbers, firsts[:count], offsets


def find_sorted(ordered: Hashes, keys: Hashes) -> tuple[Ints, Bools]:
    """A valid position in `ordered` for each key, and whether the key is really there."""
    places = np.searchsorted(ordered, keys) % len(ordered)
    return places, ordered[places] == keys
