"""Assembles the result columns from flat arrays."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from storytree.arrays import Bools, Floats, Ints, count_in
from storytree.schema import MERGE, PAIR, RESULT, SENTENCE, STORY, TREE
from storytree.sentences import Batch
from storytree.stories.finder import Findings
from storytree.summaries import Stories
from storytree.summaries.length import Summaries
from storytree.trees import ROLES
from storytree.trees.salience import IRRELEVANT_PAIR, SALIENT_NODE, SALIENT_PAIR

_ROLE_NAMES = pa.array(ROLES)


def result_rows(
    stories: Stories, found: Findings, summaries: Summaries, coherence: Floats
) -> pa.RecordBatch:
    batch = stories.batch
    chosen = np.flatnonzero(summaries.in_article)
    positions = chosen - batch.offsets[batch.articles[chosen]]
    roles = _ROLE_NAMES.take(stories.forest.roles)
    boundaries = pa.array(found.boundaries, pa.float32(), mask=~found.judged[batch.articles])
    firsts, stops = stories.spans.T
    lines = _lines(batch, summaries.in_article | summaries.in_story)
    story_summaries = _joined(lines, summaries.in_story, np.append(firsts, stops[-1]))
    story_rows = _structs(STORY, batch.spans[firsts, 0], batch.spans[stops - 1, 1], story_summaries)
    columns = {
        "text": batch.tokens.texts,
        "language": [article.language for article in stories.signals.articles],
        "summary": _joined(lines, summaries.in_article, batch.offsets),
        "summary_sentences": _lists(
            count_in(summaries.in_article, batch.offsets), pa.array(positions, pa.int32())
        ),
        "sentences": _lists(
            batch.offsets, _structs(SENTENCE, *batch.spans.T, summaries.scores, roles, boundaries)
        ),
        "trees": _lists(stories.offsets, _trees(stories)),
        "is_roundup": pa.array(found.is_roundup, mask=~found.judged),
        "roundup_score": pa.array(found.scores, mask=~found.judged),
        "stories": _lists(stories.offsets, story_rows),
        "coherence": pa.array(coherence, pa.float32()),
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


def _lines(batch: Batch, chosen: Bools) -> dict[int, str]:
    sentences = np.flatnonzero(chosen)
    lines = (" ".join(text.splitlines()) for text in batch.sentence_texts(sentences))
    return dict(zip(sentences.tolist(), lines, strict=True))


def _joined(lines: dict[int, str], chosen: Bools, offsets: Ints) -> list[str]:
    own = [lines[sentence] for sentence in np.flatnonzero(chosen).tolist()]
    return ["\n".join(own[a:b]) for a, b in pairwise(count_in(chosen, offsets).tolist())]


def _structs(struct: pa.StructType, *columns: Any) -> pa.Array:
    arrays = [
        column if isinstance(column, pa.Array) else pa.array(column, field.type)
        for column, field in zip(columns, struct, strict=True)
    ]
    return pa.StructArray.from_arrays(arrays, fields=list(struct))


def _lists(offsets: Ints, values: pa.Array) -> pa.Array:
    return pa.ListArray.from_arrays(offsets.astype(np.int32), values)
