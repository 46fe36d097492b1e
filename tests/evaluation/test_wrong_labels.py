"""A lower threshold is advised only where it is the remedy."""

import pytest

from eigenfaces import evaluate
from eigenfaces.evaluation import wrong_labels

TEAM = ["ada", "bo", "cy", "dee", "eli"]
ADVICE = "lower --false-accept"


def notes_of(*arguments, **options):
    return " ".join(evaluate(*arguments, **options).notes)


@pytest.mark.parametrize("with_strangers", [False, True])
def test_one_person_in_two_folders_is_named_as_the_cause(orl, tmp_path, with_strangers):
    paths, names = orl(range(1, 5), range(1, 11))
    names[5:10] = ["again"] * 5
    strangers = orl([5, 6], [1, 2])[0] if with_strangers else None
    notes = notes_of(paths, names, strangers=strangers, report=tmp_path / "report.html")
    for text in notes, (tmp_path / "report.html").read_text("utf-8"):
        assert "one person under two names: again and s1." in text and ADVICE not in text


@pytest.mark.parametrize("option", ["strangers", "test"])
def test_so_is_an_enrolled_person_who_is_tested_under_another_name(orl, tmp_path, option):
    paths, _ = orl([1, 2], range(6, 11))
    rows = zip(paths, ["twin"] * 5 + ["s2"] * 5, strict=True)
    (others := tmp_path / "others.csv").write_text("".join(f"{a};{b}\n" for a, b in rows), "utf-8")
    notes = notes_of(*orl(range(1, 5)), **{option: others})
    assert "two names: s1 and twin." in notes and ADVICE not in notes


def test_so_are_photos_in_the_wrong_folder(orl):
    paths, names = orl(range(1, 9), range(1, 8))
    names[7:9] = ["s3"] * 2
    notes = notes_of(paths, names)
    assert "s3/1.pgm looks like s2" in notes and ADVICE not in notes


def test_a_pair_that_training_does_not_doubt_is_still_named(people):
    others = people("others", ["ada", "bo"], 6, variation=5)
    (others / "ada").rename(others / "twin")
    notes = notes_of(people("faces", TEAM), strangers=others, method="classic")
    assert "Check that ada and twin, who account for most, are two people." in notes


def test_the_advice_stays_where_the_labels_are_right(orl):
    coarse = {"method": "classic", "size": (4, 4), "false_accept": 0.001}
    notes = notes_of(*orl([1, 2]), strangers=orl(range(3, 30), [1])[0], **coarse)
    assert ADVICE in notes and "two names" not in notes and "mislabelled" not in notes


def test_sound_photos_cost_no_further_training(people, monkeypatch):
    monkeypatch.setattr(wrong_labels, "learn", lambda *_: pytest.fail("trained again"))
    assert "label" not in notes_of(people("faces", TEAM), method="classic")
