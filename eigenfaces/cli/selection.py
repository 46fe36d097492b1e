"""The arguments by which a command is given some of a model's people, or some of its photos."""

import argparse


def add_selection_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="the model to change")
    parser.add_argument("names", nargs="*", metavar="NAME", help="a person, as `info` lists them")
    parser.add_argument(
        "--photo",
        nargs="+",
        action="extend",
        metavar="LABEL",
        help="a photo, as `photos` lists them",
    )
    parser.set_defaults(wrong_usage=parser.error)


def check_selection(options: argparse.Namespace) -> None:
    if not options.names and not options.photo:
        options.wrong_usage("give a NAME, or --photo LABEL")
    if len(options.names) > 1 and options.photo:
        options.wrong_usage("with --photo, give at most one NAME: the person whose photo it is")
