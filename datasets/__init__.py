"""Recipes that download public face sets. Not installed: the name belongs to another package."""
