import json
import subprocess
import sys

from eigenfaces import evaluate
from eigenfaces.cli import main


def test_json_is_one_object_and_remarks_go_to_standard_error(people, capsys):
    faces = people("faces", "abc", variation=50)
    (faces / "a/broken.png").write_bytes(b"")
    assert main(["evaluate", str(faces), "--method", "fisher", "--seed", "3", "--json"]) == 0
    out, err = capsys.readouterr()
    expected = evaluate(faces, method="fisher", seed=3).to_json()
    assert json.loads(out) == json.loads(json.dumps(expected))
    assert "broken.png" in err


def test_the_table_has_rates_and_intervals(people, capsys):
    train, test = people("train", "abc"), people("test", "abc")
    assert main(["evaluate", str(train), "--test", str(test), "--method", "classic"]) == 0
    out, err = capsys.readouterr()
    rows = [" ".join(line.split()) for line in out.splitlines()]
    assert rows[0] == "Method classic, trained on 12 photos of 3 people"
    assert rows[2].startswith("Rank-1 100.0% 55.5% to 100.0% 12/12")
    assert rows[-1].startswith("False accepts - - -")
    assert "give --strangers" in err


def test_a_bad_report_path_is_refused_before_any_photo_is_read(tmp_path, capsys):
    assert main(["evaluate", "nowhere", "--report", str(tmp_path / "no/report.html")]) == 1
    assert "its folder does not exist" in capsys.readouterr().err


def test_without_a_report_nothing_is_loaded_for_one(people):
    script = (
        "import sys; from eigenfaces.cli import main; main(sys.argv[1:]);"
        "print({'matplotlib', 'jinja2'} & set(sys.modules))"
    )
    arguments = ["evaluate", people("faces", "ab"), "--method", "classic"]
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True)
    assert done.stdout.split()[-1] == b"set()"


def test_curves_are_lists_of_points_that_agree_with_the_rates(people, capsys):
    line = ["evaluate", str(people("faces", "abcd", variation=50)), "--method", "classic"]
    assert main([*line, "--json"]) == main([*line, "--json", "--curves"]) == 0
    plain, result = map(json.loads, capsys.readouterr().out.splitlines())
    curves = result.pop("curves")
    assert result == plain
    assert curves["cumulative_match"][0] == [1, result["rank1"]]
    assert curves["cumulative_match"][-1] == [4, 1]
    assert curves["rank1_by_components"][-1][1] == result["rank1"]
    passed = [known for false, known in curves["open_set"] if false <= result["false_accept"]]
    assert passed == sorted(passed) and passed[-1] >= result["known_accepted"]
    assert main([*line, "--curves"]) == 0
    assert "\n\nCumulative match\nrank  right person found\n" in capsys.readouterr().out


def test_a_curve_that_cannot_be_measured_has_no_points(people):
    result = evaluate(people("faces", "a"), method="classic", curves=True)
    assert list(result.curves.values()) == [[], [], []]
