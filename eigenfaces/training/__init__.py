"""The gallery, the fit, its thresholds and its wrong labels."""
