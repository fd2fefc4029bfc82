"""Distances between points, by one matrix product."""

import numpy as np


def squared_distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Points by others."""
    squared_lengths = np.einsum("ij,ij->i", points, points)
    others_squared_lengths = np.einsum("ij,ij->i", others, others)
    return squared_lengths[:, None] + others_squared_lengths - 2 * points @ others.T
