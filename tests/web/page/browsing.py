"""What a user does in a browser."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)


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


def centre_of(page, box):
    """Where a box is in a picture of 640×480."""
    frame, box = page.locator("#frame").bounding_box(), box.bounding_box()
    x, y = box["x"] + box["width"] / 2 - frame["x"], box["y"] + box["height"] / 2 - frame["y"]
    return 640 * x / frame["width"], 480 * y / frame["height"]


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def latest_change(page):
    return page.locator("#change-list > li").first


def outcome(page):
    """What the panel says of the latest change."""
    return latest_change(page).locator("p")


def confirm(page, action):
    button(page.locator("#confirm"), action).click()


def give_name(page, name):
    page.get_by_label("This is", exact=True).fill(name)
    page.keyboard.press("Enter")


def write_files(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder


def hold(page, url):
    """Keep such requests from the server until the function that is returned lets them go."""
    held = []
    page.route(url, lambda route: held.append(route))

    def release():
        while not held:
            page.wait_for_timeout(20)
        for route in held:
            route.continue_()
        page.unroute(url)

    return release


def film(camera_file, frames, rate=5):
    """Make the browser's camera show these grey pictures of 640×480 in a loop."""
    with camera_file.open("wb") as video:
        video.write(b"YUV4MPEG2 W640 H480 F%d:1 Ip A1:1 C420jpeg\n" % rate)
        for frame in frames:
            video.write(b"FRAME\n" + frame.tobytes() + b"\x80" * (640 * 240))
