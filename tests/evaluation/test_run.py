import json
import shutil

import numpy as np
import pytest
from PIL import Image

import eigenfaces
from eigenfaces import InputError, evaluate
from eigenfaces.evaluation import trials
from eigenfaces.methods.method import Method
from eigenfaces.sources.listing import find_photos
from eigenfaces.training import intake

TEAM = ["ada", "bo", "cy", "di", "ed", "flo", "gus"]


def spy_on(monkeypatch, name, owner=trials):
    """The arguments and the result of each call that the trials make to one function."""
    calls, real = [], getattr(owner, name)

    def spy(*arguments, **keywords):
        calls.append((arguments, result := real(*arguments, **keywords)))
        return result

    monkeypatch.setattr(owner, name, spy)
    return calls


def assert_as_train_and_identify(train, test, strangers, **settings):
    model = eigenfaces.train(train, **settings)

    def answers(source):
        photos = find_photos(source).photos
        faces = model.identify_many([photo.path for photo in photos], top=5)
        return [(photo.name, found[0]) for photo, found in zip(photos, faces, strict=True)]

    known = answers(test)
    result = evaluate(train, test=test, strangers=strangers, **settings)
    assert result.threshold == model.threshold
    assert result.rank1 == np.mean([face.candidates[0].name == name for name, face in known])
    assert result.rank5 == np.mean([name in [c.name for c in f.candidates] for name, f in known])
    assert result.known_accepted == np.mean([face.name == name for name, face in known])
    assert result.misnamed == np.mean([face.name not in (name, None) for name, face in known])
    assert result.false_accept == np.mean([f.verdict == "match" for _, f in answers(strangers)])
    wrong = {face.image: face for name, face in known if face.name != name}
    mistakes = [each for each in result.mistakes if each.kind != "stranger_named"]
    assert sorted(each.image for each in mistakes) == sorted(wrong)
    for each in mistakes:
        face = wrong[each.image]
        assert each.example == face.candidates[0].example
        assert (each.distance, each.threshold) == pytest.approx(
            (face.distance, face.threshold), rel=1e-3
        )
    return result


@pytest.mark.parametrize("method", ["robust", "classic", "fisher"])
def test_a_given_split_scores_as_train_and_identify_do(people, method):
    train = people("train", TEAM, 3, variation=45)
    shutil.copy(train / "ada/0.png", train / "ada/again.png")
    shutil.copy(train / "ada/1.png", train / "bo/misfiled.png")
    Image.new("L", (32, 40), 90).save(train / "cy/blank.png")
    (train / "di/broken.png").write_bytes(b"")
    test, strangers = people("test", TEAM, variation=60), people("others", ["x", "y", "z"])
    result = assert_as_train_and_identify(train, test, strangers, method=method, detect=False)
    assert 0 < result.rank1 < 1
    assert (result.photos, len(result.skipped)) == (22, 3)


def test_a_protocol_scores_as_train_and_identify_do(protocol_list):
    lists = [protocol_list("orl-open", name) for name in ("train", "test", "strangers")]
    assert_as_train_and_identify(*lists)


def test_labels_that_mean_nothing_score_as_chance(people):
    paths = sorted(people("faces", ["ada"], 100, variation=40).glob("*/*"))
    result = evaluate(paths, np.arange(100) % 10, method="classic")
    assert result.rates["rank1"].low < 0.1 < result.rates["rank1"].high


def test_each_fold_is_the_model_that_its_training_photos_alone_give(people, monkeypatch):
    people("faces", ["ada", "bo"], 3)
    faces = people("faces", ["cy", "di"], 3, size=(48, 48))
    learned = spy_on(monkeypatch, "learn")
    evaluate(faces, method="classic")
    assert len({state.settings.size for _, state in learned}) == 2
    for _, state in learned:
        paths = [faces / example for example in state.gallery.examples]
        alone = eigenfaces.train(paths, state.gallery.names, method="classic")
        assert len(paths) < 12
        assert (alone.settings.size, alone.threshold) == (state.settings.size, state.threshold)
        assert np.array_equal(alone.state.matcher.space.components, state.matcher.space.components)


def test_test_photos_do_not_set_the_size(people, monkeypatch):
    learned = spy_on(monkeypatch, "learn")
    test = people("test", TEAM, 9, size=(64, 64))
    evaluate(people("train", TEAM, 2), test=test, method="classic")
    assert [state.settings.size for _, state in learned] == [(32, 40)]


def test_crops_and_features_are_computed_once(people, monkeypatch):
    cuts, features = spy_on(monkeypatch, "cut", intake), spy_on(monkeypatch, "all_vectors", Method)
    assert evaluate(people("faces", TEAM[:3]), detect=False).folds == 8
    assert sum(len(found) for _, found in cuts) == 12
    assert [len(vectors) for _, vectors in features] == [12]


def test_copies_change_nothing_in_cross_validation(people):
    faces = people("faces", TEAM, variation=45, size=(80, 100))
    plain = evaluate(faces, method="classic")
    for name in TEAM:
        shutil.copy(faces / name / "0.png", faces / name / "copy.png")
        with Image.open(faces / name / "1.png") as picture:
            picture.resize((120, 150)).save(faces / name / "large.jpg")
    shutil.copy(faces / "ada/2.png", faces / "bo/misfiled.png")
    result = evaluate(faces, method="classic")
    assert (result.rates, result.mistakes) == (plain.rates, plain.mistakes)
    assert len(result.skipped) == 15
    assert "the same photo as ada/2.png, under another name" in dict(result.skipped).values()


def test_training_photos_are_not_tested_under_any_name(people):
    train, test, others = people("train", TEAM), people("test", TEAM, 1), people("others", ["x"])
    shutil.copy(train / "ada/0.png", test / "ada/copy.png")
    shutil.copy(train / "bo/0.png", others / "x/copy.png")
    result = evaluate(train, test=test, strangers=others, method="classic")
    assert (result.rates["rank1"].photos, result.rates["false_accept"].photos) == (7, 4)
    assert len(result.skipped) == 2
    with pytest.raises(InputError, match=r"no photo of --test.*the same photo as"):
        evaluate(train, test=train, method="classic")


def test_roles_follow_who_is_enrolled(people):
    train, test = people("train", ["ada", "bo"]), people("test", ["ada", "new"], 3)
    result = evaluate(train, test=test, strangers=people("others", ["bo", "x"]), method="classic")
    assert (result.rates["rank1"].photos, result.rates["false_accept"].photos) == (3, 7)
    assert "counted as strangers: new." in result.notes[0]
    assert "enrolled, so not tested there: bo." in result.notes[1]
    with pytest.raises(InputError, match=r"nobody in --test \(Eda\) is in SOURCE \(ada, bo\)"):
        evaluate(train, test=people("renamed", ["Eda"]))


def test_other_capitals_name_the_same_person(people):
    train, test, others = (
        people("train", ["ada", "bo"]),
        people("a", ["Ada"]),
        people("b", ["BO", "x"]),
    )
    result = evaluate(train, test=test, strangers=others, method="classic")
    assert (result.rates["rank1"].photos, result.rates["false_accept"].photos) == (4, 4)


def test_one_person_under_two_names_is_pointed_out(people):
    others = people("others", ["ada"], 6, variation=5)
    (others / "ada").rename(others / "twin")
    result = evaluate(people("faces", TEAM), strangers=others, method="classic")
    named = [(m.person, m.nearest) for m in result.mistakes if m.kind == "stranger_named"]
    assert set(named) == {("twin", "ada")}
    assert "looks like twin" in result.notes[0]


def test_a_person_who_could_not_be_enrolled_is_missed(people):
    train = people("train", ["ada", "bo"])
    (train / "cy").mkdir()
    Image.new("L", (32, 40), 90).save(train / "cy/blank.png")
    result = evaluate(train, test=people("test", ["ada", "cy"]), method="classic")
    assert (result.rank1, result.rank5) == (0.5, 0.5)
    assert any("no usable training photo: 4" in note for note in result.notes)


def test_a_photo_without_a_face_counts_and_gets_no_name(orl_folder, tmp_path):
    for name in "s1", "s2":
        shutil.copytree(orl_folder / name, tmp_path / name, copy_function=shutil.copyfile)
        (tmp_path / name).chmod(0o700)
    Image.linear_gradient("L").save(tmp_path / "s1/wall.png")
    result = evaluate(tmp_path)
    assert result.rates["known_accepted"].photos == 21
    assert [m.kind for m in result.mistakes if m.image.endswith("wall.png")] == ["no_face"]


def test_strangers_need_no_labels(people, tmp_path):
    (tmp_path / "camera").mkdir()
    for number, path in enumerate(people("others", ["x", "y"]).glob("*/*")):
        path.rename(tmp_path / f"camera/IMG_{1000 + number}.png")
    result = evaluate(people("faces", TEAM), strangers=tmp_path / "camera", method="classic")
    assert result.rates["false_accept"].people == 8


def test_arrays_score_as_their_files_do(people):
    def arrays(folder):
        paths = sorted(folder.glob("*/*"))
        return np.stack([Image.open(path) for path in paths]), [p.parent.name for p in paths]

    train, test, others = people("a", TEAM), people("b", TEAM, variation=60), people("c", "xy", 1)
    images, labels = arrays(test)
    result = evaluate(
        *arrays(train),
        test=images,
        test_labels=labels,
        strangers=iter(arrays(others)[0]),
        method="classic",
    )
    assert result.rates == evaluate(train, test=test, strangers=others, method="classic").rates


@pytest.mark.parametrize(
    ("names", "photos", "method", "unmeasured", "note"),
    [
        (["ada"], 3, "robust", "false_accept", "nobody else"),
        (["ada", "bo"], 1, "robust", "rank1", "second photo"),
    ],
)
def test_a_tiny_set_gives_what_it_can_and_says_why(people, names, photos, method, unmeasured, note):
    result = evaluate(people("faces", names, photos), method=method, detect=False)
    record = json.loads(json.dumps(result.to_json(), allow_nan=False))
    assert [name for name in ("rank1", "false_accept") if record[name] is None] == [unmeasured]
    assert note in " ".join(result.notes)


def test_what_cannot_be_evaluated_is_refused_with_the_remedy(people):
    faces = people("faces", ["ada"], 1)
    shutil.copy(faces / "ada/0.png", faces / "ada/1.png")
    with pytest.raises(InputError, match=r"only distinct photo.*add more"):
        evaluate(faces)
    with pytest.raises(InputError, match="seed"):
        evaluate(faces, seed=-1)
    with pytest.raises(InputError, match="--no-detect"):
        evaluate([np.full((40, 40), grey, np.uint8) for grey in (50, 150)], name="ada")
