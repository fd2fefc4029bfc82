"""How genes are ranked, and which studies of the models are run beside that."""

from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from stressrank.protocol.grids import Grids, Setting
from stressrank.protocol.section import ONE_OR_MORE, Section
from stressrank.sources.registry import SOURCES

DEFAULT = "default"
NETWORKS = ("cnn", "mlp")
Model = Literal[
    "default",
    "forest",
    "xgboost",
    "cnn",
    "mlp",
    "logistic",
    "svm",
    "neighbours",
    "naive_bayes",
    "bagging",
    "adaboost",
    "gradient_boosting",
]
Descriptor = Literal["AAC", "DPC", "TPC", "CKSAAP", "DDE", "CTD"]
Balancing = Literal[
    "none",
    "dataset_1",
    "dataset_2",
    "dataset_3",
    "dataset_4",
    "dataset_5",
    "dataset_6",
    "class_weights",
    "undersampling",
]
DESCRIPTOR_NAMES = get_args(Descriptor)
LAYER_NAMES = tuple(source.name for source in SOURCES)


def _one_of(*names: str) -> AfterValidator:
    def check(name: str) -> str:
        if name not in names:
            raise ValueError(f"'{name}' should be one of {', '.join(names)}.")
        return name

    return AfterValidator(check)


_LayerName = Annotated[str, _one_of(*LAYER_NAMES)]
_FeatureName = Annotated[str, _one_of(*LAYER_NAMES, *DESCRIPTOR_NAMES)]
_DISTINCT = AfterValidator(lambda listed: list(dict.fromkeys(listed)))
_Models = Annotated[list[Model], ONE_OR_MORE, _DISTINCT]


class Learning(Section):
    model: _Models = Field(default=["default"], min_length=1)
    features: Annotated[list[_FeatureName], ONE_OR_MORE, Field(min_length=1)] = list(LAYER_NAMES)
    balancing: Balancing = "none"
    select_features: bool = False
    tune: bool = False
    tune_by: Annotated[list[Literal["accuracy", "f1", "auroc"]], ONE_OR_MORE, Field(min_length=1)] = ["auroc"]
    grids: Grids = Grids()
    setting: Setting = {}
    background: Literal["genome", "labelled"] | None = None
    leave_out_leaks: bool = True
    folds: int = Field(default=5, ge=2, le=10)
    inner_folds: int = Field(default=3, ge=2, le=10)
    repeats: int = Field(default=3, ge=1, le=200)

    @field_validator("setting")
    @classmethod
    def _a_point_of_its_grid(cls, setting: Setting, others: ValidationInfo) -> Setting:
        if not setting or "model" not in others.data:
            return setting
        if others.data.get("tune") or (model := others.data["model"][0]) == DEFAULT:
            raise ValueError("it is for one model other than the default, without `tune`.")
        grid = type(getattr(Grids(), model)).model_validate(setting).model_dump(exclude_unset=True)
        if any(len(values) > 1 for values in grid.values()):
            raise ValueError("each key takes one value. To try several, use `grids` and `tune: true`.")
        return {key: values[0] for key, values in grid.items()}

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if len(self.model) > 1 and not self.tune:
            raise ValueError("several models need `tune: true`, which picks among them.")
        if DEFAULT in self.model and (self.tune or self.select_features):
            raise ValueError("the default model has nothing to tune or select. Name another model.")
        return self

    @property
    def name(self) -> str:
        if self.model == [DEFAULT] and not self.is_default:
            return "narrowed default"
        models = " or ".join(self.model)
        return f"tuned {models}" if self.tune else models

    @property
    def is_default(self) -> bool:
        return self.model == [DEFAULT] and self.balancing == "none" and set(self.features) == set(LAYER_NAMES)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Comparison(Section):
    models: _Models = []
    balancing: Annotated[list[Balancing], ONE_OR_MORE, _DISTINCT, Field(min_length=1)] = ["none"]


class Ablation(Section):
    models: _Models = []
    also_without: list[list[_LayerName]] = []


class Screening(Section):
    models: _Models = []
    descriptors: Annotated[list[Descriptor], ONE_OR_MORE, _DISTINCT, Field(min_length=1)] = list(DESCRIPTOR_NAMES)


class Selection(Section):
    models: _Models = []
    feature_sets: list[Annotated[list[Descriptor], ONE_OR_MORE, Field(min_length=1)]] = Field(
        default=[["CKSAAP"]], min_length=1
    )
    candidates: int = Field(default=15, ge=0)


class Study(Section):
    seeds: int = Field(default=20, ge=1, le=100)
    control_seeds: int = Field(default=3, ge=1, le=100)
    test_share: float = Field(default=0.3, ge=0.1, le=0.5)
    comparison: Comparison = Comparison()
    stability: _Models = []
    tuning: _Models = []
    importance: _Models = []
    ablation: Ablation = Ablation()
    small_holdout: _Models = []
    sensitivity: _Models = []
    loss_curves: Annotated[list[Literal["cnn", "mlp"]], ONE_OR_MORE, _DISTINCT] = []
    screening: Screening = Screening()
    selection: Selection = Selection()

    @model_validator(mode="after")
    def _possible(self) -> Self:
        for part in ("tuning", "importance"):
            if DEFAULT in getattr(self, part):
                raise ValueError(f"{part} is for models other than the default, which has no settings.")
        return self

    def models(self, part: str) -> list[str]:
        """With the default model beside them, where the part compares models."""
        named = getattr(getattr(self, part), "models", getattr(self, part))
        compares = named and part not in ("tuning", "importance", "loss_curves")
        return list(dict.fromkeys([*named, DEFAULT] if compares else named))
