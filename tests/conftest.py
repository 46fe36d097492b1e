"""What all tests share: the public data sets, a browser, `--require-all` and Hypothesis."""

import shutil
from functools import cache, partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from datasets.orl import FOLDER as DOWNLOADED_ORL
from eigenfaces.sources.listing import find_photos

SHARED = Path(__file__).resolve().parents[2] / "shared"
# How many people are enrolled, and how many photos of each are learned.
ORL_PROTOCOLS = {"orl-5": (40, 5), "orl-1": (40, 1), "orl-open": (30, 5), "orl-household": (3, 5)}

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
    if not (SHARED / "data").is_dir():
        pytest.skip("the public data sets are not in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def orl_folder():
    """ORL as `s1/1.pgm` to `s40/10.pgm`. The demo's download lacks s8/10 and s9/8."""
    for folder in SHARED / "data/orl", DOWNLOADED_ORL:
        if (folder / "s1").is_dir():
            return folder
    pytest.skip("ORL is missing; run python datasets/orl.py")


@pytest.fixture(scope="session")
def orl(orl_folder):
    """The paths and the names of some photos of some ORL people."""
    return partial(_orl_photos, orl_folder)


def _orl_photos(folder, people, photos=range(1, 6)):
    paths = [folder / f"s{person}/{photo}.pgm" for person in people for photo in photos]
    paths = [path for path in paths if path.exists()]
    return paths, [path.parent.name for path in paths]


@pytest.fixture(scope="session")
def protocol_list(request, tmp_path_factory):
    """The `path;label` list of one part of a protocol. Those of ORL need no ../shared."""

    @cache
    def find(name, part):
        if name not in ORL_PROTOCOLS:
            return request.getfixturevalue("shared") / "protocols" / name / f"{part}.csv"
        people, learned = ORL_PROTOCOLS[name]
        chosen = {
            "train": (range(1, people + 1), range(1, learned + 1)),
            "test": (range(1, people + 1), range(learned + 1, 11)),
            "strangers": (range(people + 1, 41), range(1, 11)),
        }[part]
        photos = zip(*_orl_photos(request.getfixturevalue("orl_folder"), *chosen), strict=True)
        path = tmp_path_factory.mktemp(name) / f"{part}.csv"
        path.write_text("".join(f"{photo};{person}\n" for photo, person in photos), "utf-8")
        return path

    return find


@pytest.fixture(scope="session")
def protocol(protocol_list):
    """The paths and the names of one part of a protocol."""

    def read(name, part):
        photos = find_photos(protocol_list(name, part)).photos
        return [photo.path for photo in photos], [photo.name for photo in photos]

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
def launch_chromium():
    """Start a headless Chromium with these flags, which reaches out to nothing by itself."""
    playwright = pytest.importorskip("playwright.sync_api")
    programs = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    program = next(filter(None, programs), None)
    if program is None:
        pytest.skip("no Chromium was found on PATH")
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-gpu",
        "--disable-quic",
        "--disable-sync",
    ]
    with playwright.sync_playwright() as driver:
        yield lambda *flags: driver.chromium.launch(executable_path=program, args=[*quiet, *flags])


@pytest.fixture(scope="session")
def browser(launch_chromium, camera_file):
    """One for all tests, with a camera that it may use."""
    with launch_chromium(
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={camera_file}",
    ) as chromium:
        yield chromium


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
