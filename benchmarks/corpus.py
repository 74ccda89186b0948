"""Inputs of any size: the CNN/Daily Mail articles, repeated under new ids."""

from functools import cached_property
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

_FILE_ROWS = 12_500


class Corpus:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.data, self.scratch = data, scratch

    @cached_property
    def texts(self) -> list[str]:
        files = sorted(self.data.glob("summaries/cnndm-*.parquet"))
        return [text for file in files for text in pq.read_table(file)["text"].to_pylist()]

    def rows(self, numbers: range, suffix: str = "") -> pa.Table:
        texts = [self.texts[n * 7919 % len(self.texts)] + suffix for n in numbers]
        return pa.table({"id": [f"a{n}" for n in numbers], "text": texts})

    def parquet(self, count: int, first: int = 0) -> Path:
        folder = self.scratch / f"input-{first}-{count}"
        if not folder.exists():
            folder.mkdir()
            size = min(_FILE_ROWS, -(-count // 2))
            for at in range(first, first + count, size):
                rows = self.rows(range(at, min(at + size, first + count)))
                pq.write_table(rows, folder / f"{at}.parquet", use_dictionary=False)
        return folder

    def one_file(self, count: int, suffix: str) -> Path:
        path, rows = self.scratch / f"input-{count}.{suffix}", self.rows(range(count))
        if suffix == "csv":
            pyarrow.csv.write_csv(rows, path)
        else:
            rows.to_pandas().to_json(path, orient="records", lines=True, force_ascii=False)
        return path
