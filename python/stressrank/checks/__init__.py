"""Checks of all inputs, made before any heavy work."""
