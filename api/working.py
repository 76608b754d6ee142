"""`tripagent worker`."""

import asyncio
import signal
from contextlib import suppress

from api.settings import PREFIX, Settings
from api.wiring import DEFAULT_ADDRESS, open_service, require_postgres


async def work(settings: Settings) -> bool:
    """Run trips until told to stop. False if the runner failed first."""
    require_postgres(settings, "a worker")
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    async with open_service(settings) as service:
        for stop_signal in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(stop_signal, stop.set)
        links = settings.public_url or f"{DEFAULT_ADDRESS}, as {PREFIX}PUBLIC_URL is not set"
        print(f"tripagent is running trips; links in mail lead to {links}", flush=True)
        assert service.runner is not None
        while service.runner.healthy and not stop.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), timeout=1)
    return stop.is_set()
