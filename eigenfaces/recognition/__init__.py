"""Methods, training, matching, calibration, and the model with its file."""
