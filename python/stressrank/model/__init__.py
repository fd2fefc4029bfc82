"""The default model: one recipe for every species and stress, from whichever blocks of evidence are present."""
