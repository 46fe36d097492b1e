"""The options of every command that trains."""

import argparse
import re
from typing import Any

from eigenfaces.cli.components import add_component_options, bounded, component_choice
from eigenfaces.methods import METHODS
from eigenfaces.settings import Settings
from eigenfaces.sources.naming import NAMES_FROM

SOURCE_HELP = "a folder with a subfolder per person, a folder of named files, or a path;label list"

rate = bounded(float, lambda share: 0 < share < 1, "a rate between 0 and 1, such as 0.01")


def size(text: str) -> tuple[int, int]:
    """An argparse ``type`` for "92x112"."""
    if not (found := re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)):
        raise argparse.ArgumentTypeError(f"expected WIDTHxHEIGHT, such as 92x112, not {text!r}")
    width, height = int(found[1]), int(found[2])
    try:
        Settings(size=(width, height))
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error
    return width, height


def add_training_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that `training_settings` reads."""
    parser.add_argument(
        "--method",
        choices=METHODS,
        default=Settings.method,
        help="robust suits real photos (the default); classic is eigenfaces on pixels; "
        "fisher adds LDA to classic",
    )
    add_size_option(parser)
    parser.add_argument(
        "--detect",
        action=argparse.BooleanOptionalAction,
        help="find and align the face, or take the whole image (default: robust alone detects)",
    )
    add_false_accept_option(parser)
    add_component_options(parser)


def add_size_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--size", type=size, metavar="WxH", help="bring every face to this size in pixels"
    )


def add_false_accept_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--false-accept",
        type=rate,
        default=Settings.false_accept,
        metavar="RATE",
        help="the share of strangers' photos that may get a name (default: %(default)s)",
    )


def add_replace_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--replace",
        action="store_true",
        help="replace MODEL even if that undoes what was added, removed, renamed or confirmed",
    )


def training_settings(options: argparse.Namespace) -> dict[str, Any]:
    """The options as keyword arguments for `Settings` and for `eigenfaces.train`."""
    names = ("method", "size", "detect", "false_accept")
    return {name: getattr(options, name) for name in names} | component_choice(options)


def add_naming_options(parser: argparse.ArgumentParser) -> None:
    """Add --name and --names-from, which settle who is in each photo of a SOURCE."""
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--name", help="every photo shows this one person")
    choice.add_argument(
        "--names-from",
        choices=NAMES_FROM,
        default="auto",
        metavar="RULE",
        help="where a photo's person is written: folder (the one that holds it), top-folder, "
        "path (all its folders), file (its name without numbers), first-word, "
        "stem (its whole name), tags (the faces named in a photo manager), or auto (the default)",
    )
