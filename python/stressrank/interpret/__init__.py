"""What is made from a finished ranking."""
