"""What holds in every view."""

import eigenfaces
from tests.web.page.browsing import (
    expect,
    go_to,
    upload,
    visit,
)


def test_an_imported_model_asks_for_no_photos(page, serve, imported, picture):
    failed = []
    page.on("response", lambda response: response.ok or failed.append(response.url))
    visit(page, serve(imported))
    upload(page, "#queries", {"q.png": picture("bo", 9)})
    expect(page.locator(".answer")).to_contain_text("has no threshold")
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


def test_the_token_leaves_the_address_and_outlasts_a_reload_and_a_wrong_one(page, client):
    page.goto(str(client.base_url))
    expect(page.locator("#trouble")).to_contain_text("open the address that eigenfaces serve")
    visit(page, client, "people")
    expect(page).to_have_url(f"{client.base_url}#people")
    page.reload()
    expect(page.locator("#roster img").first).not_to_have_js_property("naturalWidth", 0)
    page.goto(f"{client.base_url}?token=wrong")
    expect(page.locator("#trouble")).not_to_be_empty()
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
    expect(page.locator("#enrol-note")).to_contain_text("does not answer")
    page.unroute("**/api/*")
    expect(page.get_by_text("does not answer")).to_have_count(0)
    expect(page.locator("#staged img")).to_be_visible()

    go_to(page, "Recognise")
    page.route("**/api/*", lambda route: route.abort())
    upload(page, "#queries", {"1.png": picture("bo"), "2.png": picture("cy")})
    expect(page.locator("#unread")).to_contain_text("does not answer")
    page.unroute("**/api/*")
    expect(page.locator("#history .tile")).to_have_text(["bo", "cy"])
    expect(page.get_by_text("does not answer")).to_have_count(0)
