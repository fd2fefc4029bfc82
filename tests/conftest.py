import pytest
from hypothesis import HealthCheck, settings

from stressrank.simulate.study import write_study
from support.simulated import command, make_layers, make_model

settings.register_profile(
    "seeded", derandomize=True, max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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
    return lambda *arguments, status=0: command(*arguments, status=status).output


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """The simulated study, with counts and no reads."""
    folder = tmp_path_factory.mktemp("study")
    write_study(folder, 1, replicates=4, reads=False)
    return folder


@pytest.fixture(scope="session")
def checked(tmp_path_factory):
    return tmp_path_factory.mktemp("checked")


@pytest.fixture(scope="session")
def layers(study, checked):
    return make_layers(study, checked)


@pytest.fixture(scope="session")
def model(checked, layers, tmp_path_factory):
    """A saved model. The ranking that goes with it is beside it."""
    return make_model(checked, layers.values(), tmp_path_factory.mktemp("ranked"))
