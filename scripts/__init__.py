"""The demo, the checks and the benchmark."""
