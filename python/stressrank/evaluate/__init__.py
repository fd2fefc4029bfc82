"""How far to trust a model: folds, cross-validation, baselines, leaks and the verdict."""
