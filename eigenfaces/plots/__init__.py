"""Figures. The only package that imports Matplotlib."""
