"""`storytree train` and `storytree synthesize`."""

import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from storytree.cli import cluster, common, inputs, labelled
from storytree.errors import StorytreeError, check_methods, require

COMPACT_STEPS, _BILSTM_STEPS = 8000, 20_000


def add_commands(commands: common.Commands) -> None:
    parser = commands.add_parser("train", help="Fit a model to your own articles.")
    tasks = parser.add_subparsers(metavar="TASK", required=True)

    parser = _with_output(labelled.add_labelled(tasks, "summaries", summaries))
    parser.add_argument("--reference-column", metavar="C", default="reference")
    parser.add_argument(
        "--balance-column", metavar="C", help="rows with a rare value of it weigh more"
    )

    parser = _with_output(labelled.add_labelled(tasks, "boundaries", boundaries))
    parser.add_argument("--method", choices=("compact", "bilstm"), default="compact")
    parser.add_argument(
        "--steps",
        metavar="N",
        type=common.number(int, 1),
        help=f"default: {COMPACT_STEPS} for compact, {_BILSTM_STEPS} for bilstm",
    )

    parser = _with_output(labelled.add_labelled(tasks, "roundups", roundups))
    parser.add_argument(
        "--method",
        metavar="M",
        default="statistics",
        help="default: statistics; or one of the paper's seven",
    )

    parser = common.add_command(tasks, "classifier", classifier)
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True)
    parser.add_argument(
        "--label-column", metavar="C", default="label", help="a kept column, or one of --labels"
    )
    parser.add_argument("--labels", metavar="INPUT", help="a file of ids and labels")
    inputs.add_reading(parser)
    cluster.add_spark(parser)

    parser = labelled.add_labelled(commands, "synthesize", synthesize)
    parser.add_argument(
        "-o", "--output", metavar="PATH", required=True, help="a new folder, for Parquet"
    )
    parser.add_argument("--count", metavar="N", type=common.number(int, 1), required=True)
    labelled.add_seed(parser)


def _with_output(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, required=True, help="the model's folder"
    )
    labelled.add_seed(parser)
    return parser


def _prepare(folder: Path, task: str, *needs: str) -> None:
    """Fail now rather than after the training. Only a model of the same task is replaced."""
    from storytree.model import CARD, Model

    for module in needs:
        require(module, "train")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise StorytreeError(
            f"Cannot write to {folder}: {error.strerror}. Choose another -o."
        ) from error
    if (folder / CARD).exists():
        Model(folder, task)


def summaries(args: Namespace) -> None:
    """Fit the `coverage` summariser to articles and their reference summaries."""
    _prepare(args.output, "summaries", "torch", "onnxscript")
    from storytree.training.coverage import train_coverage

    examples = labelled.examples_of(
        args, reference=args.reference_column, topic=args.balance_column or "", label=""
    )
    train_coverage(examples, args.output, args.seed)
    print(f"Trained on {len(examples):,} articles. Use it with --set summary.model={args.output}")


def boundaries(args: Namespace) -> None:
    """Fit a boundary detector to topical articles, and to any with `story_starts`."""
    settings = common.settings_of(args)
    _prepare(args.output, "boundaries", "torch", "onnxscript")
    from storytree.training.bilstm import train_bilstm
    from storytree.training.compact import CompactTrainer
    from storytree.training.recipes import Corpus

    corpus = Corpus.of(labelled.examples_of(args))
    if args.method == "bilstm":
        examples = corpus.labelled + corpus.for_detector
        train_bilstm(
            examples, args.output, settings.embedder, args.steps or _BILSTM_STEPS, args.seed
        )
    else:
        trainer = CompactTrainer(corpus.detector_sources(), args.steps or COMPACT_STEPS, args.seed)
        trainer.fit(corpus.labelled, args.output)
    print(
        "Trained. Now fit a classifier to it: storytree train roundups --set "
        f"boundaries.model={args.output} ..."
    )


def roundups(args: Namespace) -> None:
    """Fit a roundup classifier to articles with a `label`, and to ordinary ones without."""
    from storytree.boundaries import load_detector
    from storytree.model import Model
    from storytree.roundups import METHODS
    from storytree.training.recipes import Corpus, train_roundups

    settings = common.settings_of(args)
    check_methods([args.method], METHODS)
    _prepare(args.output, "roundups", "sklearn")
    detector = load_detector(
        Model.named(settings.boundaries.model, "boundaries"), settings.boundaries.device == "gpu"
    )
    corpus = Corpus.of(labelled.examples_of(args))
    model = train_roundups(corpus, args.method, detector, settings.embedder, args.output, args.seed)
    print(
        f"Trained for {', '.join(model.card['languages'])}. Use it with --set "
        f"roundups.model={args.output}"
    )


def classifier(args: Namespace) -> None:
    """Fit a classifier of your own labels to the stored results."""
    _prepare(args.output, "classifier", "sklearn")
    from storytree.downstream import train_classifier, trial_accuracy
    from storytree.spark.classify import labelled_results
    from storytree.spark.reading.labelled import read_labelled

    tables, columns = cluster.tables_of(args), {"label": args.label_column}
    labels = args.labels and read_labelled(
        tables.spark, [args.labels], inputs.reading_of(args), columns, with_text=False
    )
    rows = labelled_results(tables, args.label_column, labels)
    tested, accuracy = trial_accuracy(rows)
    score = f" Trained without {tested:,} of them, it got {accuracy:.1%} of those right." * (
        tested > 0
    )
    train_classifier(rows, args.output)
    print(
        f"Trained on {len(rows):,} articles.{score} Apply it with: storytree classify --model "
        f"{args.output}"
    )


def synthesize(args: Namespace) -> None:
    """Build synthetic roundups from topical articles, by Choi's protocol."""
    from storytree.spark.paths import qualified
    from storytree.spark.synthesize import synthesize

    roundups = synthesize(labelled.rows_of(args, topic=None, label=None), args.count, args.seed)
    roundups.write.parquet(qualified(roundups.sparkSession, args.output))
    common.say(f"Wrote {args.count:,} roundups to {args.output}")
