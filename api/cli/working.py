"""`tripagent worker`."""

import asyncio
import signal
from contextlib import suppress

from prometheus_client import start_http_server

from api.http.metrics import Metrics
from api.settings import BadSetting, Settings
from api.wiring import open_runtime, require_postgres


async def work(settings: Settings, metrics_address: str | None = None) -> bool:
    """Run trips until told to stop. False if the runner failed first."""
    require_postgres(settings, "a worker")
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    async with open_runtime(settings) as runtime:
        if metrics_address:
            _serve_metrics(Metrics(runtime.engine), metrics_address)
        for stop_signal in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(stop_signal, stop.set)
        print("tripagent is running trips", flush=True)
        assert runtime.runner is not None
        while runtime.runner.healthy and not stop.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), timeout=1)
    return stop.is_set()


def _serve_metrics(metrics: Metrics, address: str) -> None:
    host, _, port = address.rpartition(":")
    try:
        start_http_server(int(port), host.strip("[]") or "127.0.0.1", metrics.of_steps)
    except (OSError, OverflowError, ValueError) as error:
        raise BadSetting(f"cannot serve metrics on {address}: {error}") from None
