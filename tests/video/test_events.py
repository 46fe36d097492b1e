"""When an arrival is reported, and under which name."""

from dataclasses import replace
from itertools import chain, repeat

import pytest

from eigenfaces import Tracker
from eigenfaces.video.observation import Observer
from scripts.measure.films import film

RATE = 10


def reported(model, scenes, seconds):
    """Each event's kind and name, and the time of the frame at which it came."""
    tracker, events = Tracker(model.state), []
    for number, frame in enumerate(film(scenes, seconds, (320, 200), RATE)):
        tracker.see(frame, number / RATE)
        events += [(event.kind, event.name, number / RATE) for event in tracker.events()]
    return events


def near(seconds):
    return pytest.approx(seconds, abs=0.15)


def test_a_name_comes_at_once_and_a_stranger_when_it_is_clear(model, scene):
    assert reported(model, [scene(2, 1, 4), scene(25, 6, 9)], 11) == [
        ("arrive", "s2", near(1.5)),
        ("leave", "s2", near(5.5)),
        ("arrive", None, near(8.1)),
        ("leave", None, near(10.5)),
    ]


def test_a_brief_visit_arrives_as_it_ends(model, scene):
    events = reported(model, [scene(25, 0, 1)], 3)
    assert events == [("arrive", None, near(2.5)), ("leave", None, near(2.5))]


@pytest.mark.parametrize(
    ("votes", "expected"),
    [
        (["s1"] * 2, [(None, 2)]),  # a false match at first
        ([None] * 5 + ["s1", None, None] * 18, [(None, 5)]),  # and one in three throughout
        ([None] * 22 + ["s1"] * 38, [(None, 2), ("s1", 5.4)]),  # recognised only when near
    ],
)
def test_a_name_needs_most_of_the_frames_so_far(model, scene, monkeypatch, votes, expected):
    names, observe = chain(votes, repeat(None)), Observer.observe

    def scripted(*arguments):
        return [
            each._replace(face=replace(each.face, name=next(names)), template=None)
            for each in observe(*arguments)
        ]

    monkeypatch.setattr(Observer, "observe", scripted)
    events = reported(model, [scene(25, 0, 6, photos=[6])], 6)
    assert events == [("arrive", name, near(seconds)) for name, seconds in expected]
