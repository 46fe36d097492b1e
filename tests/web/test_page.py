"""The page in a real browser."""

import re
from dataclasses import replace

import numpy as np
import pytest

import eigenfaces
from eigenfaces.records import Suspect

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

GREYS = """(canvas) => [...canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
    .data.filter((_, at) => at % 4 === 0)]"""


def visit(page, client, view="recognise"):
    page.goto(f"{client.address}#{view}")
    expect(page.locator(f"#{view}-view")).to_be_visible()


def go_to(page, view):
    page.get_by_role("link", name=view, exact=True).click()


def upload(page, selector, files):
    page.set_input_files(
        selector,
        [{"name": name, "mimeType": "image/jpeg", "buffer": data} for name, data in files.items()],
    )


def drop(page, *paths):
    """Drop files or folders as from a file manager."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    for step in "dragEnter", "dragOver", "drop":
        session.send("Input.dispatchDragEvent", {"type": step, "x": 200, "y": 200, "data": data})


def tab_to(page, control):
    for _ in range(30):
        page.keyboard.press("Tab")
        if control.evaluate("(control) => control === document.activeElement"):
            return
    pytest.fail(f"the Tab key does not reach {control}")


def greys(page, canvas):
    return np.array(page.locator(canvas).evaluate(GREYS))


def centre_of(page, box):
    """Where a box is in a picture of 640×480."""
    frame, box = page.locator("#frame").bounding_box(), box.bounding_box()
    x, y = box["x"] + box["width"] / 2 - frame["x"], box["y"] + box["height"] / 2 - frame["y"]
    return 640 * x / frame["width"], 480 * y / frame["height"]


def test_each_dropped_face_has_a_box_and_its_distance_against_the_threshold(
    page, serve, household, scene, tmp_path
):
    scene(("s2/1.pgm", 250, 60, 3), ("s3/1.pgm", 20, 200, 2)).save(tmp_path / "two.tiff")
    visit(page, serve(household))
    drop(page, tmp_path / "two.tiff")
    expect(page.locator(".box")).to_have_text(["s2", "s3"])
    for index, face in enumerate(eigenfaces.load(household).identify(tmp_path / "two.tiff")):
        x, y, width, height = face.box
        centre = centre_of(page, page.locator(".box").nth(index))
        assert centre == pytest.approx((x + width / 2, y + height / 2), abs=2)
        card = page.locator(".answer").nth(index)
        expect(card.locator("li bdi")).to_have_text([each.name for each in face.candidates])
        expect(card.locator("li img").first).not_to_have_js_property("naturalWidth", 0)
        bar, limit = card.locator(".track i").first, card.locator(".limit span")
        bar, limit = bar.bounding_box(), limit.bounding_box()
        drawn = bar["width"] / (limit["x"] + limit["width"] / 2 - bar["x"])
        assert drawn == pytest.approx(face.distance / face.threshold, abs=0.03)


def test_bad_uploads_are_named_and_the_rest_is_done(page, serve, team, picture):
    visit(page, serve(team, max_upload_bytes=2**20))
    files = {".DS_Store": b"x", "cut.jpg": picture("bo", format="jpeg")[:-300]}
    files |= {"<i>notes": b"hello", "huge.tif": bytes(2**20 + 1), "bo": picture("bo", 9)}
    upload(page, "#queries", files)
    expect(page.locator("#history .tile")).to_have_text(["cut.jpg", "<i>notes", "huge.tif", "bo"])
    expect(page.locator(".answer")).to_contain_text("cut.jpg: cut short")
    expect(page.locator("#unread li")).to_contain_text(["<i>notes: not an image", "limit of 1 MiB"])
    page.get_by_role("button", name="bo: bo").click()
    expect(page.locator(".answer h2")).to_have_text("bo")


def test_a_new_user_enrols_from_the_camera_and_is_recognised_live(
    page, serve, scene, camera_file, tmp_path
):
    with camera_file.open("wb") as video:
        video.write(b"YUV4MPEG2 W640 H480 F5:1 Ip A1:1 C420jpeg\n")
        for number in 1, 2, 3:
            frame = scene((f"s2/{number}.pgm", 60, 80, 2.5))
            video.write(b"FRAME\n" + frame.tobytes() + b"\x80" * (640 * 240))
    visit(page, serve(tmp_path / "new.model"))
    page.get_by_role("link", name="Enrol someone").click()
    page.locator("#pose").click()
    page.get_by_role("button", name="Take 5 photos").click()
    page.get_by_label("Name", exact=True).fill("ada")
    page.get_by_role("button", name="Enrol with 5 photos").click()
    expect(page.locator("#enrol-note")).to_contain_text("Learned")
    assert eigenfaces.load(tmp_path / "new.model").people == ("ada",)

    go_to(page, "Recognise")
    page.locator("#watch").click()
    expect(page.locator(".box")).to_have_text("ada")
    assert centre_of(page, page.locator(".box")) == pytest.approx((640 - 175, 230), abs=45)
    expect(page.locator("#frame-rate")).to_contain_text("frames a second")
    track = page.evaluate_handle("document.getElementById('live').srcObject.getTracks()[0]")
    go_to(page, "People")
    expect(page.locator("#watch")).to_have_text("Start camera")
    assert track.evaluate("(track) => track.readyState") == "ended"


def test_a_refused_camera_is_explained(page, client):
    page.add_init_script(
        "navigator.mediaDevices.getUserMedia = async () => {"
        " throw new DOMException('', 'NotAllowedError') }"
    )
    visit(page, client)
    page.locator("#watch").click()
    expect(page.locator("#recognise-note")).to_contain_text("may not use the camera")


def test_enrolling_and_removing_by_keyboard_with_a_name_that_stays_text(
    page, client, team, picture
):
    name = "<img src=x onerror=alert(1)> & 李"
    file = {"name": "a.png", "mimeType": "image/png", "buffer": picture("dee")}
    page.on("filechooser", lambda dialog: dialog.set_files(file))
    visit(page, client)
    tab_to(page, page.get_by_role("link", name="People"))
    page.keyboard.press("Enter")
    tab_to(page, page.locator("#name"))
    page.keyboard.type(name)
    tab_to(page, page.locator("#choose-portraits"))
    page.keyboard.press("Space")
    expect(page.locator("#staged li")).to_have_count(1)
    tab_to(page, page.locator("#save"))
    page.keyboard.press("Enter")
    expect(page.locator("#enrol-note")).to_have_text(f"Learned 1 photo of {name}.")

    tab_to(page, page.get_by_role("button", name=f"Remove {name}"))
    for key in "Enter", "Escape", "Enter", "Enter", "Enter":  # Escape and Cancel remove nobody
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_contain_text(f"Remove {name}?")
    expect(page.locator("img[onerror]")).to_have_count(0)
    assert name in eigenfaces.load(team).people
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#roster h3")).to_have_text(["ada", "bo", "cy"])
    expect(page.locator("#roster-title")).to_be_focused()
    assert name not in eigenfaces.load(team).people


def test_doubtful_photos_are_listed(page, client, team):
    suspects = [Suspect("ada", "ada/image 1", "bo", True), Suspect("cy", "cy/image 9", "bo", False)]
    with eigenfaces.editing(team) as model:
        model.state = replace(model.state, suspects=suspects)
    visit(page, client, "people")
    expect(page.locator("#suspects li")).to_have_text(
        ["This photo of ada is also filed under bo.", "This photo of cy looks more like bo."]
    )


def test_a_dropped_folder_is_one_person(page, serve, team, picture, tmp_path):
    files = {f"dee/{number}.bmp": picture("dee", number, "bmp") for number in range(4)}
    files |= {"dee/Thumbs.db": b"x", "dee/notes.txt": b"x", "eve/1.png": picture("eve")}
    for name, content in files.items():
        (tmp_path / "new" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "new" / name).write_bytes(content)
    visit(page, serve(team, max_upload_bytes=8000), "people")  # too small for all at once
    drop(page, tmp_path / "new")
    expect(page.locator("#enrol-note")).to_contain_text("several people")
    drop(page, tmp_path / "new/dee")
    expect(page.locator("#skipped li")).to_contain_text(["notes.txt: not an image"])
    expect(page.locator("#skipped li")).to_have_count(1)
    page.get_by_role("button", name="Leave out 0.bmp").click()
    page.get_by_role("button", name="Enrol with 3 photos").click()
    expect(page.locator("#enrol-note")).to_have_text("Learned 3 photos of dee.")


def test_a_change_made_elsewhere_shows_up(page, client, team, picture):
    visit(page, client)
    upload(page, "#queries", {"q.png": picture("dee")})
    expect(page.locator(".box")).to_have_text("Unknown")
    with eigenfaces.editing(team) as model:
        model.add(picture("dee"), name="dee")
    expect(page.locator(".box")).to_have_text("dee")
    expect(page.locator("#summary")).to_contain_text("4 people")


def test_face_space_shows_what_the_library_computes(page, client, team, picture):
    model = eigenfaces.load(team)
    space, photos = model.pixel_space(), model.gallery.crops.reshape(12, -1)
    visit(page, client, "space")
    expect(page.locator("#original-name")).to_have_text("ada")
    np.testing.assert_allclose(greys(page, "#mixed"), space.mean, atol=1)

    page.get_by_role("slider", name="Eigenface 2", exact=True).press("End")
    mixed = space.mean + 3 * space.variances[1] ** 0.5 * space.components[1]
    np.testing.assert_allclose(greys(page, "#mixed"), mixed.clip(0, 255), atol=1)

    page.locator("#map").press("ArrowLeft")
    expect(page.locator("#original-name")).to_have_text("cy")
    page.locator("#k").fill("1")
    from_one = space.mean + space.scores[-1, 0] * space.components[0]
    np.testing.assert_allclose(greys(page, "#rebuilt"), from_one.clip(0, 255), atol=1)
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#rebuilt-error")).to_have_text(re.compile(r"11 eigenfaces\s+RMS error 0"))
    np.testing.assert_allclose(greys(page, "#rebuilt"), photos[-1], atol=1)

    upload(page, "#subject", {"dee.png": picture("dee")})
    expect(page.locator("#original-name")).to_have_text("dee.png")


def test_face_space_of_no_photos_one_and_two(page, client, team, picture):
    with eigenfaces.editing(team) as model:
        model.remove("ada", "bo", "cy")
    visit(page, client, "space")
    expect(page.locator("#space-note")).to_contain_text("Enrol someone")
    for count in 1, 2:
        with eigenfaces.editing(team) as model:
            model.add(picture("ada", count), name="ada")
        expect(page.locator("#eigenfaces figure:visible")).to_have_count(count)
        expect(page.locator("#map")).to_be_visible(visible=count == 2)


def test_an_imported_model_asks_for_no_photos(page, serve, imported, picture):
    failed = []
    page.on("response", lambda response: response.ok or failed.append(response.url))
    visit(page, serve(imported))
    upload(page, "#queries", {"q.png": picture("bo", 9)})
    expect(page.locator(".answer")).to_contain_text("has no threshold")
    expect(page.locator(".limit")).to_be_hidden()
    go_to(page, "People")
    expect(page.locator("#imported")).to_be_visible()
    expect(page.locator("#save")).to_be_disabled()
    go_to(page, "Face space")
    expect(page.locator("#eigenfaces figure")).to_have_count(12)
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
