"""Evidence from RNA-seq counts."""
