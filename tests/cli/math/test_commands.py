import csv
import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from eigenfaces.cli import main
from eigenfaces.cli.math import TOOLS, eig
from eigenfaces.storage.archive import write_archive

EXAMPLE = "10 1 2 3 4\n1 9 -1 2 -3\n2 -1 7 3 -5\n3 2 3 12 -1\n4 -3 -5 -1 15\n"
A = np.loadtxt(EXAMPLE.splitlines())
TABLE = "name;height;weight;room\n=1+1;1,75;70;12\nZoë;1,62;55,5;12\n\x1b[2Jcy;1,9;80;7\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(EXAMPLE)
    Path("t.csv").write_text(TABLE, "utf-8")
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (12, 16, 3), np.uint8)).save("p.png")

    def run(command, status=0):
        assert main(["math", *command.split()]) == status
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in command else out + err

    return run


def test_eig(run):
    result = run("eig a.txt --json")
    vectors = np.array(result["vectors"])
    assert_allclose(result["values"], np.linalg.eigvalsh(A)[::-1])
    assert_allclose(A @ vectors, vectors * result["values"], atol=1e-12)
    assert "19.17542028" in run("eig a.txt")


def test_eig_steps(run):
    result = run("eig a.txt --steps --json")
    q, off, last = np.array(result["q"]), result["off_diagonal"], result["steps"][-1]
    t = np.diag(result["diagonal"]) + np.diag(off, 1) + np.diag(off, -1)
    assert_allclose(q @ t @ q.T, A, atol=1e-12)
    assert_allclose(last["off_diagonal"], 0, atol=1e-13)
    assert_allclose(sorted(last["diagonal"], reverse=True), result["values"])
    text = run("eig a.txt --steps")
    assert "Householder Q" in text and "Off-diagonal of T" in text
    assert text.splitlines()[-1].split()[0] == str(len(result["steps"]))


@pytest.mark.parametrize("a", [[[7]], np.zeros((2, 2)), np.ones((50, 50)), A * 1e300, A * 1e-300])
def test_eig_steps_at_the_extremes(run, a):
    np.save("a.npy", a)
    text = run("eig a.npy --steps")
    assert f"{np.linalg.eigvalsh(a)[-1]:.10g}" in text and "inf" not in text
    assert ("--json prints it all" in text) == (len(a) == 50)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\n1 2\n3 4", "line 2: the matrix is not symmetric: row 1, column 2 is 2.0 but"),
        ("1 2 3\n2 4 5", "2 × 3, not square"),
        ("1 2\n2 nan", "line 2: 'nan'"),
        ("1e308 1e308\n1e308 1e308", "a.txt: the result is too large"),
    ],
)
def test_eig_names_what_is_wrong(run, content, message):
    Path("a.txt").write_text(content)
    assert message in run("eig a.txt", status=1)


def test_asymmetry_that_single_precision_explains_is_accepted(run):
    a = A.astype(np.float32)
    a[0, 1] = np.nextafter(a[0, 1], 2)
    np.save("a.npy", a)
    assert_allclose(run("eig a.npy --json")["values"], np.linalg.eigvalsh(A)[::-1], rtol=1e-6)


def test_steps_have_a_limit(run, monkeypatch):
    monkeypatch.setattr(eig, "MAX_STEPS_ORDER", 4)
    assert "limit of 4" in run("eig a.txt --steps", status=1)


def test_svd_and_pinv(run):
    np.savetxt("b.csv", A[:3], delimiter=",")
    result = run("svd b.csv --json")
    assert_allclose(np.multiply(result["u"], result["values"]) @ result["vt"], A[:3])
    assert_allclose(run("svd b.csv --components 2 --json")["values"], result["values"][:2])
    assert "kept 3, not 9" in run("svd b.csv --components 9")
    assert_allclose(run("pinv b.csv -o inverse.csv --json")["pinv"], np.linalg.pinv(A[:3]))
    assert_allclose(run("pinv inverse.csv --json")["pinv"], A[:3])
    assert "0.178267" in run("pinv a.txt")


def test_pca_writes_the_reduced_table_with_its_labels(run):
    result = run("pca t.csv --scale --label room -o out.csv --plot out.png --json")
    r = np.corrcoef([1.75, 1.62, 1.9], [70, 55.5, 80])[0, 1]
    assert_allclose(result["explained_variance"], [1 + r, 1 - r])
    header, *rows = csv.reader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert header == ["name", "room", "PC1", "PC2"]
    assert [row[:2] for row in rows[:2]] == [["'=1+1", "12"], ["Zoë", "12"]]
    assert [list(map(float, row[2:])) for row in rows] == result["scores"]
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


def test_pca_says_what_it_did(run):
    text = run("pca t.csv --components 3")
    assert "kept 2 components, not 3" in text and "column 1 (name)" in text
    assert "\x1b" not in text
    assert "lower --min-eigenvalue" in run("pca t.csv --min-eigenvalue 1e9", status=1)
    Path("t.csv").write_text("1 2\n1 2")
    assert "nothing varies" in run("pca t.csv", status=1)


def test_compress_reports_on_the_file_that_it_wrote(run):
    result = run("compress p.png -o out.png --components 3 --json")
    before, after = (np.asarray(Image.open(name), float) for name in ("p.png", "out.png"))
    assert result["psnr"] == pytest.approx(10 * np.log10(255**2 / np.mean((before - after) ** 2)))
    assert (result["numbers_stored"], result["numbers_original"]) == (3 * (12 + 48) + 48, 576)
    assert run("compress p.png -o out.png --variance 1 --json")["psnr"] is None
    assert "kept 11, not 99" in run("compress p.png -o out.png --components 99")
    assert " dB" in run("compress p.png -o out.png --variance 0.5")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("pca t.csv -o ./t.csv", "is also an input"),
        ("pinv a.txt -o a.txt", "is also an input"),
        ("compress p.png -o p.png", "is also an input"),
        ("pca t.csv -o team.model", "is not a table"),
        ("pinv a.txt -o p.png", "is not a table"),
        ("pca t.csv --plot p.png", "left alone"),
        ("compress missing.jpg -o p.png", "left alone"),
        ("pca t.csv -o x.png --plot x.png", "two outputs"),
        ("pca t.csv -o x.csv --plot x.gif", "must end in"),
        ("compress p.png -o x.jpg", "must end in .png"),
        ("compress a.txt -o x.png", "not an image"),
        ("svd p.png", "p.png"),
        ("svd missing.txt", "no such file"),
    ],
)
def test_a_refusal_is_one_line_and_changes_no_file(run, command, message):
    write_archive("team.model", {}, {"a": A})
    before = {path: path.read_bytes() for path in Path().iterdir()}
    (line,) = run(command, status=1).splitlines()
    assert message in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("tool", TOOLS)
def test_help_has_an_example(tool, capsys):
    with pytest.raises(SystemExit):
        main(["math", tool, "--help"])
    assert f"example:\n  eigenfaces math {tool} " in capsys.readouterr().out
