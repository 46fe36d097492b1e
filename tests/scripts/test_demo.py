import json
import re
import shutil
import sysconfig
from pathlib import Path

from scripts import demo


def test_only_the_first_face_of_a_photo_is_scored():
    faces = [
        ("s1/6.pgm", "s1", ["s1"]),
        ("s1/6.pgm", "s2", ["s2"]),
        ("s1/7.pgm", None, ["s1"]),
        ("s1/8.pgm", "s2", ["s2", "s1"]),
        ("s1/9.pgm", None, []),
    ]
    lines = [
        json.dumps({"image": image, "name": name, "candidates": [{"name": n} for n in nearest]})
        for image, name, nearest in faces
    ]
    summary = demo.summarise("\n".join(lines))
    assert "Accuracy: 50.0%" in summary
    assert "1 named rightly, 1 wrongly, 2 not named" in summary


def test_the_demo_runs_on_a_few_people(orl_folder, tmp_path, capfd):
    for person in "s1", "s2", "s3", "s4":
        shutil.copytree(orl_folder / person, tmp_path / "orl" / person)
    program = Path(sysconfig.get_path("scripts"), "eigenfaces")
    demo.demonstrate(program, tmp_path / "orl", tmp_path / "output")
    printed = capfd.readouterr().out
    assert float(re.search(r"Accuracy: ([\d.]+)%", printed)[1]) >= 90
    figures = re.findall(r"^  (.+\.png)$", printed.partition("Figures:")[2], re.MULTILINE)
    assert len(figures) == 3
    assert all(Path(figure).read_bytes().startswith(b"\x89PNG") for figure in figures)
    lesson = Path(re.search(r"^  (.+\.html)$", printed, re.MULTILINE)[1])
    assert "40 photos of 4 people" in lesson.read_text("utf-8")
