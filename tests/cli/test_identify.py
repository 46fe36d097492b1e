"""`identify` and `verify`."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import eigenfaces


def test_json_has_the_documented_fields(team, command):
    outcome = command("identify", team, "./bo.png", "stranger.png", "--json", "--top", "2")
    known, stranger = outcome.records
    assert (outcome.status, outcome.err) == (0, "")
    assert list(known) == ["image", "verdict", "name", "box", "distance", "threshold", "candidates"]
    assert list(known.values())[:4] == ["./bo.png", "match", "bo", [0, 0, 30, 36]]
    nearest, second = known["candidates"]
    assert nearest["example"].startswith("bo/") and second["name"] != "bo"
    assert nearest["distance"] == known["distance"] < known["threshold"]
    assert (stranger["verdict"], stranger["name"], len(stranger["candidates"])) == (
        "unknown",
        None,
        2,
    )


def test_the_table_explains_the_distance_beside_the_threshold(team, command):
    distance = eigenfaces.load(team).identify("bo.png")[0].distance
    for factor, verdict, why in (2, "match", "50% under"), (0.8, "unknown", "25% over"):
        outcome = command("identify", team, "bo.png", "--threshold", distance * factor)
        header, row = outcome.out.splitlines()
        assert row[header.index("verdict") :].startswith(verdict)
        assert row[header.index("why") :].startswith(f"{why} the threshold")
        assert outcome.err.startswith("Distance: ")


def test_images_folders_and_lists_are_answered_in_order(team, command):
    Path("list.csv").write_text("di.png;x\nada.png;y\n")
    Path("faces/cy/notes.txt").write_text("notes")
    outcome = command("identify", team, "bo.png", "faces/cy", "list.csv", "--json")
    assert [face["name"] for face in outcome.records] == ["bo", "cy", "cy", "cy", "di", "ada"]
    assert outcome.status == 0 and "notes.txt: not an image" in outcome.err


def test_a_bad_query_is_named_and_the_rest_is_done(team, command):
    Path("cut.png").write_bytes(Path("ada.png").read_bytes()[:300])
    Path("empty.jpg").touch()
    Path("huge.pgm").write_bytes(b"P5 40000 25000 255 ")
    bad = ["cut.png", "empty.jpg", "gone.jpg", "huge.pgm"]
    outcome = command("identify", team, *bad, "ada.png", "--json")
    assert outcome.status == 1
    assert [face["verdict"] for face in outcome.records] == ["unreadable"] * 4 + ["match"]
    assert "limit" in outcome.records[3]["error"]
    causes = [f"eigenfaces: {face['image']}: {face['error']}" for face in outcome.records[:4]]
    assert outcome.err.splitlines() == causes

    Path("nothing").mkdir()
    outcome = command("identify", team, "nothing", "ada.png", "--json")
    assert (outcome.status, len(outcome.records)) == (1, 1) and "no images" in outcome.err
    assert command("identify", team, "gone.jpg").refused("gone.jpg: no such file")


def test_turned_and_deep_copies_get_the_answer_of_the_plain_one(team, command):
    plain = Image.open("cy.png")
    exif = Image.Exif()
    exif[0x0112] = 6
    plain.transpose(Image.Transpose.ROTATE_90).save("turned.png", exif=exif)
    Image.fromarray(np.asarray(plain).astype(np.uint16) * 16).save("12-bit.png")
    Image.fromarray(np.asarray(plain, np.float32) / 255).save("float.tiff")
    plain.convert("CMYK").save("cmyk.tiff")
    plain.convert("RGBA").save("alpha.png")
    plain.convert("P").save("palette.png")
    copies = ["turned.png", "12-bit.png", "float.tiff", "cmyk.tiff", "alpha.png", "palette.png"]
    first, *others = command("identify", team, "cy.png", *copies, "--json").records
    assert [face["name"] for face in others] == ["cy"] * 6
    assert [face["distance"] for face in others] == pytest.approx([first["distance"]] * 6, 1e-3)


def test_flat_grey_and_noise_get_no_name(team, command):
    Image.new("L", (30, 36), 128).save("grey.png")
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (36, 30), np.uint8)).save("noise.png")
    outcome = command("identify", team, "grey.png", "noise.png", "--json")
    assert [face["verdict"] for face in outcome.records] == ["unknown", "unknown"]
    assert outcome.status == 0


def test_a_name_stays_text_in_a_terminal(team, command):
    name = "<b>$x^2$=1+1\x1b[2J"
    added = command("add", team, "stranger.png", "--name", name)
    assert command("identify", team, "stranger.png", "--json").records[0]["name"] == name
    for outcome in added, command("identify", team, "stranger.png"), command("info", team):
        assert r"<b>$x^2$=1+1\x1b[2J" in outcome.out and "\x1b" not in outcome.out


def test_verify_answers_for_enrolled_people_and_others(team, command, portrait):
    portrait(50, 1, "again.png")
    for first, second, same in [
        ("ada.png", "faces/ada/0.png", True),
        ("stranger.png", "again.png", True),
        ("ada.png", "bo.png", False),
    ]:
        assert command("verify", team, first, second, "--json").records[0]["same"] is same
        outcome = command("verify", team, first, second)
        assert outcome.status == 0 and outcome.out.startswith("same" if same else "not shown")
    assert command("verify", team, "ada.png", "bo.png", "--threshold", 1e9).out.startswith("same")
    Image.new("L", (30, 36)).save("black.png")
    assert command("verify", team, "ada.png", "black.png").out == "no face in black.png\n"
    assert command("verify", team, "ada.png", "gone.png").refused("gone.png")


def test_each_face_of_a_large_group_photo_has_a_line(shared, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    assert command("train", shared / "protocols/orl-household/train.csv", "-o", "m").status == 0
    first, second, _ = eigenfaces.load("m").people
    group = Image.new("L", (4000, 3000), 90)
    for name, place, scale in (first, (3200, 200), 5), (second, (1500, 1000), 8):
        face = Image.open(shared / f"data/orl/{name}/1.pgm")
        group.paste(face.resize((92 * scale, 112 * scale)), place)
    group.save("group.jpg")
    Image.linear_gradient("L").save("sky.png")
    near, far, sky = command("identify", "m", "group.jpg", "sky.png", "--json").records
    assert (near["name"], far["name"], sky["verdict"]) == (second, first, "no_face")
    table = command("identify", "m", "group.jpg", "sky.png", "--plot", "why.png")
    assert table.status == 0 and Path("why.png").exists()
    assert ",".join(map(str, far["box"])) in table.out and "no face was found" in table.out
