"""Assembles the result columns from flat arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from storytree.arrays import Bools, Ints, count_in
from storytree.schema import MERGE, PAIR, RESULT, SENTENCE, TREE
from storytree.sentences import Batch
from storytree.summaries import Stories
from storytree.summaries.length import Summaries
from storytree.trees import ROLES
from storytree.trees.salience import IRRELEVANT_PAIR, SALIENT_NODE, SALIENT_PAIR

_ROLE_NAMES = pa.array(ROLES)


def result_rows(
    stories: Stories, summaries: Summaries, languages: Sequence[str | None]
) -> pa.RecordBatch:
    batch = stories.batch
    chosen = np.flatnonzero(summaries.in_article)
    positions = chosen - batch.offsets[batch.articles[chosen]]
    roles = _ROLE_NAMES.take(stories.forest.roles)
    columns = {
        "text": batch.tokens.texts,
        "language": languages,
        "summary": _joined(batch, summaries.in_article, batch.offsets),
        "summary_sentences": _lists(count_in(summaries.in_article, batch.offsets), pa.array(positions, pa.int32())),
        "sentences": _lists(batch.offsets, _structs(SENTENCE, *batch.spans.T, summaries.scores, roles)),
        "trees": _lists(stories.offsets, _trees(stories)),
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


def _joined(batch: Batch, chosen: Bools, offsets: Ints) -> list[str]:
    lines = [" ".join(text.splitlines()) for text in batch.sentence_texts(np.flatnonzero(chosen))]
    bounds = count_in(chosen, offsets).tolist()
    return ["\n".join(lines[a:b]) for a, b in zip(bounds, bounds[1:], strict=False)]


def _structs(struct: pa.StructType, *columns: Any) -> pa.Array:
    arrays = [
        column if isinstance(column, pa.Array) else pa.array(column, field.type)
        for column, field in zip(columns, struct, strict=True)
    ]
    return pa.StructArray.from_arrays(arrays, fields=list(struct))


def _lists(offsets: Ints, values: pa.Array) -> pa.Array:
    return pa.ListArray.from_arrays(offsets.astype(np.int32), values)
