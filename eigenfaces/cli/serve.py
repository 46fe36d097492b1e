"""Open a local page: recognise faces in photos or live, enrol people, explore face space.

Only this machine can reach it, and only with the token in the address that is printed. A script
can fix the token with the variable EIGENFACES_TOKEN. A MODEL that does not exist yet starts empty.

example:
  eigenfaces serve team.model --port 8080
"""

import argparse
from importlib.util import find_spec

lazy import numpy as np

from eigenfaces.cli.output import remark
from eigenfaces.errors import EigenfacesError
from eigenfaces.system.files import check_writable
lazy from eigenfaces.system.parallel import one_blas_thread
lazy from eigenfaces.web.app import create_app
lazy from eigenfaces.web.browser import at_a_desktop, open_privately
lazy from eigenfaces.web.served import ServedModel
lazy from eigenfaces.web.server import choose_token, listen, make_server, url_of

DEFAULT_PORT = 8391


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="the model to use; changes are saved to it")
    parser.add_argument(
        "--port",
        type=_port,
        default=DEFAULT_PORT,
        metavar="N",
        help="0 takes any free port (default: %(default)s)",
    )
    parser.add_argument("--no-open", action="store_true", help="do not open a browser")


def run(options: argparse.Namespace) -> int:
    if not all(map(find_spec, ("starlette", "uvicorn", "python_multipart"))):
        raise EigenfacesError(
            'serve needs the extra "web"; in the project\'s folder, run: pip install ".[web]"'
        )
    token = choose_token()
    served = ServedModel(options.model)
    model, revision = served.current()
    if not revision:
        check_writable(options.model)
    with listen(options.port) as listener:
        model.identify(np.zeros((64, 64), np.uint8))  # the first photo need not wait for imports
        server = make_server(create_app(served, token))
        url = url_of(listener, token)
        if not revision:
            remark(f"{options.model} does not exist yet; it is made when you enrol someone.")
        print(url, flush=True)
        remark("Open this address in a browser. Ctrl-C stops the server.")
        if not options.no_open and at_a_desktop():
            open_privately(url)
        # Between frames, idle BLAS threads would spin on the cores that the browser needs.
        with one_blas_thread:
            server.run([listener])
    return 0


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**16):
        raise argparse.ArgumentTypeError(f"must be from 0 to 65535, not {text!r}")
    return int(text)
