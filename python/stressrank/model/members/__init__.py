"""The members of the default model. Each sees the evidence in its own way, and a blend weighs them."""
