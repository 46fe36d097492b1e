"""One module a group: its docstring states the method, and `ROWS` names its rows."""
