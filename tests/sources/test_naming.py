"""Who is who in a folder. Covers `file_names` too."""

import pytest

from eigenfaces.errors import InputError
from eigenfaces.sources.file_names import UnclearNames
from eigenfaces.sources.naming import clean_name, name_photos


def people(paths, rule="auto"):
    return name_photos([tuple(path.split("/")) for path in paths.split("|")], "root", rule)


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        ("ada/1.jpg|bo/IMG_1.jpg", "ada|bo"),
        ("staff/ada/1.jpg|guests/bo/1.jpg|cy/1.jpg", "ada|bo|cy"),
        ("2019/1.jpg|2020/1.jpg", "2019|2020"),
        ("ada/1.jpg|bo/1.jpg|group.jpg", "ada|bo|"),
        ("Ada\xa0King /1.jpg|bo/1.jpg", "Ada King|bo"),
        ("ada.jpg|ada_2.jpg|ada (3).JPG|ada - Copy.jpg|bo-1.png", "ada|ada|ada|ada|bo"),
        ("ada1.jpg|ada2.jpg|bo1.jpg", "ada|ada|bo"),
        ("Ada_King_0001.jpg|Ada_King_0002.jpg|ada king.jpg", "Ada_King|Ada_King|Ada_King"),
        ("Ada King.jpg|Ada Byron.jpg|Bo Li.jpg", "Ada King|Ada Byron|Bo Li"),
        ("subject01.happy|subject01.gif|subject02.wink", "subject01|subject01|subject02"),
        ("User.7.23.jpg|User.7.24.jpg|User.8.1.jpg", "User.7|User.7|User.8"),
        ("s1_1.pgm|s1_2.pgm|s2_1.pgm", "s1|s1|s2"),
        ("person_1.jpg|person_2.jpg", "person_1|person_2"),
        ("李明_1.jpg|李明2.jpg|Zoë.jpg", "李明|李明|Zoë"),
        ("Win Lee.jpg|bo.jpg|WIN_20240103_10_00_00_Pro.jpg", "Win Lee|bo|"),
        ("ada.jpg|bo.jpg|IMG_1234.jpg", "ada|bo|"),
    ],
)
def test_a_clear_layout_names_its_people(paths, expected):
    assert people(paths) == expected.split("|")
    assert people("|".join(paths.split("|")[::-1])) == expected.split("|")[::-1]


@pytest.mark.parametrize(
    "paths",
    [
        "ada/2019/1.jpg|bo/2019/1.jpg",
        "ada/2019/1.jpg|bo/2020/1.jpg",
        "ada/1.jpg|ada/beach/1.jpg",
        "train/ada/1.jpg|test/ada/1.jpg",
        "x/Ada/1.jpg|y/ada/2.jpg",
        "photos/ada.jpg|photos/bo.jpg",
        "set/ada_1.jpg|set/ada_2.jpg|set/bo_1.jpg|set/bo_2.jpg",
        "ada.jpg|bo.jpg|old/cy.jpg",
        "IMG_1234.jpg|IMG_1235.jpg",
        "1.jpg|2.jpg",
        "emp001.jpg|emp002.jpg",
        "emp_12_1.jpg|emp_13_1.jpg",
        "ada.jpg|ada_beach.jpg",
    ],
)
def test_a_layout_that_might_merge_or_invent_people_names_the_option(paths):
    with pytest.raises(UnclearNames, match="--names-from"):
        people(paths)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("folder", "2019|root"),
        ("top-folder", "ada|root"),
        ("path", "ada/2019|root"),
        ("file", "bo_li|cy"),
        ("first-word", "bo|cy"),
        ("stem", "bo_li_2|cy"),
    ],
)
def test_a_rule_is_followed_without_question(rule, expected):
    assert people("ada/2019/bo_li_2.jpg|cy.png", rule) == expected.split("|")


def test_a_name_has_one_spelling():
    assert clean_name(" Zoe\u0308\xa0\tLi\u200b\0") == "Zoë Li"
    assert clean_name("Zo\udceb") == "Zo\\udceb"
    for name in "<b>x</b>", "$x^2$", "=1+1":
        assert clean_name(name) == name
    with pytest.raises(InputError, match="empty"):
        clean_name(" \u200b")
