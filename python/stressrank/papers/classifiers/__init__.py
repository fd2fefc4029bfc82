"""Classifiers on plain matrices, and what wraps them: tuning and feature selection."""
