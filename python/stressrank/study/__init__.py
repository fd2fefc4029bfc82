"""The papers' studies of their models. protocol/plan.py says which trials each part needs."""
