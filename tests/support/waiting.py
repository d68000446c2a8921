import asyncio
import inspect

PATIENCE_SECS = 90


async def until(condition):
    """Gives the condition's first true value. It may be async."""
    async with asyncio.timeout(PATIENCE_SECS):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(0.02)
