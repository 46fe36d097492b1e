import os
import stat

import numpy as np
import pytest
from PIL import Image

import eigenfaces
from eigenfaces import InputError, explain
from eigenfaces.cli import main
from eigenfaces.lesson import photos as choosing
from eigenfaces.lesson.figures import FIGURES

NAMES = ["<b>x<b>", "$x^{2$", '"><img src=x>', "{{ 7*7 }}", "李雷", "a_very_long_name" * 8]


@pytest.fixture(scope="module")
def lesson(orl):
    """Of six people's five photos each."""
    return explain(orl(range(1, 7))[0], np.repeat(NAMES, 5))


def pictures_in(figure):
    return [np.asarray(image.get_array()) for axes in figure.axes for image in axes.images]


def test_the_numbers_are_those_of_train_and_identify(lesson):
    work, photos = lesson.workings, lesson.workings.photos
    gallery, probes = photos.gallery, photos.probes
    assert (len(gallery), len(probes)) == (24, 6)
    assert not any(np.array_equal(a, b) for a in gallery.crops for b in probes.crops)

    def trained(**settings):
        return eigenfaces.train(gallery.crops, gallery.names, method="classic", **settings)

    model, photo = trained(), probes.crops[work.probe]
    assert work.eigenvalues[:23] / 23 == pytest.approx(model.pixel_space().variances, 1e-5)
    assert work.space.components == pytest.approx(model.pixel_space().components, abs=1e-5)
    assert work.weights == pytest.approx(model.project(photo), abs=0.05)
    assert [(gallery.names[row], pytest.approx(far, 1e-4)) for row, far in work.neighbours] == [
        (each.name, each.distance) for each in model.identify(photo)[0].candidates
    ]
    for k in 1, 2, 23:
        answers = trained(components=k).identify_many(probes.crops)
        nearest = [faces[0].candidates[0].name for faces in answers]
        assert work.right_by_k[k] == np.sum(np.array(nearest) == probes.names)
    assert 0 < work.residual < 1e-12


def test_the_figures_show_those_numbers(lesson):
    work, figures = lesson.workings, lesson.figures
    x = work.photos.gallery.crops.reshape(24, -1).astype(float)
    x -= x.mean(axis=0)
    assert pictures_in(figures["3a-gram"])[0] == pytest.approx(x @ x.T, abs=100)
    u = np.linalg.eigh(x @ x.T)[1][:, -1]
    bars = np.array(figures["6a-eigenvector"].axes[0].collections[0].get_segments())[:, 1, 1]
    assert abs(bars @ u) == pytest.approx(1, 1e-4)
    mixed = bars @ x / np.sqrt(work.eigenvalues[0])
    assert pictures_in(figures["6b-eigenfaces"])[0].ravel() == pytest.approx(mixed, abs=1e-5)
    fall = figures["5a-qr-steps"].axes[0].lines[0].get_ydata()
    assert 10 ** fall[:-1] == pytest.approx(work.trace.deflations[0].sizes[:-1])
    last = figures["4b-all-reflections"].axes[5].images[0].get_array()
    assert np.array_equal(last.mask, np.abs(np.subtract.outer(range(24), range(24))) > 1)


def test_the_page_loads_nothing_keeps_names_as_text_and_fits_a_phone(lesson, tmp_path, page):
    lesson.save(path := tmp_path / "lesson.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert page.evaluate("[...document.images].filter(i => i.naturalWidth).length") == len(FIGURES)
    text = page.inner_text("body")
    assert "24 × 10,304" in text and "22 reflections" in text
    gallery = lesson.workings.photos.gallery
    assert all(gallery.names[row] in text for row, _ in lesson.workings.neighbours)
    solutions = page.locator("#exercises details pre")
    assert solutions.count() and not any(each.is_visible() for each in solutions.all())
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    page.set_viewport_size({"width": 320, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    page.goto("about:blank")
    page.set_content(lesson._repr_html_())
    assert page.frame_locator("iframe").locator("h2").count() == 11


@pytest.mark.parametrize(
    ("people", "each", "size", "words"),
    [
        (3, 1, None, ["shows a stranger", "tridiagonal already", "it takes two people"]),
        (1, 4, None, ["the only person", "1 reflection,"]),
        (4, 5, (3, 3), ["saves nothing", "of at most 9"]),
    ],
)
def test_an_odd_set_gets_words_that_are_true_of_it(patterns, people, each, size, words):
    page = explain(*patterns(range(people), range(each)), size=size, detect=False).html
    assert [word for word in words if word not in page] == []


def test_what_makes_no_lesson_is_refused(patterns):
    (a, b), _ = patterns([0], range(2))
    with pytest.raises(InputError, match=r"needs 3 different photos.*the same photo"):
        explain([a, b, a], name="ada", detect=False)
    with pytest.raises(InputError, match="all the same picture"):
        explain([a, a, b], ["ada", "bo", "cy"], detect=False)
    with pytest.raises(InputError, match="components"):
        explain([a, b], name="ada", components=0)


def test_faces_are_cut_out_unless_the_photos_are_close_ups(lesson, orl):
    paths, names = orl([1, 2], [1, 2])
    scenes = [np.pad(Image.open(path), 80, "edge") for path in paths]
    assert explain(scenes, names).workings.photos.detect
    assert not lesson.workings.photos.detect


def test_of_too_many_photos_it_takes_people_who_can_be_matched(patterns, monkeypatch):
    monkeypatch.setattr(choosing, "MOST_PHOTOS", 12)
    (singles, names), (others, more) = patterns(range(20), [0]), patterns([30, 31], range(6))
    photos = explain(singles + others, names + more, detect=False).workings.photos
    assert (photos.gallery.people, photos.given) == (("p30", "p31"), 32)
    assert len(photos.gallery) + len(photos.probes) == 12


def test_the_command_writes_private_files_and_replaces_only_its_own(folder, capsys):
    line = ["explain", "faces", "-o", "lesson.html", "--figures", "figures", "--no-detect"]
    assert main(line) == main(line[:4]) == 0
    figures = sorted((folder / "figures").iterdir())
    assert [path.stem for path in figures] == list(FIGURES)
    if os.name != "nt":
        written = [folder / "lesson.html", folder / "figures", *figures]
        assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in written)
    assert str(folder) not in (folder / "lesson.html").read_text("utf-8")

    Image.new("L", (9, 9)).save(figures[-1])
    (folder / "mine.html").write_text("<p>mine</p>")
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    for options, cause in [
        ("-o new.html --figures figures", "left alone"),
        ("-o new.html --figures mine.html", "is a file"),
        ("-o mine.html", "left alone"),
        ("-o faces/p0/0.png", "left alone"),
        ("-o lesson.pdf", "print it from a browser"),
    ]:
        capsys.readouterr()
        assert main(["explain", "faces", *options.split()]) == 1
        assert cause in capsys.readouterr().err
    assert before == {path: path.read_bytes() for path in folder.rglob("*.*")}
