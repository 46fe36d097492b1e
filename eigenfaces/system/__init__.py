"""Atomic writes, locks and threads."""
