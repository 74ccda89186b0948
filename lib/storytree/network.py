"""Runs an exported network on one thread, since Spark gives each task one core."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from storytree.numeric.arrays import Floats

SLICE_ROWS = 1024  # The layers of so many fit the processor's cache.


class Network:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # It keeps a plan for every input length.
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._names = [given.name for given in self._session.get_inputs()]

    def run(self, *inputs: NDArray[Any]) -> Floats:
        result: Floats = self._session.run(None, dict(zip(self._names, inputs, strict=True)))[0]
        return result

    def run_rows(self, rows: Floats) -> Floats:
        """For a network that treats each row alone."""
        if len(rows) == 1:  # A lone row takes another kernel, whose sums round differently.
            return self.run(rows.repeat(2, 0))[:1]
        if len(rows) <= SLICE_ROWS:
            return self.run(rows)
        return np.concatenate(
            list(map(self.run, np.array_split(rows, len(rows) // SLICE_ROWS + 1)))
        )
