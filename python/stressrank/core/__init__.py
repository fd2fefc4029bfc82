"""What every part shares: blocks of evidence, labels, folds, metrics and parameters."""
