import os
import re
import shutil
import stat

import pytest
from PIL import Image

import eigenfaces
from eigenfaces import InputError, evaluate
from eigenfaces.evaluation import report

NAMES = ["<b>x<b>", "$x^2$", '"><img src=x>', "{{ 7*7 }}", "李雷", "a_very_long_name" * 8]


def left_out(path):
    return re.findall(r"Left out: (.*?)\.<", path.read_text("utf-8"))


def test_the_page_is_whole_private_and_keeps_names_as_text(people, tmp_path, page):
    faces, path = people("faces", NAMES, variation=70), tmp_path / "report.html"
    (faces / NAMES[0] / "empty.png").write_bytes(b"")
    result = evaluate(faces, report=path, method="classic", detect=False)
    assert os.name == "nt" or stat.S_IMODE(path.stat().st_mode) == 0o600
    assert str(tmp_path) not in path.read_text("utf-8")

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.locator(".figures img").count() == 4
    assert page.locator("#methods thead h3").all_inner_texts() == ["classic", "robust", "fisher"]
    assert page.locator("#rank1 strong").inner_text() == f"{result.rank1:.1%}"
    assert page.locator("#mistakes img").count() == 2 * len(result.mistakes)
    assert page.locator("#confused figure").count() > 0
    assert set(page.locator("#mistakes .who b").all_inner_texts()) == set(NAMES)
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_panels_show_what_separate_runs_give(people, tmp_path, monkeypatch):
    written = []
    monkeypatch.setattr(
        "eigenfaces.evaluation.run.write_report", lambda *arguments: written.extend(arguments)
    )
    faces = people("faces", "abcd", variation=50)
    result = evaluate(faces, report=tmp_path / "report.html", method="classic", detect=False)
    *_, plan, (classic, _, fisher) = written
    by_k = dict(zip(*report.metrics.accuracy_by_k(classic), strict=True))
    assert by_k[max(by_k)] == result.rank1 != by_k[1]
    assert by_k[2] == evaluate(faces, method="classic", components=2).rank1
    rates = report.metrics.headline_rates(fisher.outcomes, plan.persons)
    assert rates == evaluate(faces, method="fisher").rates


@pytest.mark.parametrize(
    ("names", "photos", "reasons"),
    [
        (["ada"], 2, ["only one person", "nobody else", "fewer than four"]),
        (["ada", "bo", "cy"], 1, ["nobody has a second photo"]),
    ],
)
def test_a_panel_without_data_is_left_out_with_the_reason(people, tmp_path, names, photos, reasons):
    path = tmp_path / "report.html"
    evaluate(people("faces", names, photos), report=path, method="classic", detect=False)
    assert all(reason in " ".join(left_out(path)) for reason in reasons)


def test_the_number_of_faces_is_bounded(people, tmp_path, monkeypatch):
    monkeypatch.setattr(report, "MOST_LISTED", 12)
    monkeypatch.setattr(report, "_panel", lambda *_: report.Panel(reason="not drawn"))
    path, train = tmp_path / "report.html", people("train", "ab")
    test = people("test", "ab", 80, variation=90)
    result = evaluate(train, test=test, report=path, method="classic", detect=False)
    assert len(result.mistakes) > 100
    assert path.read_text("utf-8").count("image/jpeg") <= 2 * (3 * 12 + 1)


def test_a_report_replaces_only_a_report(people, tmp_path):
    faces, model = people("faces", ["ada"], 2), tmp_path / "model.html"
    eigenfaces.train(faces, method="classic").save(model)
    (listing := tmp_path / "list.csv").write_text("faces/ada/0.png;ada\nfaces/ada/1.png;ada\n")
    for path in faces / "ada/0.png", listing, model:
        before = path.read_bytes()
        with pytest.raises(InputError, match="is not a report"):
            evaluate(listing, report=path)
        assert path.read_bytes() == before
    for seed in 1, 2:
        evaluate(faces, seed=seed, report=tmp_path / "r.html", method="classic", detect=False)
        assert f"(seed {seed})" in (tmp_path / "r.html").read_text("utf-8")


def test_a_report_is_not_written_under_the_name_of_another_kind_of_file(tmp_path):
    with pytest.raises(InputError, match="print it from a browser"):
        evaluate("nowhere", report=tmp_path / "report.PDF")


def test_print_unfolds_the_lists_and_a_phone_overlaps_nothing(people, tmp_path, page):
    path, faces = tmp_path / "report.html", people("faces", "abcd", 12, variation=90)
    result = evaluate(faces, report=path, method="classic", detect=False)
    page.goto(path.as_uri())
    assert "Photos from faces." in page.inner_text("header")
    assert "strangers are your own people" in page.inner_text(".notes")
    assert not re.search(
        r"threshold\s0\b(?!\.)", " ".join(page.locator("figcaption").all_text_contents())
    )
    assert page.locator("#mistakes figure:visible").count() < len(result.mistakes)
    page.set_viewport_size({"width": 320, "height": 700})
    cells = "[...document.querySelectorAll('th, td')]"
    assert page.evaluate(f"{cells}.every(cell => cell.scrollWidth <= cell.clientWidth)")
    page.emulate_media(media="print")
    assert page.locator("#mistakes figure:visible").count() == len(result.mistakes)


def test_it_names_its_sources_and_lists_strangers_without_a_face(orl, tmp_path, page):
    (visitors := tmp_path / "visitors").mkdir()
    shutil.copyfile(orl([3], [1])[0][0], visitors / "IMG_1.pgm")
    Image.linear_gradient("L").save(visitors / "IMG_2.png")
    test, names = orl([1, 2], [6])
    path = tmp_path / "report.html"
    evaluate(*orl([1, 2]), test=test, test_labels=names, strangers=visitors, report=path)
    page.goto(path.as_uri())
    assert "tested on 6.pgm, 6.pgm, with strangers from visitors" in page.inner_text("#tested")
    [card] = page.locator("#faceless figure").all_inner_texts()
    assert "IMG_2.png" in card


@pytest.mark.parametrize(("names", "held_out"), [(["ada"], False), (["ada", "bo"], True)])
def test_it_describes_held_out_strangers_only_if_there_were_some(people, tmp_path, names, held_out):
    path = tmp_path / "report.html"
    evaluate(people("faces", names), report=path, method="classic", detect=False)
    assert ("play a stranger" in path.read_text("utf-8")) == held_out


def test_ordinary_names_break_only_between_words(people, tmp_path, page):
    names = ["Arnold_Schwarzenegger", "Megawati Sukarnoputri", "Chandrika_Kumaratunga"]
    path = tmp_path / "report.html"
    evaluate(people("faces", names, variation=90), report=path, method="classic", detect=False)
    page.goto(path.as_uri())
    lines_of_each_word = """() => [...document.querySelectorAll('.who b bdi')]
        .flatMap(name => [...name.childNodes].filter(node => node.data))
        .flatMap(node => [...node.data.matchAll(/[a-z]+/gi)].map(word => {
            const range = new Range();
            range.setStart(node, word.index);
            range.setEnd(node, word.index + word[0].length);
            return range.getClientRects().length;
        }))"""
    for media, width in ("screen", 320), ("screen", 375), ("screen", 1280), ("print", 688):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 700})
        assert max(page.evaluate(lines_of_each_word)) == 1
