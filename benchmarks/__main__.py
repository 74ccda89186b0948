"""python -m benchmarks --data DIR [PART...]: each ratio comes from one run, on a quiet machine."""

import os
import tempfile
from argparse import ArgumentParser
from pathlib import Path

# Before the libraries load: the figures without Spark are for one core.
os.environ["OMP_NUM_THREADS"] = "1"

import nltk

from benchmarks import library, processes
from benchmarks.corpus import Corpus

PARTS = {
    "job": processes.job,
    "inputs": processes.inputs,
    "small": processes.small,
    "archive": processes.archive,
    "night": processes.night,
    "tools": processes.tools,
    "command": processes.command,
    "library": library.against_sumy,
    "steps": library.steps,
    "methods": library.methods,
    "long": library.long_texts,
}

parser = ArgumentParser(description=__doc__)
parser.add_argument("--data", type=Path, required=True)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
args = parser.parse_args()
os.environ["NLTK_DATA"] = str(args.data.resolve() / "nltk_data")
nltk.data.path.append(os.environ["NLTK_DATA"])
with tempfile.TemporaryDirectory() as scratch:
    corpus = Corpus(args.data.resolve(), Path(scratch))
    for part in args.parts or PARTS:
        print(f"\n# {part}", flush=True)
        PARTS[part](corpus)
