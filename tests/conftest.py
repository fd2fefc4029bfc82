import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from stressrank.cli import main
from stressrank.simulate.study import write_study

settings.register_profile(
    "seeded", derandomize=True, max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
pytest.register_assert_rewrite("support")


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes to a new file."""

    def write_file(content, name="table.tsv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture(scope="session")
def cli():
    """Runs a `stressrank` command. A traceback always fails the test."""

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(main, [str(word) for word in arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return invoke


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """The simulated study, with counts and no reads."""
    folder = tmp_path_factory.mktemp("study")
    write_study(folder, 1, replicates=4, reads=False)
    return folder
