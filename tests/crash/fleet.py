"""The processes under test, and their logs."""

import asyncio
import json
import re
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.crash.cluster import ROOT
from tests.processes import environment


@dataclass
class Member:
    arguments: tuple[str, ...]
    process: asyncio.subprocess.Process
    log: Path
    banner: str = ""
    was_frozen: bool = False
    """For so long that others took its work."""

    async def freeze(self, seconds):
        self.process.send_signal(signal.SIGSTOP)
        await asyncio.sleep(seconds)
        self.process.send_signal(signal.SIGCONT)

    def lines(self):
        """A process that is killed may leave half a line."""
        whole = self.log.read_text().split("\n")[:-1]
        return [json.loads(line) for line in whole if line.startswith("{")]

    async def until_busy(self):
        """Wait for it to log something new, so that a fault strikes work in flight."""
        size = self.log.stat().st_size
        for _ in range(70):
            if self.log.stat().st_size > size:
                return
            await asyncio.sleep(0.01)


class Fleet:
    def __init__(self, folder, **settings):
        self._folder = folder
        self._environment = environment(settings) | {"PYTHONPATH": str(ROOT)}
        self.ever, self.address = [], None
        self._launched = 0

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for member in self.alive:
            await self.kill(member)

    @property
    def alive(self):
        return [member for member in self.ever if member.process.returncode is None]

    async def _launch(self, *arguments):
        self._launched += 1
        log = self._folder / f"{self._launched}-{arguments[0]}.log"
        with log.open("wb") as errors:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "api", *arguments),
                cwd=self._folder,
                env=self._environment,
                stdout=asyncio.subprocess.PIPE,
                stderr=errors,
            )
        self.ever.append(member := Member(arguments, process, log))
        return member

    async def start(self, *arguments):
        member = await self._launch(*arguments)
        member.banner = (await member.process.stdout.readline()).decode()
        assert member.banner, f"{arguments[0]} did not start: {member.log.read_text()}"
        if arguments[0] == "serve":
            self.address = re.search(r"http://127\.0\.0\.1:\d+", member.banner)[0]
        return member

    async def run(self, *arguments):
        """The exit status, and all that the command printed."""
        member = await self._launch(*arguments)
        output, _ = await member.process.communicate()
        return member.process.returncode, output.decode() + member.log.read_text()

    async def kill(self, member, by=signal.SIGKILL):
        if member.arguments[0] == "serve":
            self.address = None
        member.process.send_signal(by)
        await member.process.communicate()
        return member.process.returncode
