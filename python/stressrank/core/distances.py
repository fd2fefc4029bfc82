"""Distances between points, by one matrix product."""

import numpy as np


def squared_distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Points by others."""
    # With their squared lengths and a one beside them, the product is |a|^2 + |b|^2 - 2ab.
    left = np.column_stack([-2 * points, _squared_lengths(points), np.ones(len(points), points.dtype)])
    right = np.column_stack([others, np.ones(len(others), others.dtype), _squared_lengths(others)])
    return left @ right.T


def _squared_lengths(points: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", points, points)
