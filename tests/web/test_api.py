import base64
import io
import json
import struct
import threading
import unicodedata
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

import eigenfaces
from eigenfaces import model as model_module
from eigenfaces.cli import main
from eigenfaces.recognition.wording import explain
from eigenfaces.storage.archive import FORMAT_NAME


def identify(client, image, **options):
    return client.post("/api/identify", content=image, params=options).raise_for_status().json()


def enrol(client, name, photos):
    files = [("photo", photo) for photo in photos.items()]
    return client.post("/api/people", data={"name": name}, files=files)


def people(client):
    return client.get("/api/model").json()["people"]


def opened(url):
    return Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))


def floats(text):
    return np.frombuffer(base64.b64decode(text), "<f4")


def saved(image, format, **options):
    content = io.BytesIO()
    image.save(content, format, **options)
    return content.getvalue()


@pytest.mark.parametrize("person", ["bo", "a stranger"])
def test_identify_gives_the_records_of_the_command(client, team, picture, person, capsys):
    query = team.with_name("q.png")
    query.write_bytes(picture(person, 9))
    main(["identify", str(team), str(query), "--json", "--top", "2"])
    printed = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert identify(client, query.read_bytes(), top=2, label=str(query)) == printed
    assert printed[0]["name"] == ("bo" if person == "bo" else None)


def test_an_explanation_is_given_on_request(client, team, picture):
    [face] = eigenfaces.load(team).identify(picture("bo", 9))
    [record] = identify(client, picture("bo", 9), explain=1)
    assert (record["reason"], record["near_miss"]) == (explain(face), False)
    for share, is_near in (0.99, True), (0.5, False):
        [record] = identify(client, picture("bo", 9), explain=1, threshold=share * face.distance)
        assert (record["verdict"], record["near_miss"]) == ("unknown", is_near)


def test_a_threshold_can_be_chosen(client, picture):
    [face] = identify(client, picture("bo", 9), threshold=0.5)
    assert (face["verdict"], face["threshold"]) == ("unknown", 0.5)


@pytest.mark.parametrize(
    "option",
    [{"top": "x"}, {"top": 0}, {"threshold": "nan"}, {"min_face": 1.5}, {"min_face": 10**400}],
    ids=lambda option: str(option)[:20],
)
def test_a_bad_option_is_named(client, picture, option):
    response = client.post("/api/identify", content=picture("bo"), params=option)
    assert response.status_code == 400
    assert response.json()["error"].startswith(f"{next(iter(option))} must be")


def test_a_bad_upload_is_an_unreadable_record_with_its_cause(client, picture):
    giant = bytearray(picture("bo"))
    giant[16:24] = struct.pack(">II", 40_000, 40_000)
    giant[29:33] = struct.pack(">I", zlib.crc32(giant[12:29]))
    causes = {
        b"": "empty",
        b"shopping list": "not an image",
        picture("bo", format="jpeg")[:-300]: "cut short",
        bytes(giant): "limit of 250 megapixels",
    }
    for upload, cause in causes.items():
        [face] = identify(client, upload)
        assert face["verdict"] == "unreadable"
        assert cause in face["error"]
        refusal = client.post("/api/preview", content=upload)
        assert (refusal.status_code, refusal.json()) == (400, {"error": face["error"]})


def test_a_form_sent_to_identify_is_told_what_to_send(client, picture):
    response = client.post("/api/identify", files={"image": picture("bo")})
    assert response.status_code == 415
    assert "--data-binary" in response.json()["error"]


def test_a_path_in_a_request_is_never_read(client, picture, tmp_path):
    path = tmp_path / "bo.png"
    path.write_bytes(picture("bo"))
    assert identify(client, str(path).encode(), label=str(path))[0]["verdict"] == "unreadable"
    assert client.get("/api/photo", params={"name": "bo", "example": str(path)}).status_code == 404
    assert client.post("/api/people", data={"name": "dee", "photo": str(path)}).status_code == 400
    assert enrol(client, "dee", {str(path): b""}).status_code == 400
    assert client.get("/%2e%2e/app.py").status_code == 404


@pytest.mark.parametrize("format", ["ppm", "tiff", "webp", "gif", "heif"])
def test_formats_are_read_by_content_and_can_be_shown(client, picture, format):
    if format == "heif":
        import pillow_heif

        content = io.BytesIO()
        pillow_heif.from_pillow(Image.open(io.BytesIO(picture("bo")))).save(content, quality=95)
        image = content.getvalue()
    else:
        image = picture("bo", format=format)
    assert identify(client, image, label="photo.jpg")[0]["name"] == "bo"
    assert opened(client.post("/api/preview", content=image).json()["picture"]).size == (40, 48)


def test_the_preview_is_upright_and_reduced_but_states_the_full_size(client):
    sideways = Image.new("RGB", (3000, 1500))
    sideways.paste("red", (0, 0, 1500, 1500))
    exif = Image.Exif()
    exif[274] = 6
    answer = client.post("/api/preview", content=saved(sideways, "jpeg", exif=exif)).json()
    preview = opened(answer["picture"])
    assert (answer["size"], preview.size) == ([1500, 3000], (640, 1280))
    assert preview.getpixel((320, 100))[0] > 200 > preview.getpixel((320, 1200))[0]


def test_a_candidate_leads_to_its_photo(client, picture):
    nearest = identify(client, picture("cy", 2))[0]["candidates"][0]
    response = client.get("/api/photo", params={key: nearest[key] for key in ("name", "example")})
    assert Image.open(io.BytesIO(response.content)).tobytes() == (
        Image.open(io.BytesIO(picture("cy", 2))).tobytes()
    )
    assert nearest["example"] in client.get("/api/people").json()[2]["examples"]


def test_enrolment_is_saved_and_skipped_files_are_named(client, team, picture):
    photos = {f"{number}.png": picture("dee", number) for number in range(3)}
    photos |= {"nötes.txt": b"hello", "copy.png": picture("dee", 0)}
    answer = enrol(client, " dee ", photos).json()
    assert (answer["name"], answer["learned"]) == ("dee", 3)
    reasons = {each["file"]: each["reason"] for each in answer["skipped"]}
    assert reasons.keys() == {"nötes.txt", "copy.png"}
    assert reasons["copy.png"].startswith("the same photo")
    assert identify(client, picture("dee", 9))[0]["name"] == "dee"
    assert eigenfaces.load(team).people == ("ada", "bo", "cy", "dee")


def test_each_photo_of_several_people_has_its_outcome(client, picture):
    def learn(photos, **parameters):
        form = {"name": list(photos), "face": ["1"] * len(photos)}
        files = [("photo", ("a.png", photo)) for photo in photos.values()]
        return client.post("/api/photos", params=parameters, data=form, files=files).json()

    assert learn({"dee": picture("dee"), "eve": b"", "fay": picture("bo", 9)})["photos"] == [
        {"name": "dee"},
        {"name": "eve", "skipped": "the file is empty"},
        {"name": "fay", "resembles": "bo"},
    ]
    assert learn({"BO": picture("bo", 9), "cy": picture("ada", 9)}, move=1)["photos"] == [
        {"name": "bo", "moved_from": "fay"},
        {"name": "cy", "resembles": "ada"},  # another photo of ada takes none from her
    ]
    assert people(client) == {"ada": 4, "bo": 5, "cy": 5, "dee": 1}
    assert learn({"eve": b""}) == {"photos": [{"name": "eve", "skipped": "the file is empty"}]}


def test_an_enrolment_that_fails_leaves_the_file_alone(client, team, picture):
    before = team.read_bytes()
    assert enrol(client, "dee", {"a.jpg": b""}).json() == {"error": "a.jpg: the file is empty"}
    assert "name cannot be empty" in enrol(client, " ", {"a.png": picture("dee")}).json()["error"]
    assert team.read_bytes() == before


def test_a_change_refuses_what_it_would_ignore(client, team, picture):
    before, photo = team.read_bytes(), {"photo": picture("dee")}
    for cause, response in [
        ("`example` is unknown", client.delete("/api/people?name=ada&example=ada/image 1")),
        ("`name` is given twice", client.delete("/api/people?name=ada&name=bo")),
        ("no body", client.request("DELETE", "/api/people?name=ada", data={"example": "x"})),
        ("`dry` is unknown", client.post("/api/people?dry=1", data={"name": "d"}, files=photo)),
        ("`box` is unknown", client.post("/api/people", data={"name": "d", "box": 1}, files=photo)),
        ("given twice", client.post("/api/people", data={"name": ["d", "e"]}, files=photo)),
        ("files `photo`", client.post("/api/people", data={"name": "d", "photo": 1}, files=photo)),
    ]:
        assert response.status_code == 400
        assert cause in response.json()["error"]
    assert team.read_bytes() == before


def test_a_full_disk_leaves_the_old_model_in_use(client, picture, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    assert "no space left" in enrol(client, "dee", {"a.png": picture("dee")}).json()["error"]
    assert list(people(client)) == ["ada", "bo", "cy"]


@pytest.mark.parametrize("name", ["<b>x</b>", "a/b?c&d=#e+%20", "Zoë 李"])
def test_any_name_can_be_enrolled_and_removed(client, picture, name):
    enrol(client, unicodedata.normalize("NFD", name), {"a.png": picture(name)})
    assert people(client)[name] == 1
    assert client.delete("/api/people", params={"name": name}).json()["removed"] == 1
    assert client.delete("/api/people", params={"name": name}).status_code == 404
    assert list(people(client)) == ["ada", "bo", "cy"]


def test_photos_are_removed_and_moved_and_people_renamed_and_merged(client, picture):
    def post(route, **parameters):
        return client.post(f"/api/{route}", params=parameters)

    assert enrol(client, "BO", {"x.png": picture("bo", 7)}).json()["name"] == "bo"
    photo = {"name": "bo", "example": "bo/x.png"}
    assert client.delete("/api/photo", params=photo | {"name": "ada"}).status_code == 404
    assert client.delete("/api/photo", params=photo).json() == {"name": "bo", "removed": 1}
    assert post("move", name="ada", example="ada/image 1", to="dee").json() == {"name": "dee"}
    assert post("rename", name="cy", to="Cy").json() == {"name": "Cy"}
    assert post("rename", name="dee", to="Ada").status_code == 409
    assert post("merge", name="dee", to="nobody").status_code == 404
    assert people(client) == {"Cy": 4, "ada": 3, "bo": 4, "dee": 1}
    assert post("merge", name="dee", to="Ada").json() == {"name": "ada"}
    assert people(client) == {"Cy": 4, "ada": 4, "bo": 4}


def test_each_photo_may_name_its_face(serve, household, scene, orl):
    client = serve(household)
    photo = ("photo", saved(scene(("s7/1.pgm", 10, 150, 1.5), ("s9/1.pgm", 220, 80, 3)), "png"))
    for wrong in ["x"], ["0"], ["3"], ["1", "2"]:
        refusal = client.post("/api/people", data={"name": "n", "face": wrong}, files=[photo])
        assert refusal.status_code == 400
        assert "face" in refusal.json()["error"]
    client.post("/api/people", data={"name": "n", "face": "2"}, files=[photo]).raise_for_status()
    assert identify(client, (orl / "s7/1.pgm").read_bytes())[0]["name"] == "n"


def test_each_camera_has_its_own_visits(serve, household, scene):
    client = serve(household)

    def see(camera, *faces):
        for _ in range(3):
            frame = saved(scene(*faces), "ppm")
            answer = client.post("/api/track", params={"camera": camera}, content=frame).json()
        return {face["name"]: face["visit"] for face in answer}

    small, large = ("s2/1.pgm", 20, 150, 2), ("s3/1.pgm", 300, 80, 3)
    assert see("door", small) == {"s2": 1}
    assert see("desk", large) == {"s3": 1}
    assert see("desk") == {}
    client.post("/api/rename", params={"name": "s2", "to": "bo"})
    assert see("door", small) == {"bo": 1}


def test_everyone_can_be_removed(client, picture):
    for name in "ada", "bo", "cy":
        client.delete("/api/people", params={"name": name}).raise_for_status()
    assert identify(client, picture("bo"))[0]["verdict"] == "unknown"
    assert client.get("/api/people").json() == []
    assert "empty" in client.get("/api/space").json()["error"]


def test_changes_by_the_command_show_up_and_are_kept(client, team, picture):
    revision = client.get("/api/model").json()["revision"]
    team.with_name("dee.png").write_bytes(picture("dee"))
    assert main(["add", str(team), str(team.with_name("dee.png")), "--name", "dee"]) == 0
    assert identify(client, picture("dee"))[0]["name"] == "dee"
    assert client.get("/api/model").json()["revision"] != revision
    assert main(["remove", str(team), "ada"]) == 0
    enrol(client, "eve", {"a.png": picture("eve")})
    assert eigenfaces.load(team).people == ("bo", "cy", "dee", "eve")


def test_recognition_goes_on_during_enrolments_and_none_is_lost(client, picture, monkeypatch):
    learning, go_on, learn = threading.Event(), threading.Event(), model_module.learn

    def held(*arguments, **keywords):
        learning.set()
        go_on.wait(30)
        return learn(*arguments, **keywords)

    monkeypatch.setattr(model_module, "learn", held)
    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(enrol, client, new, {"a": picture(new)}) for new in ("dee", "eve")]
        assert learning.wait(30)
        assert identify(client, picture("bo", 9))[0]["name"] == "bo"
        assert not any(job.done() for job in jobs)
        go_on.set()
    assert list(people(client)) == ["ada", "bo", "cy", "dee", "eve"]


def test_a_damaged_model_gives_no_answers_until_it_is_restored(client, team, picture):
    whole = team.read_bytes()
    identify(client, picture("bo"))
    team.write_bytes(whole[:2000])
    response = client.post("/api/identify", content=picture("bo"))
    assert response.status_code == 500
    assert "damaged or cut short" in response.json()["error"]
    team.write_bytes(whole)
    assert identify(client, picture("bo"))[0]["name"] == "bo"


def test_the_space_rebuilds_the_gallery_and_maps_it(client, team):
    space = client.get("/api/space").json()
    pixels = eigenfaces.load(team).gallery.crops.reshape(12, -1)
    mean, components = floats(space["mean"]), floats(space["components"]).reshape(11, 40 * 48)
    scores = (pixels - mean) @ components.T
    np.testing.assert_allclose(mean + scores @ components, pixels, atol=0.1)
    np.testing.assert_allclose(space["points"], scores[:, :2], atol=0.1)
    np.testing.assert_allclose(space["variances"], scores.var(axis=0, ddof=1), rtol=1e-3)


def test_an_imported_model_answers_but_has_no_photos_to_show_or_change(serve, imported, picture):
    client = serve(imported)
    [face] = identify(client, picture("bo", 9))
    assert (face["name"], face["threshold"]) == ("bo", None)
    assert len(client.get("/api/space").json()["points"]) == 12
    for refusal in (
        client.get("/api/photo", params=face["candidates"][0]),
        client.delete("/api/people", params={"name": "bo"}),
        enrol(client, "dee", {"a.png": picture("dee")}),
    ):
        assert refusal.status_code == 400
        assert "retrain" in refusal.json()["error"]


def test_a_new_model_learns_the_prominent_face(serve, tmp_path, scene):
    client = serve(tmp_path / "new.model")
    group = saved(scene(("s5/1.pgm", 10, 150, 1.5), ("s1/1.pgm", 220, 80, 3)), "png")
    assert [face["verdict"] for face in identify(client, group)] == ["unknown", "unknown"]
    assert not (tmp_path / "new.model").exists()
    crops = client.post("/api/crops", content=group).json()
    assert crops[0]["box"][0] > 160 > crops[1]["box"][0]
    enrol(client, "ada", {"group.png": group}).raise_for_status()
    assert identify(client, group)[0]["name"] == "ada"
    learned = eigenfaces.load(tmp_path / "new.model").gallery.crops[0]
    np.testing.assert_allclose(np.asarray(opened(crops[0]["picture"]), int), learned, atol=1)


def test_a_photo_without_a_face_is_named_with_no_word_of_options(serve, household, orl):
    client, sky = serve(household), saved(Image.linear_gradient("L"), "png")
    assert enrol(client, "ada", {"sky.png": sky}).json() == {"error": "sky.png: no face was found"}
    answer = enrol(client, "ada", {"1.pgm": (orl / "s9/1.pgm").read_bytes(), "sky.png": sky}).json()
    assert answer["skipped"] == [{"file": "sky.png", "reason": "no face was found"}]


@pytest.mark.parametrize("cause", ["newer format", "past the limit"])
def test_a_model_that_cannot_be_opened_is_named_and_left_alone(
    client, team, picture, capsys, cause
):
    with zipfile.ZipFile(team, "w") as model, model.open("eigenfaces_header.npy", "w") as header:
        if cause == "newer format":
            np.save(header, json.dumps({"format": FORMAT_NAME, "version": 99}).encode())
        else:
            claim = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
            np.lib.format.write_array_header_1_0(header, claim)
    before = team.read_bytes()
    assert cause in client.post("/api/identify", content=picture("bo")).json()["error"]
    assert cause in enrol(client, "dee", {"a.png": picture("dee")}).json()["error"]
    for command in ["info"], ["remove", "ada"], ["serve", "--port", "0"]:
        assert main([command[0], str(team), *command[1:]]) == 1
        [line] = capsys.readouterr().err.splitlines()
        assert cause in line
    assert team.read_bytes() == before
