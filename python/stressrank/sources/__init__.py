"""The sources of evidence. registry.py lists them, and source.py says what each must offer."""
