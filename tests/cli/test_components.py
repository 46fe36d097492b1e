import argparse

import pytest

from eigenfaces.cli.components import add_component_options, component_choice


def choose(arguments):
    parser = argparse.ArgumentParser()
    add_component_options(parser)
    return component_choice(parser.parse_args(arguments.split()))


def test_each_option_sets_its_own_keyword():
    unset = {"components": None, "variance": None, "min_eigenvalue": None}
    assert choose("") == unset
    assert choose("--components 3") == unset | {"components": 3}
    assert choose("--variance 1") == unset | {"variance": 1.0}
    assert choose("--min-eigenvalue 1e-3") == unset | {"min_eigenvalue": 0.001}


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--components 0", "1 or more"),
        ("--components 0.9", "whole number"),
        ("--variance 0", "(0, 1]"),
        ("--variance 95", "0.95"),
        ("--variance nan", "(0, 1]"),
        ("--min-eigenvalue -1", "0 or more"),
        ("--min-eigenvalue inf", "0 or more"),
        ("--components 2 --variance 0.9", "not allowed"),
    ],
)
def test_bad_choices_are_wrong_usage(arguments, complaint, capsys):
    with pytest.raises(SystemExit) as stop:
        choose(arguments)
    assert stop.value.code == 2
    assert complaint in capsys.readouterr().err
