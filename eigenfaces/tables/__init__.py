"""Matrices and tables in files: text as people type and export it, CSV and .npy."""
