"""The result columns, which docs/tables.md describes."""

from collections.abc import Iterator

import pyarrow as pa

_INT, _FLOAT, _STRING = pa.int32(), pa.float32(), pa.string()
_SPAN = [("start_char", _INT), ("end_char", _INT)]
_LINK = [("sentence_a", _INT), ("sentence_b", _INT), ("distance", _FLOAT)]

SENTENCE = pa.struct([*_SPAN, ("score", _FLOAT), ("role", _STRING), ("boundary", _FLOAT)])
STORY = pa.struct([*_SPAN, ("summary", _STRING)])
MERGE = pa.struct([*_LINK, ("salient", pa.bool_())])
PAIR = pa.struct([*_LINK, ("persistence", _FLOAT)])
TREE = pa.struct(
    [
        ("merges", pa.list_(MERGE)),
        ("salient_pairs", pa.list_(PAIR)),
        ("irrelevant_pairs", pa.list_(PAIR)),
    ]
)
RESULT = pa.schema(
    [
        ("text", _STRING),
        ("language", _STRING),
        ("summary", _STRING),
        ("summary_sentences", pa.list_(_INT)),
        ("sentences", pa.list_(SENTENCE)),
        ("trees", pa.list_(TREE)),
        ("is_roundup", pa.bool_()),
        ("roundup_score", _FLOAT),
        ("stories", pa.list_(STORY)),
        ("coherence", _FLOAT),
        ("error", _STRING),
    ]
)

REASONS = {
    "empty_text": "the text is missing or has no words",
    "invalid_text": "the text is not valid Unicode",
    "too_long": "the text is longer than the setting text.max_chars",
    "too_long_for_method": "exact k-center cannot finish on it; choose another summary.method",
    "broken_row": "the row is not valid in its file's format",
    "bad_encoding": "the bytes are not valid in the encoding; pass --encoding",
    "bad_value": "a column's value has the wrong type",
    "superseded": "another version with this id won; check --id-column and --order-column",
    "forgotten": "`storytree forget` removed this id",
    "analysis_failed": "the analysis raised an error, which is in the log",
}


def leaf_paths(kind: pa.DataType, *path: str) -> Iterator[str]:
    """The names of the Parquet columns that a type is stored in."""
    if pa.types.is_struct(kind):
        for field in kind:
            yield from leaf_paths(field.type, *path, field.name)
    elif pa.types.is_list(kind):
        yield from leaf_paths(kind.value_type, *path, "list", "element")
    else:
        yield ".".join(path)
