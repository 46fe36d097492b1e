"""How well recognition works on a user's own people: splits, metrics and the report."""
