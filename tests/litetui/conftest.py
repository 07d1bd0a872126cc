import asyncio
import time

import pytest


@pytest.fixture
def until():
    async def wait(condition, seconds=120):
        """The limit only turns a hang into a failure."""
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "the app never got there"
            await asyncio.sleep(0.02)

    return wait
