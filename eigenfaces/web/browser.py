"""Open the page in the user's browser, and show its token to no other account on the way."""

import atexit
import html
import os
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
lazy import webbrowser

_SECONDS_TO_START = 60


def at_a_desktop() -> bool:
    """Without a screen, `webbrowser` would start a text browser in this very terminal."""
    screen = sys.platform in ("win32", "darwin") or {"DISPLAY", "WAYLAND_DISPLAY"} & {*os.environ}
    return bool(screen) and sys.stdout.isatty()


def open_privately(url: str) -> None:
    """Anyone can read the browser's command line, so it gets a private file that leads on."""
    with suppress(OSError):  # the printed address still works
        # Not in /tmp, and not hidden: a sandboxed browser, such as Ubuntu's, could not read it.
        handle, name = tempfile.mkstemp(".html", "eigenfaces-", Path.home())
        signpost = Path(name)
        atexit.register(signpost.unlink, missing_ok=True)
        with open(handle, "w", encoding="utf-8") as file:
            file.write(f'<meta http-equiv="refresh" content="0; url={html.escape(url)}">')
        removal = threading.Timer(_SECONDS_TO_START, signpost.unlink, kwargs={"missing_ok": True})
        for thread in removal, threading.Thread(target=webbrowser.open, args=[signpost.as_uri()]):
            thread.daemon = True
            thread.start()
