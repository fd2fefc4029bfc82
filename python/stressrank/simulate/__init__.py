"""A seeded, simulated study with planted stress genes."""
