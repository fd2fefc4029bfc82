"""Weighted gene co-expression network analysis (Langfelder and Horvath 2008)."""
