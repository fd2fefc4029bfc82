"""The readers, called as the input check calls them."""

from stressrank.checks.check import check_inputs
from stressrank.errors import Problems
from stressrank.io.counts import read_count_files
from stressrank.io.sample_names import SampleNames
from stressrank.settings.inputs import Inputs

_REPEATABLE = ("counts", "de_table", "features", "terms")


def checked(**given):
    """What the check makes of these parameters. Its problems are raised."""
    for name in given.keys() & _REPEATABLE:
        given[name] = given[name] if isinstance(given[name], list) else [given[name]]
    problems = Problems()
    result = check_inputs(Inputs.of(**given), problems)
    problems.raise_if_any()
    return result


def read_counts(paths, samples):
    """One table, or one tool's files, under the file's own IDs."""
    paths = paths if isinstance(paths, list) else [paths]
    problems = Problems()
    names = SampleNames({sample: sample for sample in samples})
    tables = read_count_files(paths, [path.parent.name for path in paths], names, problems)
    problems.raise_if_any()
    return tables[0].values
