"""What holds in every view."""

import re

import pytest

import eigenfaces
from eigenfaces.cli import main
from tests.web.page.browsing import (
    button,
    expect,
    go_to,
    outcome,
    upload,
    visit,
    write_files,
)


def test_an_imported_model_asks_for_no_photos(page, serve, imported, picture):
    failed = []
    page.on("response", lambda response: response.ok or failed.append(response.url))
    visit(page, serve(imported))
    upload(page, "#queries", {"q.png": picture("bo", 9)})
    expect(page.locator(".answer")).to_contain_text("there is no threshold")
    expect(page.locator(".limit")).to_be_hidden()
    expect(page.locator(".answer footer")).to_be_hidden()
    go_to(page, "People")
    expect(page.locator("#imported")).to_be_visible()
    expect(page.locator("#save")).to_be_disabled()
    go_to(page, "Face space")
    expect(page.locator("#eigenfaces figure")).to_have_count(12)
    expect(page.locator("#map-use")).to_contain_text("only names a point")
    assert not failed


def test_a_long_name_fits_a_narrow_window_and_nothing_comes_from_elsewhere(
    page, client, team, picture
):
    with eigenfaces.editing(team) as model:
        model.add(picture("dee"), name="W" * 120)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 320, "height": 640})
    visit(page, client)
    upload(page, "#queries", {"q.png": picture("dee")})
    for view, part in ("Recognise", ".answer"), ("People", "#roster"), ("Face space", "#map"):
        go_to(page, view)
        expect(page.locator(part)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert all(url.removeprefix("blob:").startswith(str(client.base_url)) for url in requests)


BROKEN_WORDS = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
    while (texts.nextNode()) {
        for (const word of texts.currentNode.data.matchAll(/\\p{L}+/gu)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (new Set([...range.getClientRects()].map((line) => line.y)).size > 1) {
                broken.push(word[0]);
            }
        }
    }
    return broken;
}"""
LONG_NAMES = ["Wilhelmina_Vanderbilt_Montgomery", "Bartholomew Richardson"]


@pytest.mark.parametrize("width", [1280, 360])
def test_ordinary_names_break_only_between_words(page, client, team, picture, width):
    with eigenfaces.editing(team) as model:
        for old, new in zip(["ada", "bo"], LONG_NAMES, strict=True):
            model.rename(old, new)
    page.set_viewport_size({"width": width, "height": 800})
    visit(page, client)
    upload(page, "#queries", {"1.png": picture("ada"), "2.png": picture("bo")})
    expect(page.locator("#history bdi")).to_have_text(LONG_NAMES)
    expect(page.locator(".answer h2")).to_have_text(LONG_NAMES[0])
    assert page.evaluate(BROKEN_WORDS) == []
    go_to(page, "People")
    button(page, f"Open {LONG_NAMES[0]}").click()
    assert page.evaluate(BROKEN_WORDS) == []


@pytest.mark.parametrize("width", [1280, 360])
def test_nor_do_they_break_in_the_report(page, picture, tmp_path, width):
    files = {f"{name}/{n}.png": picture(name, n) for name in LONG_NAMES for n in range(4)}
    files[f"{LONG_NAMES[0]}/wrong.png"] = picture(LONG_NAMES[1], 9)
    photos, report = write_files(tmp_path / "photos", files), tmp_path / "report.html"
    assert main(["evaluate", str(photos), "--method", "classic", "--report", str(report)]) == 0
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(report.as_uri())
    expect(page.locator(".who b", has_text=LONG_NAMES[0]).first).to_be_visible()
    assert page.evaluate(BROKEN_WORDS) == []


def test_the_token_leaves_the_address_and_outlasts_a_reload_and_a_wrong_one(page, client):
    page.goto(str(client.base_url))
    expect(page.locator("#trouble")).to_contain_text("open the address that eigenfaces serve")
    visit(page, client, "people")
    expect(page).to_have_url(f"{client.base_url}#people")
    page.reload()
    expect(page.locator("#roster img").first).not_to_have_js_property("naturalWidth", 0)
    page.goto(f"{client.base_url}?token=wrong")
    expect(page.locator("#trouble")).to_have_text(re.compile("^This page's token is"))
    page.goto(str(client.base_url))
    expect(page.locator("#summary")).to_contain_text("3 people")
    assert not page.context.cookies()


def test_complaints_go_and_answers_come_when_the_server_is_back(page, client, picture):
    visit(page, client, "people")
    page.locator("#name").fill("dee")
    upload(page, "#portraits", {"1.png": picture("dee")})
    expect(page.locator("#staged img")).to_be_visible()
    page.route("**/api/*", lambda route: route.abort())
    page.locator("#save").click()
    expect(outcome(page)).to_contain_text("does not answer")
    page.unroute("**/api/*")
    expect(page.locator("#trouble")).to_be_empty()
    button(page, "Hide").click()
    expect(page.locator("#staged img")).to_be_visible()

    go_to(page, "Recognise")
    page.route("**/api/*", lambda route: route.abort())
    upload(page, "#queries", {"1.png": picture("bo"), "2.png": picture("cy")})
    expect(page.locator("#unread")).to_contain_text("does not answer")
    page.unroute("**/api/*")
    expect(page.locator("#history bdi")).to_have_text(["bo", "cy"])
    expect(page.get_by_text("does not answer")).to_have_count(0)
