"""The ``eigenfaces`` command. Each subcommand is a module with ``configure`` and ``run``."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from eigenfaces.errors import EigenfacesError

COMMANDS = {
    "math": "eigenvalues, SVD, pseudo-inverse and PCA of your own matrices",
}


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="eigenfaces")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        # Only the command that was asked for is imported: start-up is most of a small job.
        if name in arguments[:1]:
            module = import_module(f"eigenfaces.cli.{name.replace('-', '_')}")
            command.description = module.__doc__
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(arguments)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    options = _parse(sys.argv[1:] if arguments is None else arguments)
    try:
        return options.run(options)
    except EigenfacesError as error:
        print(f"eigenfaces: {error}", file=sys.stderr)
        return 1
