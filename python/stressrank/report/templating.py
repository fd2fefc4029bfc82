"""What the report's and the web app's templates share."""

from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from scipy.special import logit

LOADER = PackageLoader("stressrank.report")


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "\N{EN DASH}"
    if not isinstance(value, float):
        return str(value)
    return f"{value:.1e}" if 0 < abs(value) < 0.001 else f"{value:.3f}"


def configure(templates: Environment) -> Environment:
    templates.autoescape = True
    templates.undefined = StrictUndefined
    templates.trim_blocks = True
    templates.filters |= {"thousands": lambda number: f"{number:,.0f}", "cell": _cell, "log_odds": logit}
    templates.tests["missing"] = pd.isna
    return templates
