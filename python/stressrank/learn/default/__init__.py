"""The default model: one recipe for every species and stress, from whichever layers are present."""
