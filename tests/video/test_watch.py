"""Visits in films of ORL's people. s1 to s4 are enrolled from photos that no film shows."""

import gc
import tracemalloc
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigenfaces
from eigenfaces.errors import InputError, UnreadableImageError
from eigenfaces.records import Face
from eigenfaces.video import observation
from eigenfaces.video.motion import Motion
from eigenfaces.video.tracking import Tracker
from eigenfaces.video.votes import Votes
from scripts.measure.films import film

SIZE, RATE = (400, 200), 10


def frames(seconds, *scenes):
    return [frame[..., ::-1] for frame in film(scenes, seconds, SIZE, RATE)]


def spans(visits):
    return [(visit.name, visit.start, visit.end) for visit in visits]


def watch(model, pictures, **options):
    return list(model.watch(pictures, fps=RATE, **options))


def test_visits_are_exact_to_the_frame(model, scene):
    pictures = frames(3, scene(2, 0.5, 2, x=0.25), scene(25, 1.3, 3, x=0.75))
    known, stranger = watch(model, pictures)
    assert spans([known, stranger]) == [("s2", 0.5, 1.9), (None, 1.3, 2.9)]
    assert (known.frames, stranger.frames) == (15, 17)
    assert 0 < known.distance < stranger.distance


def test_someone_in_anothers_place_is_a_new_visit(model, scene):
    people = [2, 3, 30, 25, 4]
    pictures = frames(5, *(scene(person, turn, turn + 1) for turn, person in enumerate(people)))
    names = ["s2", "s3", None, None, "s4"]
    assert spans(watch(model, pictures)) == [(n, at, at + 0.9) for at, n in enumerate(names)]


@pytest.mark.parametrize(("person", "name"), [(2, "s2"), (25, None)])
def test_a_short_absence_is_part_of_a_visit_and_a_long_one_ends_it(model, scene, person, name):
    visits = [scene(person, 0, 1), scene(person, 2, 3, x=0.3), scene(person, 5, 6)]
    assert spans(watch(model, frames(6, *visits))) == [(name, 0, 2.9), (name, 5, 5.9)]


def test_people_who_cross_keep_their_ids(model, scene):
    left, right = scene(2, 0, 3, x=0.2, speed=0.2), scene(25, 0, 3, x=0.8, speed=-0.2)
    tracker = Tracker(model.state)
    views = [tracker.see(frame, at / RATE) for at, frame in enumerate(frames(3, left, right))]
    first, last = (sorted(view, key=lambda face: face.box) for view in (views[2], views[-1]))
    assert [face.name for face in first] == ["s2", None]
    assert [(face.id, face.name) for face in last] == [(f.id, f.name) for f in reversed(first)]


def test_a_moment_of_looking_different_is_no_visit_of_its_own(model, scene, monkeypatch):
    monkeypatch.setattr("eigenfaces.video.track.SAME_PERSON", 12)  # so any other photo does
    usual, other = (partial(scene, 25, photos=[photo]) for photo in (6, 7))
    pictures = frames(3, usual(0, 1), other(1, 1.4), usual(1.4, 3))
    ids = set()
    [visit] = watch(model, pictures, on_frame=lambda _, faces: ids.update(f.id for f in faces))
    assert (len(ids), visit.start, visit.end, visit.frames) == (2, 0, 2.9, 30)


def test_a_brief_stranger_is_not_taken_for_such_a_moment(model, scene):
    pictures = frames(3, scene(2, 0, 2), scene(25, 2, 2.4))
    assert spans(watch(model, pictures)) == [("s2", 0, 1.9), (None, 2, 2.3)]


def test_a_slow_change_of_person_is_a_new_visit(model, scene):
    first, second = (frames(4, scene(person, 0, 4, photos=[6])) for person in (2, 25))
    shares = np.clip(np.arange(40) / 10 - 1.5, 0, 1)
    pictures = [(1 - t) * a + t * b for t, a, b in zip(shares, first, second, strict=True)]
    known, stranger = watch(model, [picture.astype(np.uint8) for picture in pictures])
    assert (known.name, stranger.name) == ("s2", None)
    assert 1.5 <= known.end < stranger.start <= 2.6


def test_a_small_face_is_followed_back_to_its_first_frame(model, scene):
    small = scene(2, 0.3, 2, photos=[6], height=0.07)
    pictures = [frame[..., 0] for frame in film([small], 2, (720, 720), RATE)]
    assert [(visit.start, visit.end) for visit in watch(model, pictures)] == [(0.3, 1.9)]


def test_an_empty_room_has_no_visit_and_a_flash_of_a_face_is_none(model, scene):
    assert watch(model, frames(2)) == []
    flash = frames(0.1, scene(2, 0, 1)) + frames(1)
    assert list(model.watch(flash)) == []


def test_a_dim_film_gives_the_same_visit(model, scene):
    dim = [frame // 8 for frame in frames(2, scene(2, 0.5, 2))]
    assert spans(watch(model, dim)) == [("s2", 0.5, 1.9)]


def test_a_visit_comes_as_it_ends_from_a_stream_that_reuses_its_buffer(model, scene):
    pictures, buffer = iter(frames(5, scene(2, 0.1, 1))), np.empty((*SIZE[::-1], 3), np.uint8)

    def stream():
        for picture in pictures:
            buffer[:] = picture
            yield buffer

    assert spans([next(model.watch(stream(), fps=RATE))]) == [("s2", 0.1, 0.9)]
    assert len(list(pictures)) > 20


@pytest.mark.parametrize("error", [KeyboardInterrupt, UnreadableImageError])
def test_the_visit_under_way_survives_an_interruption(model, scene, error):
    def stream():
        yield from frames(1, scene(2, 0, 2))
        if error is KeyboardInterrupt:
            raise error
        yield b"no picture"

    visits = model.watch(stream(), fps=RATE)
    assert spans([next(visits)]) == [("s2", 0, 0.9)]
    with pytest.raises(error):
        next(visits)


def test_times_may_be_uneven_but_not_go_back(model, scene):
    pictures = frames(0.3, scene(2, 0, 1))
    assert spans(model.watch(zip([1, 1.04, 3], pictures, strict=True))) == [("s2", 1, 3)]
    with pytest.raises(InputError, match="must not go back"):
        list(model.watch(zip([1, 2, 0], pictures, strict=True)))


def test_a_gap_ends_a_visit(model, scene):
    times = [0, 0.1, 0.2, 3600, 3600.1, 3600.2]
    visits = model.watch(zip(times, frames(0.6, scene(2, 0, 1)), strict=True))
    assert spans(visits) == [("s2", 0, 0.2), ("s2", 3600, 3600.2)]


@pytest.mark.parametrize("at", range(4))
@pytest.mark.parametrize("height", [0.08, 0.5])
def test_at_one_frame_a_second_any_one_frame_is_a_visit(model, scene, at, height):
    pictures = list(film([scene(2, at, at + 1, height=height)], 4, (720, 720), 1))
    for visits in model.watch(pictures, fps=1), model.watch(enumerate(pictures)):
        assert [(visit.start, visit.end) for visit in visits] == [(at, at)]


def test_a_face_is_found_after_the_camera_is_laid_on_its_side(model, scene):
    pictures = frames(1, scene(2, 0, 1)) + [np.rot90(each) for each in frames(2, scene(3, 0, 2))]
    assert spans(watch(model, pictures)) == [("s2", 0, 0.9), ("s3", 1, 2.9)]


def test_people_who_have_just_left_cost_no_further_embedding(model, scene, monkeypatch):
    counts, embedded = [], observation.embedded
    monkeypatch.setattr(
        observation, "embedded", lambda faces, *rest: counts.extend(faces) or embedded(faces, *rest)
    )
    watch(model, frames(2, *(scene(11 + turn, turn / 5, (turn + 1) / 5) for turn in range(10))))
    assert 10 <= len(counts) <= 25  # of 20 frames


def test_a_chosen_threshold_is_used(model, scene):
    [visit] = watch(model, frames(0.5, scene(2, 0, 1)), threshold=0)
    assert visit.name is None


def test_a_changed_model_keeps_the_ids(model, scene):
    pictures, tracker = frames(0.6, scene(2, 0, 1)), Tracker(eigenfaces.Model.empty().state)
    *_, [before] = [tracker.see(frame, at / RATE) for at, frame in enumerate(pictures[:5])]
    tracker.use(model.state)
    [after] = tracker.see(pictures[5], 0.5)
    assert (before.name, before.face.distance) == (None, None)
    assert (after.id, after.name, after.frames) == (before.id, "s2", 6)


@pytest.mark.parametrize("method", ["classic", "fisher"])
def test_the_other_methods_watch_too(orl, scene, method):
    model = eigenfaces.train(*orl(range(1, 9)), method=method, detect=True)
    pictures = frames(2, scene(5, 0, 1, photos=[1]), scene(3, 1, 2, photos=[1]))
    assert spans(watch(model, pictures)) == [("s5", 0, 0.9), ("s3", 1, 1.9)]


def test_to_a_model_of_whole_images_the_frame_is_the_face(orl):
    model = eigenfaces.train(*orl(range(1, 9)), method="classic")
    first, second = orl([2, 3], [1])[0]
    pictures = [first] * 5 + [np.zeros((112, 92), np.uint8)] * 5 + [second] * 5
    assert spans(watch(model, pictures)) == [("s2", 0, 0.4), ("s3", 1, 1.4)]


def test_memory_does_not_grow_with_a_visit(model, scene):
    pictures, tracker, used = frames(2, scene(2, 0, 2, photos=[6])), Tracker(model.state), []
    tracemalloc.start()
    for at in range(150):
        tracker.see(pictures[at % len(pictures)], at / 2)
        if at in (50, 149):
            gc.collect()
            used.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert used[1] - used[0] < 50_000  # less than a frame, or a vector a frame


@given(st.lists(st.sampled_from(["ada", "ada", "bo", None]), min_size=1))
def test_a_name_needs_most_frames_and_is_never_shown_without_them(names):
    votes = Votes()
    for count, name in enumerate(names, 1):
        votes.add(Face("", "match" if name else "unknown", name, distance=count))
        most = [each for each in ("ada", "bo") if names[:count].count(each) > count / 2]
        assert votes.name == next(iter(most), None)
        assert votes.steady_face().name in (votes.name, None)
    assert votes.distance == (len(names) + 1) / 2


def test_a_name_does_not_flicker_when_its_frames_do():
    votes, shown = Votes(), []
    for name in [None] * 3 + ["ada"] * 3 + ["ada", None] * 20:
        votes.add(Face("", "match" if name else "unknown", name))
        shown.append(votes.steady_face().name)
    assert set(shown) == {None}


def test_only_what_has_changed_is_searched_however_slowly_it_changed():
    motion, pixels = Motion(), np.tile(np.arange(200, dtype=np.uint8), (160, 1))
    assert motion.regions(pixels) == [(0, 0, 200, 160)]
    regions = []
    for _ in range(10):
        pixels[80:96, 80:96] += 1
        regions += motion.regions(pixels)
    assert regions == [(56, 56, 64, 64)]


def test_a_face_that_barely_passes_as_a_photo_gets_no_name(model, scene, monkeypatch):
    monkeypatch.setattr("eigenfaces.video.observation.STRICTER", 0.8)  # more than frames differ
    pictures = frames(0.1, scene(2, 0, 1)) * 5
    [visit] = watch(model, pictures)
    barely = eigenfaces.Model(replace(model.state, threshold=1.1 * visit.distance))
    assert (visit.name, watch(barely, pictures)[0].name) == ("s2", None)
    assert watch(barely, pictures, threshold=barely.state.threshold)[0].name == "s2"
