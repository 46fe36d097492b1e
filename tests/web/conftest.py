"""A real server on a free port, with a model of generated pictures or of ORL's faces."""

import io
import threading
from contextlib import ExitStack
from dataclasses import replace

import httpx
import numpy as np
import pytest
from PIL import Image

import eigenfaces
import eigenfaces.model
from eigenfaces.training.gallery import Gallery

TOKEN = "a+token/for=tests&"


@pytest.fixture
def serve():
    """Start a server for a model's path, and give a client of it."""
    pytest.importorskip("starlette")
    from eigenfaces.web.app import create_app
    from eigenfaces.web.served import ServedModel
    from eigenfaces.web.server import listen, make_server, url_of

    with ExitStack() as stack:

        def start(path, **options):
            listener = stack.enter_context(listen(0))
            server = make_server(create_app(ServedModel(path), TOKEN, **options))
            thread = threading.Thread(target=server.run, args=[[listener]])
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            # Loading certificates, which plain HTTP never uses, takes longer than most tests.
            client = httpx.Client(
                base_url=f"http://127.0.0.1:{listener.getsockname()[1]}/",
                headers={"Authorization": f"Bearer {TOKEN}"},
                verify=False,
                trust_env=False,
                timeout=60,
            )
            client.address = url_of(listener, TOKEN)  # what a user opens
            client.app = server.config.app
            return stack.enter_context(client)

        yield start


@pytest.fixture(scope="session")
def picture():
    """Make a file that shows a person: their own pattern of blocks, with each photo's noise."""

    def make(person, number=0, format="png"):
        pattern = np.random.default_rng(list(person.encode())).integers(0, 200, (8, 8))
        noise = np.random.default_rng([number, *person.encode()]).integers(0, 40, (48, 40))
        pixels = (np.kron(pattern, np.ones((6, 5), int)) + noise).astype(np.uint8)
        content = io.BytesIO()
        Image.fromarray(pixels).save(content, format)
        return content.getvalue()

    return make


@pytest.fixture
def team(tmp_path, picture):
    """The path of a classic model of ada, bo and cy, with photos 0 to 3 of each."""
    photos = [(person, number) for person in ("ada", "bo", "cy") for number in range(4)]
    images, labels = [picture(*photo) for photo in photos], [person for person, _ in photos]
    eigenfaces.train(images, labels, method="classic").save(tmp_path / "team.model")
    return tmp_path / "team.model"


@pytest.fixture
def client(serve, team):
    return serve(team)


@pytest.fixture
def learning(monkeypatch):
    """An event that, while it is cleared, keeps each change of a model from ending."""
    allowed, learn = threading.Event(), eigenfaces.model.learn

    def held(*arguments, **keywords):
        allowed.wait(60)
        return learn(*arguments, **keywords)

    monkeypatch.setattr(eigenfaces.model, "learn", held)
    allowed.set()
    yield allowed
    allowed.set()


@pytest.fixture
def imported(team):
    """The path of the same model with no crops and no threshold, as one from OpenCV may be."""
    with eigenfaces.editing(team) as model:
        gallery = Gallery(model.gallery.names, model.gallery.examples, None)
        model.state = replace(model.state, gallery=gallery, threshold=np.inf)
    return team


@pytest.fixture
def orl(orl_folder):
    return orl_folder


@pytest.fixture
def household(orl, tmp_path):
    """The path of a default model of s1, s2 and s3, with photos 1 to 5 of each."""
    photos = [orl / f"s{person}/{number}.pgm" for person in (1, 2, 3) for number in range(1, 6)]
    eigenfaces.train(photos, [photo.parent.name for photo in photos]).save(tmp_path / "home.model")
    return tmp_path / "home.model"


@pytest.fixture
def scene(orl):
    """Make a 640×480 picture with ORL's photos, each given as (file, x, y, scale)."""

    def make(*faces):
        canvas = Image.new("L", (640, 480), 60)
        for file, x, y, scale in faces:
            with Image.open(orl / file) as face:
                canvas.paste(face.resize((round(92 * scale), round(112 * scale))), (x, y))
        return canvas

    return make
