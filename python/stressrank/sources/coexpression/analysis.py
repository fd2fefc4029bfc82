"""One group's network, from counts to the modules that follow each treatment."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import pearsonr

from stressrank.io.files import safe_name
from stressrank.sources.coexpression.modules import MIN_MODULE_SIZE, eigengenes, find_modules
from stressrank.sources.coexpression.network import choose_power, scale_free_fits, unit_profiles
from stressrank.sources.expression.dataset import stabilise_variance

HUB_MEMBERSHIP = 0.8
_MIN_COUNT = 10
_MIN_SHARE_OF_SAMPLES = 0.25
_GIANT_SHARE = 1 / 3


@dataclass(frozen=True)
class Network:
    """Tables by the start of their file names. There are none where no network could be made."""

    tables: dict[str, pd.DataFrame]
    notes: list[str]


def analyse(
    counts: pd.DataFrame, condition: pd.Series, control: str, cpus: int = 1, progress: Callable[[str], None] = print
) -> Network:
    expressed = counts[((counts >= _MIN_COUNT).mean(axis=1) >= _MIN_SHARE_OF_SAMPLES) & (counts.var(axis=1) > 0)]
    if len(expressed) < 2 * MIN_MODULE_SIZE:
        return Network({}, [f"left out, since only {len(expressed)} genes are expressed."])
    profiles = unit_profiles(stabilise_variance(expressed, cpus))
    fits = scale_free_fits(profiles, cpus)
    power, fitted = choose_power(fits, len(condition))
    modules = find_modules(profiles, power, cpus, progress=progress)
    if not modules.any():
        return Network({}, ["left out, since no modules were found."])

    sizes = np.bincount(modules)[1:]
    notes = [
        f"{len(sizes)} modules of {sizes.min():,} to {sizes.max():,} genes, among {len(modules):,}, at power {power}."
    ]
    if not fitted:
        notes.append("no power gave a scale-free network, so the one advised for this many samples was used.")
    if sizes.max() > _GIANT_SHARE * len(modules):
        notes.append("one module holds over a third of the genes: a single factor, such as the treatment, dominates.")

    patterns = eigengenes(profiles, modules)
    membership = profiles @ patterns.T
    own = np.where(modules > 0, membership[np.arange(len(modules)), modules - 1], np.nan)
    genes = pd.DataFrame({"module": modules, "membership": own}, expressed.index)
    traits = []
    treatments = [name for name in condition.unique() if name != control]
    for treatment in treatments:
        compared = condition.isin([control, treatment]).to_numpy()
        test = pearsonr(patterns[:, compared], (condition[compared] == treatment).to_numpy(float), axis=1)
        traits += [(m + 1, sizes[m], treatment, test.statistic[m], test.pvalue[m]) for m in range(len(sizes))]
        top = int(np.argmax(np.nan_to_num(np.abs(test.statistic))))
        suffix = f"_{safe_name(treatment)}" if len(treatments) > 1 else ""
        genes[f"in_stress_module{suffix}"] = (modules == top + 1).astype(int)
        genes[f"stress_module_hub{suffix}"] = ((modules == top + 1) & (own >= HUB_MEMBERSHIP)).astype(int)
        genes[f"stress_module_membership{suffix}"] = membership[:, top]
    tables = {
        "modules": genes.reset_index(),
        "module_traits": pd.DataFrame(traits, columns=["module", "genes", "treatment", "correlation", "pvalue"]),
        "soft_threshold": fits.assign(chosen=(fits["power"] == power).astype(int)),
    }
    return Network(tables, notes)
