"""Evidence from protein sequences."""
