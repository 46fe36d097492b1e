import asyncio
import math
from concurrent.futures import ThreadPoolExecutor

from eigenfaces.web.budget import Budget


def test_giants_take_turns_while_small_requests_pass():
    budget, events = Budget(100), []

    async def hold(name, amount):
        async with budget.spending(amount):
            events.append(f"+{name}")
            await asyncio.sleep(0)
            events.append(f"-{name}")
            raise ValueError  # a failure gives its share back too

    async def crowd():
        holders = hold("a", math.inf), hold("b", 1000), hold("c", 10)
        await asyncio.wait_for(asyncio.gather(*holders, return_exceptions=True), 10)

    with ThreadPoolExecutor() as pool:  # Playwright may be running a loop in this thread
        pool.submit(asyncio.run, crowd()).result()
    assert events == ["+a", "+c", "-a", "-c", "+b", "-b"]
