"""Permission, refusal and loss of the camera, with Chromium's own fake device and permissions."""

import psutil
import pytest

from tests.web.page.browsing import expect, visit

CAMERAS = pytest.mark.parametrize(
    ("view", "switch", "note"),
    [("recognise", "#watch", "#recognise-note"), ("people", "#pose", "#enrol-note")],
)


@pytest.fixture(scope="module")
def browser(launch_chromium):
    """Nothing answers its question for the camera, as the shared one's fake interface does."""
    with launch_chromium("--use-fake-device-for-media-stream") as chromium:
        yield chromium


def start(page, switch):
    page.context.grant_permissions(["camera"])
    page.locator(switch).click()
    expect(page.locator(switch)).to_have_text("Stop camera")


@CAMERAS
def test_a_refusal_is_explained_and_permission_mends_it(page, client, view, switch, note):
    page.context.grant_permissions([])  # which denies all others
    visit(page, client, view)
    page.locator(switch).click()
    expect(page.locator(note)).to_contain_text("may not use the camera")
    expect(page.locator(switch)).to_have_text("Start camera")
    start(page, switch)
    expect(page.locator(note)).to_be_empty()


@CAMERAS
def test_an_unplugged_camera_is_reported_and_starts_again(
    page, browser, client, view, switch, note
):
    visit(page, client, view)
    start(page, switch)
    # The fake device lives in a process of this browser's, and goes with it.
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    [capture] = [each["id"] for each in processes if "VideoCapture" in each["type"]]
    psutil.Process(capture).kill()
    expect(page.locator(note)).to_contain_text("The camera was disconnected")
    expect(page.locator(switch)).to_have_text("Start camera")
    expect(page.locator("video:visible")).to_have_count(0)
    start(page, switch)
    expect(page.locator(note)).to_be_empty()


def test_a_computer_without_a_camera_is_told_so(launch_chromium, client):
    with launch_chromium("--use-fake-device-for-media-stream=device-count=0") as chromium:
        page = chromium.new_page(permissions=["camera"])
        visit(page, client)
        page.locator("#watch").click()
        expect(page.locator("#recognise-note")).to_have_text("No camera was found.")
