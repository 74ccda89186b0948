"""A standalone cluster, Spark Connect and GPU assignment, all on loopback."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pytest

import storytree
from storytree.model import SHIPPED
from storytree.spark.local import DELTA_PACKAGE
from support import (
    BIN,
    EXAMPLES,
    ROOT,
    descendants,
    environment,
    finish,
    many_articles,
    start,
    stored,
    wait_for,
    write_jsonl,
)

pytestmark = pytest.mark.system


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def is_open(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def service(log, *command, **variables):
    with log.open("w") as output:
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=output,
            stderr=output,
            cwd=log.parent,
            env=environment(**variables),
        )
    try:
        yield process
    finally:
        for own in [*descendants(process, ""), process]:
            with suppress(psutil.Error):
                own.kill()
        process.wait()


@pytest.fixture(scope="module")
def dist():
    finish(start("make", "dist", f"VENV={BIN.parent}"))
    return ROOT / "dist"


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    """An interpreter with no packages at all."""
    folder = tmp_path_factory.mktemp("bare")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    return folder / "bin/python"


def test_a_cluster_runs_from_the_archive_and_survives_an_executor(dist, bare_python, tmp_path):
    rows, port, tables = many_articles(2000), free_port(), tmp_path / "t"
    master, deploy = f"spark://127.0.0.1:{port}", "org.apache.spark.deploy"
    web = ("--host", "127.0.0.1", "--webui-port", 0)
    with ExitStack() as services:
        rest = {"SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false"}
        services.enter_context(
            service(
                tmp_path / "master.log",
                BIN / "spark-class",
                f"{deploy}.master.Master",
                "--port",
                port,
                *web,
                **rest,
            )
        )
        wait_for(lambda: is_open(port))
        worker = (BIN / "spark-class", f"{deploy}.worker.Worker", master, "-c", 1, "-m", "2g", *web)
        workers = [
            services.enter_context(
                service(tmp_path / f"{n}.log", *worker, "-d", tmp_path / f"work{n}")
            )
            for n in range(2)
        ]
        conf = {
            "executor.cores": 1,
            "executor.memory": "1g",
            "pyspark.python": bare_python,
            "pyspark.driver.python": sys.executable,
            "sql.shuffle.partitions": 2,
            "databricks.delta.snapshotPartitions": 2,
        }
        run = start(
            *(
                BIN / "spark-submit",
                "--master",
                master,
                "--properties-file",
                "conf/cluster.properties",
            ),
            *(f"--conf=spark.{key}={value}" for key, value in conf.items()),
            *("jobs/analyze.py", write_jsonl(tmp_path / "many.jsonl", rows), "--tables", tables),
            *("--set", f"summary.model={SHIPPED / 'summaries'}"),
        )
        busy = wait_for(
            lambda: (
                run.poll() is not None
                or next((w for w in workers if descendants(w, "pyspark.daemon")), None)
            )
        )
        if busy is not True:
            descendants(busy, "CoarseGrainedExecutorBackend")[0].kill()
        assert "2,000 new" in finish(run)
    expected = storytree.analyze([row["text"] for row in rows])["summary"].to_pylist()
    assert [row["summary"] for row in stored(tables)] == expected
    assert list(tmp_path.glob("work*/*/*/storytree-*/stems.onnx")), (
        "the user's model was not shipped"
    )


def test_the_wheel_works_outside_the_checkout(dist, bare_python, tmp_path):
    import pyspark

    (tmp_path / "pyspark").symlink_to(Path(pyspark.__file__).parent)
    (tmp_path / "py4j").symlink_to(Path(pyspark.__file__).parent.with_name("py4j"))
    path = os.pathsep.join([str(ROOT / "build/executors"), str(tmp_path)])
    command = (bare_python, "-m", "storytree")
    assert "30 new" in finish(
        start(*command, "run", EXAMPLES, "--tables", "t", cwd=tmp_path, PYTHONPATH=path)
    )
    assert "30 of 30" in finish(
        start(*command, "report", "--tables", "t", "-o", "r.html", cwd=tmp_path, PYTHONPATH=path)
    )


def test_connect_runs_the_job_and_overlapping_runs_store_nothing_twice(tmp_path):
    port, tables = free_port(), tmp_path / "t"
    conf = {
        "connect.grpc.binding.address": "127.0.0.1",
        "connect.grpc.binding.port": port,
        "sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "sql.shuffle.partitions": 2,
        "databricks.delta.snapshotPartitions": 2,
    }
    server = (
        *(BIN / "spark-submit", "--properties-file", ROOT / "conf/laptop.properties"),
        *(f"--conf=spark.{key}={value}" for key, value in conf.items()),
        *("--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"),
    )
    remote = ("--master", f"sc://127.0.0.1:{port}", "--tables", tables)
    (tmp_path / "first.csv").write_text("id,text\nfirst,The fair opened.\nblank,\n")
    with service(tmp_path / "server.log", *server):
        wait_for(lambda: is_open(port))
        own_model = ("--set", f"summary.model={SHIPPED / 'summaries'}")
        assert "1 new" in finish(
            start(BIN / "storytree", "run", tmp_path / "first.csv", *remote, *own_model)
        )
        # No lock reaches through Connect, so only Delta's own check keeps these two apart.
        runs = [start(BIN / "storytree", "run", EXAMPLES, *remote) for _ in range(2)]
        outputs = [run.communicate(timeout=300)[0] for run in runs]
        assert sorted(run.returncode for run in runs) in ([0, 0], [0, 75]), outputs
        sql = (
            "SELECT count(*) AS n, count(DISTINCT id) AS ids, max(storytree('Hi.').summary) AS s "
            "FROM articles"
        )
        assert '{"n":31,"ids":31,"s":"Hi."}' in finish(
            start(BIN / "storytree", "sql", sql, "--format", "json", *remote)
        )


def test_tasks_use_the_gpu_that_spark_assigns(tmp_path):
    """No machine has GPU 93, so the error shows which one the task went for."""
    fake = tmp_path / "nvidia-smi"
    fake.write_text("#!/bin/sh\necho 93\n")
    fake.chmod(0o755)
    conf = {f"spark.{part}.resource.gpu.amount": 1 for part in ("worker", "executor", "task")} | {
        "spark.worker.resource.gpu.discoveryScript": ROOT / "conf/find-gpus.sh",
        "spark.task.maxFailures": 1,
    }
    command = (
        BIN / "storytree",
        "run",
        EXAMPLES,
        "--tables",
        tmp_path / "t",
        "--set",
        "boundaries.device=gpu",
    )
    command += tuple(f"--spark-conf={key}={value}" for key, value in conf.items())
    path = os.pathsep.join([str(tmp_path), str(BIN), os.environ["PATH"]])
    assert "GPU 93 was asked for" in finish(
        start(*command, "--master", "local-cluster[1,1,1024]", PATH=path), 2
    )
    assert "would wait for ever" in finish(start(*command), 2)


def test_spark_submit_names_the_missing_package(tmp_path):
    run = start(BIN / "spark-submit", "jobs/analyze.py", EXAMPLES, "--tables", tmp_path)
    assert f"--packages {DELTA_PACKAGE}" in finish(run, 2)
