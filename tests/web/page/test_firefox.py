"""The main path in an installed Firefox, through Marionette, its own remote control."""

import shutil

import pytest

import eigenfaces

marionette = pytest.importorskip("marionette_driver.marionette")
Wait = pytest.importorskip("marionette_driver.wait").Wait

PREFERENCES = {
    # Marionette switches off updates, telemetry and the like. With no names, nothing is left over.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "media.navigator.streams.fake": True,
    "media.navigator.permission.disabled": True,
}


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("no Firefox was found on PATH")
    browser = marionette.Marionette(
        app="fxdesktop",
        bin=program,
        port=0,
        headless=True,
        prefs=PREFERENCES,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "firefox.log"),
    )
    try:
        browser.start_session({"strictFileInteractability": False})
        browser.timeout.implicit = browser.timeout.script = 60
        yield browser
    finally:
        browser.cleanup()


def test_enrol_recognise_mend_and_explore(firefox, serve, orl, tmp_path):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def wait_for(selector, text):
        read = "return document.querySelector(arguments[0])?.textContent ?? ''"
        Wait(firefox, timeout=60).until(
            lambda _: text in firefox.execute_script(read, [selector]),
            message=f"{selector}: {text}",
        )

    firefox.navigate(serve(tmp_path / "new.model").address)
    wait_for("#summary", "0 people")
    find("nav a[href='#people']").click()
    for name, folder in ("ada", "s1"), ("bo", "s2"):
        find("#people-view:not([hidden]) #name").send_keys(name)
        find("#portraits").send_keys("\n".join(str(orl / folder / f"{n}.pgm") for n in (1, 2, 3)))
        wait_for("#save", "3 photos")
        find("#save").click()
        wait_for("#changes", f"Learned 3 photos of {name}.")
    find("[aria-label='Open bo']").click()
    find("[aria-label='Remove 3.pgm']").click()
    find("#confirm-action").click()
    wait_for("#person-name", "bo · 2 photos")
    for done, photos in ("Removed", 3), ("Undone", 2):  # undo, and redo
        wait_for("#change-list p", done)
        find("#change-list button").click()
        wait_for("#person-name", f"bo · {photos} photos")
    wait_for("#change-list p", "Removed")

    firefox.refresh()
    wait_for("#summary", "2 people")
    find("nav a[href='#recognise']").click()
    find("#queries").send_keys(str(orl / "s2/3.pgm"))
    wait_for(".answer footer", "This is bo")
    find(".answer footer button").click()
    wait_for("#changes", "Learned 1 photo of bo.")
    wait_for(".box", "bo")
    assert eigenfaces.load(tmp_path / "new.model").info()["people"] == {"ada": 3, "bo": 3}
    find("#queries").send_keys(str(orl / "s1/1.pgm"))
    wait_for("#filters", "ada1bo1")
    find("#filters input").click()
    wait_for("#album-title", "1 of 2 photos")
    find("#watch").click()  # Firefox's stand-in camera shows plain colours
    wait_for("#frame-rate", "frames a second")
    wait_for(".answer h2", "No face found")

    find("nav a[href='#space']").click()
    wait_for("#original-name", "ada")
    find("#map-find").send_keys("bo")
    wait_for("#original-name", "bo")
    find("#play").click()
    wait_for("#rebuilt-error", "5 eigenfaces\nRMS error 0.0")
