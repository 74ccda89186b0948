"""`storytree evaluate`."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from storytree.cli import cluster, common, inputs, labelled
from storytree.cli.train import COMPACT_STEPS
from storytree.errors import StorytreeError, check_methods, require
from storytree.redaction import redact

if TYPE_CHECKING:
    from storytree.evaluation.figure import Figure

_PAPER_METHODS = "salient-stl,k-center,k-center-stl,random"


def add_commands(commands: common.Commands) -> None:
    parser = commands.add_parser("evaluate", help="Measure methods on labelled articles.")
    tasks = parser.add_subparsers(metavar="TASK", required=True)

    parser = labelled.add_labelled(tasks, "summaries", summaries, tables=False)
    _add_methods(parser, "coverage,lead", "`upper` is the greedy upper baseline")
    parser.add_argument("--reference-column", metavar="C", default="reference")
    parser.add_argument("--baseline", metavar="M", help="default: lead, or else the last method")
    parser.add_argument(
        "--min-sentences", metavar="N", type=int, default=1, help="skip shorter articles"
    )

    parser = labelled.add_labelled(tasks, "roundups", roundups, tables=False)
    _add_methods(parser, "all", "the default and the paper's seven")
    parser.add_argument(
        "--folds",
        choices=("series", "rows"),
        default="series",
        help="default: keep each series whole",
    )
    parser.add_argument(
        "--retrain-detector",
        metavar="STEPS",
        type=common.number(int, 1),
        nargs="?",
        const=COMPACT_STEPS,
        help="train a detector for each fold: needed if the configured one has seen these rows",
    )
    labelled.add_seed(parser)

    labelled.add_labelled(tasks, "boundaries", boundaries, tables=False)
    labelled.add_labelled(tasks, "coherence", coherence, tables=False)

    parser = labelled.add_labelled(tasks, "pairs", pairs)
    _add_methods(parser, _PAPER_METHODS, "`random` gives three summaries")
    parser.add_argument("-o", "--output", metavar="SHEET.csv", type=Path, required=True)
    parser.add_argument("--articles", metavar="N", type=common.number(int, 1, 10_000), default=30)

    parser = common.add_command(tasks, "preferences", preferences)
    parser.add_argument("inputs", metavar="SHEET", nargs="+", help="a filled sheet from each judge")
    parser.add_argument("--key", metavar="FILE", required=True, help="written by `evaluate pairs`")
    inputs.add_encoding(parser)
    cluster.add_spark(parser, tables=False)


def _add_methods(parser: ArgumentParser, default: str, note: str) -> None:
    def names(text: str) -> list[str]:
        return list(dict.fromkeys(name.strip() for name in text.split(",")))

    parser.add_argument(
        "--methods", metavar="M,M", type=names, default=default, help=f"default: {default}; {note}"
    )


def _publish(args: Namespace, task: str, measured: Iterable["Figure"]) -> None:
    from storytree.cli.figures import print_figures

    figures = list(measured)
    if not figures:
        raise StorytreeError(
            f"The input has nothing to measure. See `storytree evaluate {task} --help`."
        )
    print_figures(figures)
    if args.tables:
        from storytree.spark.evaluate import store_figures

        data = redact(" ".join([*args.inputs, *getattr(args, "only", [])]))
        stored = store_figures(cluster.tables_of(args), task, data, figures)
        common.say(f"Stored in `evaluations` as {stored}.")


def summaries(args: Namespace) -> None:
    """ROUGE against reference summaries, with paired bootstrap intervals."""
    from storytree.evaluation.summaries import METHODS
    from storytree.spark.evaluate import evaluate_summaries

    require("nltk", "evaluate")
    baseline = args.baseline or ("lead" if "lead" in args.methods else args.methods[-1])
    methods = list(dict.fromkeys([*args.methods, baseline]))
    settings = common.checked_settings(args)
    check_methods(methods, METHODS)
    rows = labelled.rows_of(args, reference=args.reference_column)
    _publish(
        args, "summaries", evaluate_summaries(rows, methods, baseline, settings, args.min_sentences)
    )


def roundups(args: Namespace) -> None:
    """Cross-validate roundup classifiers on rows with a `label`; count false alarms on the rest."""
    from storytree.evaluation.roundups import RoundupStudy, false_alarms
    from storytree.roundups import METHODS
    from storytree.training.recipes import Corpus

    methods = list(METHODS) if args.methods == ["all"] else args.methods
    settings = common.settings_of(args)
    check_methods(methods, METHODS)
    corpus, trainer = Corpus.of(labelled.examples_of(args)), None
    figures: list[Figure] = []
    if settings.roundups.model or not settings.boundaries.model:
        figures += false_alarms(corpus.held_out, settings)
    if corpus.labelled:
        if args.retrain_detector:
            require("torch", "train")
            from storytree.training.compact import CompactTrainer

            trainer = CompactTrainer(corpus.for_detector, args.retrain_detector, args.seed)
        figures += RoundupStudy(
            corpus, settings, args.folds == "series", args.seed, trainer
        ).figures(methods)
    _publish(args, "roundups", figures)


def boundaries(args: Namespace) -> None:
    """F1, Pk and WindowDiff on rows with `story_starts`, beside TextTiling."""
    from storytree.boundaries import load_detector
    from storytree.evaluation.boundaries import boundary_figures, detected, text_tiled
    from storytree.model import Model

    settings = common.settings_of(args).boundaries
    detector = load_detector(Model.named(settings.model, "boundaries"), settings.device == "gpu")
    marked = [example for example in labelled.examples_of(args) if example.starts]
    found = {detector.model.method: detected(marked, detector), "texttiling": text_tiled(marked)}
    _publish(
        args,
        "boundaries",
        (f for m, own in found.items() for f in boundary_figures("story starts", m, own)),
    )


def coherence(args: Namespace) -> None:
    """How well `coherence` tells real articles from mixtures, in each language with ten or more."""
    from storytree.evaluation.coherence import coherence_figures

    settings = common.checked_settings(args)
    _publish(args, "coherence", coherence_figures(labelled.examples_of(args), settings))


def pairs(args: Namespace) -> None:
    """Write a blind sheet of pairs of summaries, for people to judge."""
    from storytree.evaluation.preferences import write_study
    from storytree.spark.evaluate import sample_articles

    settings, key = common.checked_settings(args), args.output.with_suffix(".key.json")
    for method in args.methods:
        settings.changed({"summary.method": method, "summary.model": None})
    if args.output.exists() or key.exists():
        raise StorytreeError(
            f"{args.output} or its key exists, and judges may be using it. Choose another -o."
        )
    sample = sample_articles(labelled.rows_of(args), args.articles, settings.summary.seed)
    count = write_study(sample, args.methods, settings, args.output, key)
    print(
        f"Wrote {count:,} pairs. Give each judge a copy of {args.output}, to write A or B under "
        f"`better`. Keep {key} from them."
    )


def preferences(args: Namespace) -> None:
    """The matrix of judges' preferences, and their agreement."""
    from storytree.evaluation.preferences import preference_figures, read_choices

    try:
        key = json.loads(inputs.read_text(args.key, "utf-8"))
        key["pairs"]
    except (ValueError, KeyError, TypeError):
        raise StorytreeError(
            f"{args.key} is no key. Name the .key.json file beside the sheet."
        ) from None
    judges = {
        path: read_choices(path, inputs.read_text(path, args.encoding), key) for path in args.inputs
    }
    _publish(args, "preferences", preference_figures(key, judges))
