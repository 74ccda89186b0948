"""Assembles the result columns from flat arrays."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from storytree.numeric.arrays import Bools, Floats, Ints, count_in, offsets_of
from storytree.schema import MERGE, PAIR, RESULT, SENTENCE, STORY, TREE
from storytree.sentences import Batch
from storytree.stories import Findings
from storytree.summaries import Stories
from storytree.summaries.length import Summaries
from storytree.trees import ROLES
from storytree.trees.salience import IRRELEVANT_PAIR, SALIENT_NODE, SALIENT_PAIR

_ROLE_BYTES, _ROLE_LENGTHS = np.array(ROLES, "S"), np.array(list(map(len, ROLES)))


def result_rows(
    stories: Stories, found: Findings, summaries: Summaries, coherence: Floats
) -> pa.RecordBatch:
    batch = stories.batch
    chosen = np.flatnonzero(summaries.in_article)
    positions = chosen - batch.offsets[batch.articles[chosen]]
    roles = _role_names(stories.forest.roles)
    boundaries = _plain(found.boundaries, found.judged[batch.articles])
    firsts, stops = stories.spans.T
    lines = _lines(batch, summaries.in_article | summaries.in_story)
    story_summaries = _joined(lines, summaries.in_story, np.append(firsts, stops[-1]))
    story_rows = _structs(
        STORY,
        batch.spans[firsts, 0],
        batch.spans[stops - 1, 1],
        pa.array(story_summaries, pa.string()),
    )
    columns = {
        "text": batch.tokens.texts,
        "language": [article.language for article in stories.signals.articles],
        "summary": _joined(lines, summaries.in_article, batch.offsets),
        "summary_sentences": _lists(
            count_in(summaries.in_article, batch.offsets), _plain(positions)
        ),
        "sentences": _lists(
            batch.offsets, _structs(SENTENCE, *batch.spans.T, summaries.scores, roles, boundaries)
        ),
        "trees": _lists(stories.offsets, _trees(stories)),
        "is_roundup": _plain(found.is_roundup, found.judged),
        "roundup_score": _plain(found.scores, found.judged),
        "stories": _lists(stories.offsets, story_rows),
        "coherence": _plain(coherence),
        "error": pa.nulls(len(batch), pa.string()),
    }
    return pa.RecordBatch.from_pydict(columns, schema=RESULT)


def error_rows(texts: Sequence[str | None], reasons: Sequence[str]) -> pa.RecordBatch:
    columns = {field.name: pa.nulls(len(texts), field.type) for field in RESULT}
    return pa.RecordBatch.from_pydict(columns | {"text": texts, "error": reasons}, schema=RESULT)


def _trees(stories: Stories) -> pa.Array:
    forest, batch = stories.forest, stories.batch
    links = forest.links - batch.offsets[batch.articles[forest.links]]
    merges = _structs(MERGE, *links.T, forest.distances, forest.kinds == SALIENT_NODE)
    fields = [_lists(forest.merge_offsets, merges)]
    for kind in (SALIENT_PAIR, IRRELEVANT_PAIR):
        mask = forest.kinds == kind
        pairs = _structs(PAIR, *links[mask].T, forest.distances[mask], forest.persistence[mask])
        fields.append(_lists(count_in(mask, forest.merge_offsets), pairs))
    return _structs(TREE, *fields)


def _role_names(roles: Ints) -> pa.Array:
    """Without Arrow's `take`, whose import alone is a twentieth of `storytree summarize`."""
    offsets = offsets_of(_ROLE_LENGTHS[roles]).astype(np.int32)
    data = _ROLE_BYTES[roles].tobytes().translate(None, b"\0")
    return pa.StringArray.from_buffers(len(roles), pa.py_buffer(offsets), pa.py_buffer(data))


def _lines(batch: Batch, chosen: Bools) -> dict[int, str]:
    sentences = np.flatnonzero(chosen)
    lines = (" ".join(text.splitlines()) for text in batch.sentence_texts(sentences))
    return dict(zip(sentences.tolist(), lines, strict=True))


def _joined(lines: dict[int, str], chosen: Bools, offsets: Ints) -> list[str]:
    own = [lines[sentence] for sentence in np.flatnonzero(chosen).tolist()]
    return ["\n".join(own[a:b]) for a, b in pairwise(count_in(chosen, offsets).tolist())]


def _structs(struct: pa.StructType, *columns: Any) -> pa.Array:
    arrays = [_plain(own) if isinstance(own, np.ndarray) else own for own in columns]
    return pa.Array.from_buffers(struct, len(arrays[0]), [None], children=arrays)


def _lists(offsets: Ints, values: pa.Array) -> pa.Array:
    buffers = [None, pa.py_buffer(offsets.astype(np.int32))]
    return pa.Array.from_buffers(
        pa.list_(values.type), len(offsets) - 1, buffers, children=[values]
    )


def _plain(values: NDArray[Any], valid: Bools | None = None) -> pa.Array:
    """Numbers as 32-bit ones. For a single article, `pa.array`'s checks cost more than its work."""
    if values.dtype == np.bool_:
        kind, data = pa.bool_(), np.packbits(values, bitorder="little")
    elif values.dtype.kind == "f":
        kind, data = pa.float32(), values.astype(np.float32)
    else:
        kind, data = pa.int32(), values.astype(np.int32)
    validity = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    return pa.Array.from_buffers(kind, len(values), [validity, pa.py_buffer(data)])
