"""The data file, and the exercises on it."""

import html
import os
import re
import stat
from pathlib import Path

import numpy as np
import pytest

from eigenfaces import InputError, explain
from eigenfaces.cli import main


def fact(page, name):
    """The numbers that the page gives under a name."""
    text = re.search(f"<dt>{re.escape(name)}</dt><dd>(.*?)</dd>", page, re.DOTALL)[1]
    text = re.sub("<.*?>", "", text.replace("×10<sup>", "e")).replace("−", "-")
    return [float(each) for each in text.split(";") if "…" not in each]


def as_shown(values):
    return [float(f"{value:.4g}") for value in values]


def test_plain_numpy_gets_the_answers_of_the_file_and_the_numbers_of_the_page(orl, tmp_path):
    paths, names = orl(range(1, 9))
    lesson = explain(paths, [f"李 {name}" for name in names], components=3)
    lesson.save_data(tmp_path / "key.npz")
    with np.load(tmp_path / "key.npz") as file:
        data = dict(file)
    x, tests, mean, eigenfaces = (data[name] for name in ("X", "X_test", "mean", "eigenfaces"))
    assert (x.shape, tests.shape, eigenfaces.shape) == ((32, 10304), (8, 10304), (3, 10304))
    assert tuple(data["shape"]) == (112, 92) and data["labels_test"][0] == "李 s1"
    assert (x[0] - x[1]).min() < 0 and (x @ x.T).min() > 1e7  # nothing wraps round

    a = x - x.mean(axis=0)
    _, s, vt = np.linalg.svd(a, full_matrices=False)
    assert mean == pytest.approx(x.mean(axis=0), 1e-12)
    assert data["eigenvalues"] == pytest.approx(s**2, rel=1e-10, abs=1e-5)
    assert np.abs(eigenfaces @ vt[:3].T) == pytest.approx(np.eye(3), abs=1e-10)
    distances = np.linalg.norm(((tests - mean) @ vt[:3].T)[:, None] - a @ vt[:3].T, axis=2)
    assert np.array_equal(data["nearest"], distances.argmin(axis=1))

    page = lesson.html
    followed = tests[int(re.search(r"X_test\[(\d+)\]", page)[1])]
    assert fact(page, "Row 1 of X") == x[0, :6].tolist()
    assert fact(page, "Row 1 of G") == as_shown(a[:3] @ a[0])
    assert fact(page, "Eigenvalues, largest first") == as_shown(s[:3] ** 2)
    assert fact(page, "Variances, λ / (n − 1)") == as_shown(s[:3] ** 2 / 31)
    assert fact(page, "Its coordinates") == as_shown(eigenfaces @ (followed - mean))
    right = np.sum(data["labels"][data["nearest"]] == data["labels_test"])
    assert f"Right with k = 3</dt><dd>{right} of 8" in page


@pytest.mark.parametrize(
    ("people", "photos", "options"),
    [(6, 5, {}), (3, 1, {}), (4, 5, {"size": (3, 3)}), (3, 4, {"components": 2, "query": 9})],
)
def test_the_solutions_run_and_notice_a_wrong_answer(orl, folder, people, photos, options):
    if "query" in options:
        options = options | {"query": orl([1], [options["query"]])[0][0]}
    lesson = explain(*orl(range(1, people + 1), range(1, photos + 1)), **options)
    lesson.save_data(path := "Ada's <key>.npz")
    blocks = re.findall(r'<pre class="card python"><code>(.*?)</code>', lesson.html, re.DOTALL)
    assert len(blocks) == 1 + lesson.html.count("<summary>Solution") > 3
    code, results = html.unescape("\n".join(blocks)), {}
    exec(code, results)
    assert results["distances"](results["photo"]).min() == pytest.approx(
        lesson.workings.neighbours[0][1]
    )

    answers = dict(results["data"])
    results["data"].close()
    for name in "mean", "eigenvalues", "eigenfaces", "nearest":
        wrong = (answers[name] + 1) % len(answers["X"]) if name == "nearest" else answers[name] * 2
        np.savez(path, **answers | {name: wrong})
        with pytest.raises(AssertionError):
            exec(code, results)
        results["data"].close()


def test_the_file_is_private_and_replaces_only_its_own_kind(folder, capsys):
    line = ["explain", "faces", "-o", "lesson.html", "--data", "key.npz"]
    assert main(line) == main(line) == 0
    assert os.name == "nt" or stat.S_IMODE(os.stat("key.npz").st_mode) == 0o600
    assert "key.npz" in Path("lesson.html").read_text("utf-8")

    with np.load("key.npz") as data:
        np.savez("homework.npz", **data)
    assert main(["train", "faces", "-o", "model.npz", "--method", "classic"]) == 0
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    for options, cause in [
        ("-o new.html --data homework.npz", "left alone"),
        ("-o new.html --data model.npz", "left alone"),
        ("-o new.html --data faces/p0/0.png", "left alone"),
        ("-o new.html --data new.csv", "end its name with .npz"),
        ("-o new.html --data gone/new.npz", "folder does not exist"),
        ("-o new.npz --data ./new.npz", "two outputs"),
        ("-o new --figures new", "two outputs"),
        ("-o key.npz --data new.npz", "left alone"),
        ("-o new.html --data new.npz --figures key.npz/figures", "folder does not exist"),
    ]:
        capsys.readouterr()
        assert main(["explain", "faces", *options.split()]) == 1
        assert cause in capsys.readouterr().err
    with pytest.raises(InputError, match="left alone"):
        explain("faces").save_data("homework.npz")
    assert before == {path: path.read_bytes() for path in folder.rglob("*.*")}
