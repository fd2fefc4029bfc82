"""Saved models, and scoring with them. docs/models.md describes the format."""
