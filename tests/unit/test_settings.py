import pytest

from stressrank.settings.inputs import checked_parameters
from stressrank.settings.write import derived_files
from support.machine import ROOT


@pytest.mark.parametrize("name", derived_files())
def test_each_derived_file_follows_the_declarations(name):
    assert (ROOT / name).read_text() == derived_files()[name], "run ./update-parameters"


def test_what_a_parameter_needs_is_a_parameter():
    declared = checked_parameters()
    assert {parameter.needs for parameter in declared.values()} - {None} <= declared.keys()
