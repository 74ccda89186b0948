"""Benchmarks that run whole processes."""

import shutil
import subprocess
import sys
import tempfile
import time
import venv
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil
import pyarrow.parquet as pq

from benchmarks.corpus import Corpus

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
EXAMPLES = ROOT / "examples" / "articles.jsonl"
ROWS, WARM_UP, TURNS = 100_000, 2000, 3


class Job(NamedTuple):
    kind: str  # As `spark_job` knows them.
    path: Path
    count: int


class Usage(NamedTuple):
    seconds: float
    output: str
    worker_mb: int
    jvm_mb: int


def measure(*command: object, watch: bool = True) -> Usage:
    peaks = {"pyspark.daemon": 0, "SparkSubmit": 0}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as log:
        started = time.monotonic()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=log, cwd=ROOT)
        while watch and process.poll() is None:
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                for child in psutil.Process(process.pid).children(recursive=True):
                    for name in peaks:
                        if name in " ".join(child.cmdline()):
                            peaks[name] = max(peaks[name], child.memory_info().rss >> 20)
                process.wait(1)
        code, seconds = process.wait(), time.monotonic() - started
        output.seek(0)
        log.seek(0)
        if code:
            raise SystemExit(f"{command} failed:\n{log.read()}")
        return Usage(seconds, output.read(), *peaks.values())


def _storytree(*arguments: object) -> Usage:
    return measure(BIN / "storytree", *arguments)


def _rates(corpus: Corpus, jobs: dict[str, Job], master: str = "local[2]") -> dict[str, float]:
    """Each job's median rate. They take turns in one process, since a machine's speed drifts."""
    kinds = dict.fromkeys(job.kind for job in jobs.values())
    warm_up = [
        f"{kind}={corpus.parquet(WARM_UP // (10 if kind == 'sumy' else 1))}" for kind in kinds
    ]
    turns = [f"{job.kind}={job.path}" for job in jobs.values()] * TURNS
    with tempfile.TemporaryDirectory(dir=corpus.scratch) as folder:
        usage = measure(
            sys.executable, "-m", "benchmarks.spark_job", master, folder, *warm_up, *turns
        )
    seconds, rates = list(map(float, usage.output.split()[-len(turns) :])), {}
    for place, (name, job) in enumerate(jobs.items()):
        own = [job.count / one for one in seconds[place :: len(jobs)]]
        rates[name] = median(own)
        print(
            f"{name}: {median(own):,.0f} articles/s ({min(own):,.0f} to {max(own):,.0f})",
            flush=True,
        )
    return rates


def job(corpus: Corpus) -> None:
    print(f"{sum(map(len, corpus.texts)) / len(corpus.texts):,.0f} characters an article")
    sizes = {"storytree": ROWS, "floor": ROWS, "sumy": ROWS // 20}
    jobs = {kind: Job(kind, corpus.parquet(count), count) for kind, count in sizes.items()}
    ours, floor, sumy = _rates(corpus, jobs).values()
    print(f"{ours / sumy:.1f} times sumy's LexRank, {ours / floor:.0%} of the floor")


def inputs(corpus: Corpus) -> None:
    count = ROWS // 2
    jobs = {kind: Job(kind, corpus.parquet(count), count) for kind in ("storytree", "sql", "frame")}
    for suffix in ("jsonl", "csv"):
        jobs[suffix] = Job("storytree", corpus.one_file(count, suffix), count)
    rates = _rates(corpus, jobs)
    rates |= _rates(corpus, {"local[1]": jobs["storytree"]}, "local[1]")
    print(", ".join(f"{name} {rate / rates['storytree']:.0%}" for name, rate in rates.items()))


def small(corpus: Corpus) -> None:
    def turn(folder: Path) -> list[float]:
        run = (BIN / "storytree", "run", EXAMPLES, "--tables")
        commands = [
            (*run, folder / "usual"),
            ("env", f"XDG_CACHE_HOME={folder}", *run, folder / "first"),
            (sys.executable, "-m", "benchmarks.bare_job", EXAMPLES, folder / "bare"),
        ]
        return [measure(*command, watch=False).seconds for command in commands]

    turns = [turn(corpus.scratch / f"small{number}") for number in range(TURNS)]
    usual, first, bare = map(median, zip(*turns, strict=True))
    for name, seconds in (("30 articles", usual), ("with an empty cache folder", first)):
        print(f"{name}: {seconds:.1f} s, {seconds / bare:.2f} times a bare job's {bare:.1f} s")


def archive(corpus: Corpus) -> None:
    """A backfill, and one of ten times its size."""
    tables, times = corpus.scratch / "archive", []
    for count in (ROWS, 10 * ROWS):
        shutil.rmtree(tables, ignore_errors=True)
        usage = _storytree("run", corpus.parquet(count), "--tables", tables)
        size = sum(file.stat().st_size for file in tables.glob("articles/*.parquet")) / count
        times.append(usage.seconds)
        print(
            f"{count:,}: {usage.seconds:.0f} s; Python worker {usage.worker_mb} MB; "
            f"JVM {usage.jvm_mb} MB; {size:,.0f} bytes an article",
            flush=True,
        )
    print(f"ten times the articles take {times[1] / times[0]:.1f} times as long")
    report = _storytree("report", "--tables", tables, "-o", corpus.scratch / "report.html")
    print(f"report on the archive: {report.seconds:.1f} s")


def night(corpus: Corpus) -> None:
    """Nights with scattered corrections, on the large archive and on nothing."""
    tables, turns = corpus.scratch / "archive", []
    if not tables.exists():
        _storytree("run", corpus.parquet(10 * ROWS), "--tables", tables)
    for turn in range(TURNS):
        rows = corpus.parquet(9900, first=10 * ROWS + 9900 * turn)
        fixes = corpus.rows(range(turn, 10 * ROWS, ROWS // 10), " Corrected.")
        pq.write_table(fixes, rows / "fixes.parquet")
        folders = tables, corpus.scratch / f"empty{turn}"
        turns.append([_storytree("run", rows, "--tables", folder).seconds for folder in folders])
        print("on the archive {:.1f} s, on nothing {:.1f} s".format(*turns[-1]), flush=True)
    full, empty = map(median, zip(*turns, strict=True))
    print(f"a night: {full:.1f} s, {full / empty:.2f} times the {empty:.1f} s on nothing")


def tools(corpus: Corpus) -> None:
    """The other commands, each as a whole process."""
    topical = corpus.data / "roundups/topical.parquet"
    summaries = corpus.data / "summaries/cnndm-train.parquet"
    tables, model = ("--tables", corpus.scratch / "tools"), corpus.scratch / "topics"
    commands = {
        "run, 10,850 articles": ("run", topical, "--keep", "topic", *tables),
        "train classifier": ("train", "classifier", "--label-column=topic", "-o", model, *tables),
        "classify": ("classify", "--model", model, *tables),
        "sql": ("sql", "SELECT count(*) FROM stories", *tables),
        "report": ("report", "-o", corpus.scratch / "report.html", *tables),
        "draw": ("draw", ROOT / "examples/article.txt", "-o", corpus.scratch / "tree.svg"),
        "evaluate summaries, 7,965 articles": ("evaluate", "summaries", summaries),
    }
    for name, arguments in commands.items():
        print(f"{name}: {_storytree(*arguments).seconds:.1f} s", flush=True)


def command(corpus: Corpus) -> None:
    article = corpus.scratch / "article.txt"
    article.write_text(min(corpus.texts, key=lambda text: abs(len(text) - 4000)))
    # sumy gets an environment of its own: beside SciPy and scikit-learn, it starts far slower.
    own = corpus.scratch / "sumy"
    venv.create(own, with_pip=True)
    measure(own / "bin/pip", "install", f"sumy=={version('sumy')}", "numpy", watch=False)
    commands = {
        "storytree summarize": (BIN / "storytree", "summarize", article),
        "storytree summarize --json": (BIN / "storytree", "summarize", "--json", article),
        "sumy lex-rank": (own / "bin/sumy", "lex-rank", "--length=3", f"--file={article}"),
        "storytree --help": (BIN / "storytree", "--help"),
    }
    turns = [[measure(*one, watch=False).seconds for one in commands.values()] for _ in range(12)]
    for name, seconds in zip(commands, zip(*turns[1:], strict=True), strict=True):
        print(f"{name}: {median(seconds):.2f} s")
