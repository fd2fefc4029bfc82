"""The settings that tuning tries for each model, and which of them one fit can serve."""

from itertools import product
from typing import Annotated, Any, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from stressrank.protocol.section import ONE_OR_MORE, Section

Setting = dict[str, Any]
_SOME = Field(min_length=1)
_Counts = Annotated[list[PositiveInt], ONE_OR_MORE, _SOME]
_Numbers = Annotated[list[PositiveFloat], ONE_OR_MORE, _SOME]
_Shares = Annotated[list[Annotated[float, Field(gt=0, le=1)]], ONE_OR_MORE, _SOME]


class Forest(Section):
    n_estimators: _Counts = [100, 200, 300]
    max_depth: _Counts = [10, 20, 30]
    min_samples_split: Annotated[list[Annotated[int, Field(ge=2)]], ONE_OR_MORE, _SOME] = [2, 5, 10]
    max_features: Annotated[list[Literal["sqrt", "log2"]], ONE_OR_MORE, _SOME] = ["sqrt"]


class Xgboost(Section):
    n_estimators: _Counts = [25, 50, 100, 150, 200]
    learning_rate: _Shares = [0.03, 0.1]
    max_depth: _Counts = [3, 6]
    subsample: _Shares = [0.7, 1.0]
    reg_lambda: _Numbers = [1.0, 10.0]


class Network(Section):
    epochs: _Counts = [5, 10]


class Penalised(Section):
    c: _Numbers = [1.0, 10.0, 30.0]


class Neighbours(Section):
    n_neighbors: _Counts = [5, 15, 45]


class Ensemble(Section):
    n_estimators: _Counts


class Boosting(Section):
    n_estimators: _Counts = [50, 100, 200]
    max_depth: _Counts = [3, 6]


class Grids(Section):
    forest: Forest = Forest()
    xgboost: Xgboost = Xgboost()
    cnn: Network = Network()
    mlp: Network = Network()
    logistic: Penalised = Penalised(c=[0.01, 0.1, 1.0])
    svm: Penalised = Penalised()
    neighbours: Neighbours = Neighbours()
    naive_bayes: Section = Section()
    bagging: Ensemble = Ensemble(n_estimators=[5, 10, 20])
    adaboost: Ensemble = Ensemble(n_estimators=[25, 50])
    gradient_boosting: Boosting = Boosting()

    def settings(self, model: str) -> list[Setting]:
        grid = getattr(self, model).model_dump()
        return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def shared_fits(model: str, settings: list[Setting]) -> list[tuple[Setting, list[int]]]:
    """Each fit's setting, and the settings that are its first trees or epochs, or its trees cut short."""
    largest = {"n_estimators": max, "epochs": max} | (
        {"max_depth": max, "min_samples_split": min} if model == "forest" else {}
    )
    groups: dict[tuple, list[int]] = {}
    for place, setting in enumerate(settings):
        groups.setdefault(tuple(item for item in setting.items() if item[0] not in largest), []).append(place)
    return [
        ({key: largest.get(key, max)(settings[p][key] for p in places) for key in settings[places[0]]}, places)
        for places in groups.values()
    ]
