"""One module a group. Its `ROWS` names the functions that measure lines of the table."""
