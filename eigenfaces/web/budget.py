"""Bound the server's memory: a request waits until there is room for what it will hold."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_LARGEST_SHARE = 0.75  # more than half, so that two giants never meet; the rest is for the camera


class Budget:
    """A semaphore whose holders take different amounts. Small ones pass large ones that wait."""

    def __init__(self, total: float) -> None:
        self._total = self._free = total
        self._released = asyncio.Event()

    @asynccontextmanager
    async def spending(self, amount: float) -> AsyncIterator[None]:
        share = int(min(amount, _LARGEST_SHARE * self._total))
        while share > self._free:
            self._released.clear()
            await self._released.wait()
        self._free -= share
        try:
            yield
        finally:
            self._free += share
            self._released.set()
