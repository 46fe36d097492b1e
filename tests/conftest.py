"""What all tests share: the public data sets, a browser, `--require-all` and Hypothesis."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from eigenfaces.sources.listing import find_photos

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
# For a long hunt: pytest --hypothesis-profile fuzz
settings.register_profile(
    "fuzz", settings.get_profile("quick"), max_examples=5000, derandomize=False
)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption(
        "--require-all",
        action="store_true",
        help="fail, rather than skip, a test that lacks its data, a browser or a package",
    )


def _fail_if_skipped(report, config):
    if report.skipped and config.getoption("--require-all") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"--require-all forbids this skip. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return _fail_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report(collector):
    return _fail_if_skipped((yield), collector.config)


@pytest.fixture(scope="session")
def shared():
    """The folder beside the repository that holds `data/` and `protocols/`."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the public data sets are not in ../shared")
    return folder


@pytest.fixture(scope="session")
def protocol(shared):
    """The paths and the names of one part of a protocol."""

    def read(name, part):
        photos = find_photos(shared / "protocols" / name / f"{part}.csv").photos
        return [photo.path for photo in photos], [photo.name for photo in photos]

    return read


@pytest.fixture(scope="session")
def orl(shared):
    """The paths and the names of some photos of some ORL people."""

    def read(people, photos=range(1, 6)):
        pairs = [(person, photo) for person in people for photo in photos]
        paths = [shared / f"data/orl/s{person}/{photo}.pgm" for person, photo in pairs]
        return paths, [f"s{person}" for person, _ in pairs]

    return read


@pytest.fixture(scope="session")
def patterns():
    """Generated images and their names: each person's own pattern, and each photo's own noise."""

    def draw(people, photos=range(3)):
        images, names = [], []
        for person in people:
            pattern = np.kron(
                np.random.default_rng(person).integers(1, 225, (9, 8)), np.ones((4, 4))
            )
            for photo in photos:
                noise = np.random.default_rng([person, photo, 1]).integers(0, 30, pattern.shape)
                images.append((pattern + noise).astype(np.uint8))
                names.append(f"p{person}")
        return images, names

    return draw


@pytest.fixture(scope="session")
def camera_file(tmp_path_factory):
    """The video that the browser's camera shows, once a test has written it."""
    return tmp_path_factory.mktemp("camera") / "camera.y4m"


@pytest.fixture(scope="session")
def browser(camera_file):
    """One headless Chromium for all tests."""
    playwright = pytest.importorskip("playwright.sync_api")
    programs = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    program = next(filter(None, programs), None)
    if program is None:
        pytest.skip("no Chromium was found on PATH")
    flags = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-gpu",
        "--disable-quic",
        "--disable-sync",
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={camera_file}",
    ]
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=program, args=flags)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A new tab. A script error or a breach of the page's content policy fails the test."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        tab = context.new_page()
        tab.on("pageerror", faults.append)
        tab.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        yield tab
    assert not faults
