import json

from PIL import Image


def test_the_plot_is_written_beside_the_answer_and_replaces_no_other_picture(command, tmp_path):
    (matrix := tmp_path / "a.txt").write_text("4 1 2\n1 3 1\n2 1 7\n")
    outcome = command("math", "eig", matrix, "--plot", tmp_path / "steps.svg", "--json")
    assert len(json.loads(outcome.out)["values"]) == 3
    assert "<!-- row 3 -->" in (tmp_path / "steps.svg").read_text("utf-8")
    Image.new("L", (9, 9)).save(photo := tmp_path / "photo.png")
    assert command("math", "eig", matrix, "--plot", photo).refused("left alone")
