"""End on `kill` or a closed terminal as on Ctrl-C: by an exception, so that drafts are cleared."""

import signal
from collections.abc import Callable

_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Terminated(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.status = 128 + number  # as a shell reports it


def on_ending(handler: Callable[..., None]) -> None:
    """A signal that is ignored stays so, as `nohup` asks."""
    for number in _ENDINGS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handler)


def raise_terminated(number: int, _: object) -> None:
    on_ending(lambda *_: None)  # a closed terminal hangs up twice, which must not stop the clearing
    raise Terminated(number)
