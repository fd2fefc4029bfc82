"""Rank a plant's genes for stress tolerance."""

__version__ = "0.1.0"
