"""A progress bar that follows Spark's tasks."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from pyspark.sql import SparkSession
from rich.progress import Progress, TaskID

from storytree.spark.session import is_connect


@contextmanager
def following(spark: SparkSession, bar: Progress, tasks: int, share: float) -> Iterator[None]:
    """Move the bar on by `share`, as the stage with this many tasks completes them."""
    line, stop = TaskID(0), Event()
    before = bar.tasks[0].completed

    def follow() -> None:
        tracker = spark.sparkContext.statusTracker()
        while not stop.wait(0.5):
            for stage in map(tracker.getStageInfo, tracker.getActiveStageIds()):
                if stage and stage.numTasks == tasks:
                    done = before + 0.9 * share * stage.numCompletedTasks / tasks
                    bar.update(line, completed=max(done, bar.tasks[0].completed))

    if not bar.disable and not is_connect(spark):
        Thread(target=follow, daemon=True).start()
    try:
        yield
    finally:
        stop.set()
    bar.update(line, completed=before + share)
