"""Models, folds, evaluation and ranking."""
