"""python -m benchmarks.summary_quality DATA: `coverage` cross-validated on the official mix.

Each fifth of those rows is scored by a model that learnt from all other CNN/Daily Mail rows.
"""

import sys
import tempfile
from pathlib import Path

import nltk
import numpy as np
import pyarrow.parquet as pq

from benchmarks.peers import SUMY, sumy_summary
from storytree import Settings
from storytree.cli.figures import print_figures
from storytree.evaluation.rouge import Rouge
from storytree.evaluation.summaries import rouge_figures, score_articles
from storytree.training.corpus import examples_of
from storytree.training.coverage import train_coverage

FOLDS = 5
METHODS = ["coverage", "lead", "salient-stl", "upper"]

data = Path(sys.argv[1])
nltk.data.path.append(str(data.resolve() / "nltk_data"))
files = sorted(data.glob("summaries/cnndm-*.parquet"))
rows = [row | {"topic": row["outlet"]} for file in files for row in pq.read_table(file).to_pylist()]
mix = [row for row in rows if row.get("official_mix")]
scores = []
for fold in range(FOLDS):
    test = mix[fold::FOLDS]
    held_out = {row["id"] for row in test}
    texts, references = ([row[name] for row in test] for name in ("text", "reference"))
    with tempfile.TemporaryDirectory() as folder:
        train_coverage(examples_of(row for row in rows if row["id"] not in held_out), Path(folder))
        settings = Settings().changed({"summary.model": folder, "summary.sentences": 3})
        missing = [None] * len(test)
        ours = score_articles((texts, missing, missing), references, METHODS, settings)
    peers = [
        [Rouge(row["reference"]).score(sumy_summary(row["text"], m)) for m in SUMY] for row in test
    ]
    scores.append(np.concatenate([ours, peers], 1))
names = [*METHODS, *(f"sumy {name}" for name in SUMY.values())]
print_figures(rouge_figures(np.concatenate(scores), np.ones(len(mix)), names, "lead"))
