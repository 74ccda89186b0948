"""Builds synthetic roundups by Choi's protocol on the executors, from a corpus of any size."""

import math

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from storytree.errors import StorytreeError
from storytree.training.choi import ChoiProtocol
from storytree.training.corpus import examples_of

_POOL_ARTICLES, _SHARD_ROUNDUPS = 5000, 10_000  # What one task holds in memory.
_SCHEMA = pa.schema(
    dict.fromkeys(("id", "text", "language", "label"), pa.string())
    | {"story_starts": pa.list_(pa.int64())}
)


def synthesize(articles: DataFrame, count: int, seed: int) -> DataFrame:
    """`count` roundups. Each shard of them draws on one random pool of the articles."""
    articles = articles.where(F.coalesce(F.lower("label"), F.lit("")) != "roundup")
    if not (pools := math.ceil(articles.count() / _POOL_ARTICLES)):
        raise StorytreeError("The input has no topical articles to build roundups from.")
    shards = max(pools, math.ceil(count / _SHARD_ROUNDUPS))
    pool = F.pmod(F.xxhash64("text", F.lit(seed)), F.lit(pools))

    def build(table: pa.Table) -> pa.Table:
        protocol = ChoiProtocol(examples_of(table.sort_by("text").to_pylist()))
        made = [
            protocol.roundup(f"{seed}-{n}") for n in range(table["shard"][0].as_py(), count, shards)
        ]
        columns = [
            [example.group for example in made],
            [example.article.text for example in made],
            [example.article.language for example in made],
            ["roundup"] * len(made),
            [example.starts for example in made],
        ]
        return pa.table(columns, schema=_SCHEMA)

    in_shards = articles.withColumn(
        "shard", F.explode(F.sequence(pool, F.lit(shards - 1), F.lit(pools)))
    )
    return (
        in_shards.repartition(shards, "shard")
        .groupBy("shard")
        .applyInArrow(build, from_arrow_schema(_SCHEMA))
    )
