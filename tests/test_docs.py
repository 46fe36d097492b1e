"""Run the examples of README.md and docs/, and check their links.

Each page runs from top to bottom in a scratch folder of its own: every ``python`` block, in one
namespace, and every line of a ``sh`` block that starts with ``eigenfaces``. The folder gets
``faces/``, ``new.jpg``, ``other.jpg`` and ``team.model`` when a block first mentions one of them.
On the line before a block, ``<!-- not run -->`` leaves it out and ``<!-- file: NAME -->`` saves it.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path
from urllib.parse import unquote

import pytest
from PIL import Image

import eigenfaces
from eigenfaces.cli import COMMANDS, main
from eigenfaces.cli.math import TOOLS

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PEOPLE = ("ada", "bo", "cy", "dee", "eli", "fay")

BLOCK = re.compile(
    r"^(?: *<!-- (?P<mark>[^\n]*) -->\n)? *```(?P<language>\w*)\n(?P<code>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)
NEEDS_FACES = re.compile(
    r"""\bfaces(?:/|["'])| faces(?: -|$)|new\.jpg|other\.jpg|team\.model""", re.M
)
LINK = re.compile(r"""\]\(<?([^)\s>]+)|(?:src|href)="([^"]+)"|^\[[^\]]+\]: +(\S+)""", re.MULTILINE)

each_command = pytest.mark.parametrize("command", [*COMMANDS, *(f"math {tool}" for tool in TOOLS)])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def faces(orl_folder, tmp_path_factory):
    """A few of ORL's people. new.jpg and other.jpg are further photos of ada."""
    folder, orl = tmp_path_factory.mktemp("faces"), orl_folder
    for number, name in enumerate(PEOPLE, 1):
        (folder / "faces" / name).mkdir(parents=True)
        for photo in range(1, 6):
            with Image.open(orl / f"s{number}/{photo}.pgm") as image:
                image.save(folder / f"faces/{name}/{photo}.jpg", quality=95)
    for name, photo in ("new.jpg", 6), ("other.jpg", 7):
        with Image.open(orl / f"s1/{photo}.pgm") as image:
            image.save(folder / name, quality=95)
    eigenfaces.train(folder / "faces").save(folder / "team.model")
    return folder


def run_command(line):
    """The exit status. Only a line with a pipe, a redirection or a pattern needs a shell."""
    words = shlex.split(line, comments=True)
    if any(re.search(r"[|<>*;&$]", word) for word in words):
        command = f'eigenfaces() {{ {shlex.quote(sys.executable)} -m eigenfaces "$@"; }}; {line}'
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        return subprocess.run(["bash", "-o", "pipefail", "-c", command], env=environment).returncode
    try:
        return main(words[1:])
    except SystemExit as stop:
        return stop.code


def run_page(text, name, bring_faces):
    namespace, has_faces = {"__name__": "__main__"}, False
    for block in BLOCK.finditer(text):
        mark, code = block["mark"] or "", textwrap.dedent(block["code"])
        if mark.startswith("file: "):
            Path(mark.removeprefix("file: ")).write_text(code, "utf-8")
        if mark == "not run" or block["language"] not in ("python", "sh"):
            continue
        if not has_faces and NEEDS_FACES.search(code):
            bring_faces()
            has_faces = True
        if block["language"] == "python":
            lines_above = "\n" * text.count("\n", 0, block.start("code"))
            exec(compile(lines_above + code, name, "exec"), namespace)
        else:
            for line in re.findall(r"^eigenfaces .*", code.replace("\\\n", " "), re.MULTILINE):
                assert run_command(line) == 0, line


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def broken_links(page):
    for groups in LINK.findall(re.sub(r"`[^`\n]*`", "code", prose(page))):
        link = "".join(groups)
        if re.match(r"\w+:", link):
            continue
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (
            anchor and target.suffix == ".md" and anchor not in anchors(target)
        ):
            yield link


def anchors(page):
    headings = re.findall(r"^#+ +(.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_examples_run(page, request, tmp_path, monkeypatch):
    def bring_faces():
        shutil.copytree(request.getfixturevalue("faces"), tmp_path, dirs_exist_ok=True)

    monkeypatch.chdir(tmp_path)
    run_page(page.read_text("utf-8"), str(page), bring_faces)


@each_page
def test_links_lead_somewhere(page):
    assert list(broken_links(page)) == []


@each_command
def test_each_command_is_documented(command):
    usage = re.compile(rf"eigenfaces {command}(?![\w-])")
    assert any(usage.search(page.read_text("utf-8")) for page in PAGES)


@each_command
def test_each_option_is_on_a_page_that_shows_its_command(command, capsys):
    assert run_command(f"eigenfaces {command} --help") == 0
    option = re.compile(r"(?<![\w-])--?[a-z][\w-]*")
    usage = capsys.readouterr().out.partition("\n\n")[0]
    texts = [page.read_text("utf-8") for page in PAGES]
    documented = option.findall("".join(text for text in texts if f"eigenfaces {command}" in text))
    assert set(option.findall(usage)) - {"-h", *documented} == set()


def test_the_manual_lists_the_commands_in_the_order_of_the_help():
    page = (ROOT / "docs/commands.md").read_text("utf-8")
    assert re.findall(r"^\|[^|]*\| \[`([\w-]+)`\]", page, re.MULTILINE) == list(COMMANDS)


@pytest.mark.parametrize(
    "block",
    [
        "```python\nassert False\n```",
        "- item\n\n  ```python\n  assert False\n  ```",
        "```sh\neigenfaces math eig missing.txt\n```",
        "```sh\neigenfaces math \\\n  --no-such-option\n```",
        "```sh\neigenfaces math eig missing.txt | cat\n```",
    ],
)
def test_a_broken_example_is_caught(block, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(AssertionError):
        run_page(block, "page", None)
    run_page(re.sub(r"( *```\w)", r"<!-- not run -->\n\1", block), "page", None)


def test_a_broken_link_is_caught(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A `b`, c\n[1](#a-b-c) [2](page.md#d) ![3](gone.png) [4](https://example.org)"
    )
    assert list(broken_links(page)) == ["page.md#d", "gone.png"]
