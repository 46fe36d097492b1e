"""The questions that a trained model answers."""
