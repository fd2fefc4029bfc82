"""Layers: each turns one kind of file into evidence about every gene."""
