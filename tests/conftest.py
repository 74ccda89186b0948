import pytest
from hypothesis import settings

from support import EXAMPLES

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def spark():
    from storytree.spark.session import get_session

    return get_session(brief=True)


@pytest.fixture
def cli(spark, capsys):
    """Runs a command in this process, on the shared Spark, and returns what it printed."""
    from storytree.cli import main

    def run(*arguments, code=0):
        capsys.readouterr()
        returned = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert returned == code, printed.err
        return printed.out if code == 0 else printed.err

    return run


@pytest.fixture(scope="session")
def example_tables(spark, tmp_path_factory):
    """The example corpus, analysed once. Tests must not change `articles` in it."""
    from storytree.cli import main

    folder = tmp_path_factory.mktemp("example") / "tables"
    keep = "publisher,published,topic"
    assert main(["run", str(EXAMPLES), "--tables", str(folder), "--keep", keep]) == 0
    return folder
