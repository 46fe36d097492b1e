"""Each row is a function of a `Bench` that yields lines of the table."""
