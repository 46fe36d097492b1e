import os
from urllib.parse import unquote

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from eigenfaces.system.path_names import original_name, safe_name


@given(st.text("./\\%2EF aé\n:CON", min_size=1, max_size=12))
@example("..")
@example("%2F")
@example("con.txt")
def test_a_name_becomes_one_visible_part_of_a_path_that_tells_it_apart(name):
    safe = safe_name(name)
    assert unquote(safe) == original_name(safe) == name
    assert not set(safe) & set("/\\:\n") and safe[0] != "." and safe[-1] not in ". "
    assert safe.partition(".")[0].upper() != "CON"


@pytest.mark.parametrize("name", ["CONIN$", "conout$.txt", "COM¹", "lpt³", "nul .jpg"])
def test_no_name_is_a_device_on_windows(name):
    assert safe_name(name).startswith("%")


def test_a_typed_percent_sign_is_no_escape():
    assert original_name("50%20off") == "50%20off"


def test_ordinary_names_stay_and_long_ones_fit():
    assert [safe_name(name) for name in ("Zoë 李", "=1+1", "50%")] == ["Zoë 李", "=1+1", "50%"]
    first, second = safe_name("李" * 200 + "a"), safe_name("李" * 200 + "b")
    assert first != second and len(os.fsencode(first)) <= 200
