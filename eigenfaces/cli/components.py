"""The options that choose k, the number of components, for every command that runs PCA."""

import argparse
import math
from collections.abc import Callable
from typing import Any


def bounded[Number: (int, float)](
    convert: Callable[[str], Number], accept: Callable[[Number], bool], expected: str
) -> Callable[[str], Number]:
    """An argparse ``type`` whose complaint gives the value and what was ``expected``."""

    def parse(text: str) -> Number:
        try:
            if accept(value := convert(text)):
                return value
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"expected {expected}, not {text!r}")

    return parse


positive_integer = bounded(int, lambda count: count >= 1, "a whole number of 1 or more")
fraction = bounded(float, lambda share: 0 < share <= 1, "a fraction in (0, 1], such as 0.95")
positive_number = bounded(float, lambda value: 0 < value < math.inf, "a number above 0")
non_negative = bounded(float, lambda value: 0 <= value < math.inf, "a number of 0 or more")


def add_component_options(parser: argparse.ArgumentParser) -> None:
    """Add --components, --variance and --min-eigenvalue, of which at most one may be given."""
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--components", type=positive_integer, metavar="K", help="keep K components"
    )
    choice.add_argument(
        "--variance",
        type=fraction,
        metavar="FRACTION",
        help="keep the fewest components that explain this share of the variance, such as 0.95",
    )
    choice.add_argument(
        "--min-eigenvalue",
        type=non_negative,
        metavar="L",
        help="keep the components whose variance is at least L",
    )


def component_choice(options: argparse.Namespace) -> dict[str, Any]:
    """The options as keyword arguments for ``principal_components``."""
    return {name: getattr(options, name) for name in ("components", "variance", "min_eigenvalue")}
