import json
import math

import pytest

from eigenfaces.cli.output import format_table, print_json, remark
from eigenfaces.system.printable import counted


def test_columns_line_up_under_wide_and_combining_characters():
    table = format_table([["李雷", 1], ["Zoe\u0308", 22]], ["name", "n"], right=[1])
    assert table.splitlines() == ["name   n", "李雷   1", "Zoe\u0308   22"]


def test_a_table_may_lack_a_header_or_rows():
    assert format_table([["a", "b"]]) == "a  b"
    assert format_table([], ["a", "b"]) == "a  b"


def test_control_characters_cannot_steer_the_terminal(capsys):
    name, shown = "a\x1b[2J\nb\u202e\udcff", r"a\x1b[2J\nb\u202e\udcff"
    remark(name)
    assert capsys.readouterr() == ("", shown + "\n")
    assert format_table([[name]]) == shown


def test_json_is_one_strict_line(capsys):
    print_json({"name": "李\n\x9b"})
    line = capsys.readouterr().out
    assert line.isascii()
    assert line.count("\n") == 1
    assert json.loads(line) == {"name": "李\n\x9b"}
    with pytest.raises(ValueError, match="JSON"):
        print_json(math.nan)


def test_counted():
    assert counted(1, "photo") == "1 photo"
    assert counted(1200, "person", "people") == "1,200 people"
