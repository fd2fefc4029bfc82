"""The parameters, declared once, and the files that are made from them."""
