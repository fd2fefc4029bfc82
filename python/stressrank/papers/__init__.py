"""What only the papers' protocols use: their classifiers, balancing, studies and plots."""
