"""The rows, the peers and the measuring code of `scripts/benchmark.py`."""
