"""Many photos at once: the grid, its filter, and near misses."""

import pytest

import eigenfaces
from tests.web.page.browsing import (
    button,
    drop,
    expect,
    hold,
    latest_change,
    outcome,
    upload,
    visit,
)


@pytest.fixture
def album(scene, tmp_path):
    (tmp_path / "album/trip").mkdir(parents=True)
    large, small = (250, 60, 3), (20, 200, 2)
    scene(("s2/1.pgm", *large)).save(tmp_path / "album/1.png")
    scene(("s9/1.pgm", *large), ("s2/2.pgm", *small)).save(tmp_path / "album/2.png")
    scene(("s3/1.pgm", *large), ("s2/3.pgm", *small)).save(tmp_path / "album/trip/3.png")
    scene(("s3/2.pgm", *large)).save(tmp_path / "album/trip/4.png")
    (tmp_path / "album/Thumbs.db").write_bytes(b"x")
    return tmp_path / "album"


def test_the_filter_finds_a_person_wherever_they_stand(page, serve, household, album):
    def toggle(label):
        page.locator("#album label", has_text=label).click()

    visit(page, serve(household))
    release_files, release = hold(page, "**/api/files*"), hold(page, "**/api/identify*")
    drop(page, album)
    expect(page.locator("#reading")).to_have_css("opacity", "1")
    expect(page.locator("#reading")).to_be_visible()
    release_files()
    expect(page.locator("#reading")).to_be_hidden()
    expect(page.locator("#album-done")).to_have_text("0 of 4 done")
    release()
    expect(page.locator("#history bdi")).to_have_text(["s2", "s2, 1 unknown", "s3, s2", "s3"])
    expect(page.locator("#album-progress")).to_be_hidden()
    expect(page.locator("#filters bdi")).to_have_text(["s2", "s3", "Unknown"])
    expect(page.locator("#filters data")).to_have_text(["3", "2", "1"])

    paths = page.locator("#history small")
    toggle("s2")
    expect(paths).to_have_text(["album/1.png", "album/2.png", "album/trip/3.png"])
    expect(page.locator("#album-title")).to_have_text("3 of 4 photos")
    toggle("s3")
    expect(paths).to_have_count(4)
    toggle("Only together")
    expect(paths).to_have_text(["album/trip/3.png"])
    expect(page.locator(".box")).to_have_text(["s3", "s2"])
    for label in "s2", "s3", "Unknown":
        toggle(label)
    expect(paths).to_have_text(["album/2.png"])

    button(page, "Clear photos").click()
    expect(page.locator("#album")).to_be_hidden()
    expect(page.locator("#invitation")).to_be_visible()
    page.set_input_files("#query-folder", album)
    expect(paths).to_have_count(4)


def test_a_person_called_unknown_is_not_a_stranger(page, client, team, picture):
    with eigenfaces.editing(team) as model:
        model.rename("bo", "Unknown")
    visit(page, client)
    upload(page, "#queries", {"bo.png": picture("bo"), "dee.png": picture("dee")})
    expect(page.locator("#filters label")).to_have_count(2)
    page.locator("#filters label").first.click()
    expect(page.locator("#history small")).to_have_text(["bo.png"])


def test_near_misses_are_ticked_and_learned_as_one_change(page, client, team, picture):
    def fall_just_short(route):
        faces = client.post(route.request.url, content=next(bodies)).json()
        route.fulfill(
            json=[face | {"verdict": "unknown", "name": None, "near_miss": True} for face in faces]
        )

    files = {
        f"{name}{n}.png": picture(name, n)
        for name, n in [("bo", 7), ("cy", 7), ("bo", 8), ("bo", 9)]
    }
    bodies = iter(files.values())
    page.route("**/api/identify*", fall_just_short, times=len(files))
    visit(page, client)
    upload(page, "#queries", files)
    page.get_by_text("4 near misses to confirm").click()
    groups = page.locator("#near-groups > li")
    expect(groups.locator("h3")).to_have_text(["Which of these are bo?", "Which of these are cy?"])
    button(groups.first, "Tick all").click()
    page.get_by_label("The face in bo8.png").uncheck()
    button(page, "Learn 2 faces as bo").click()
    expect(outcome(page)).to_have_text("Learned 2 photos of bo.")
    assert {"bo/bo7.png", "bo/bo9.png"} < set(eigenfaces.load(team).gallery.examples)
    expect(page.locator("#near-misses")).to_be_hidden()
    button(latest_change(page), "Undo").click()
    expect(outcome(page)).to_contain_text("Undone")
    assert len(eigenfaces.load(team).photos("bo")) == 4
