from pathlib import Path

import pytest

from stressrank.launch.nextflow import fetch_nextflow
from support.pipeline import copy_of_checkout


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    return copy_of_checkout(tmp_path_factory.mktemp("repository") / "stressrank")


@pytest.fixture(scope="session")
def strict_nextflow():
    return fetch_nextflow(Path(__file__).with_name("nextflow-25.04.0.pom.xml"))
