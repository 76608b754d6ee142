"""A PostgreSQL cluster that a test may stop, because nobody else uses it."""

import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]


@dataclass
class Cluster:
    url: str
    _control: str

    def crash(self):
        """Stop without a checkpoint, so that starting has to recover from the log."""
        subprocess.run([self._control, "stop", "--mode", "immediate"], check=True)

    def start(self):
        subprocess.run([self._control, "start"], check=True)


@contextmanager
def own_cluster():
    until_input_ends = 'echo "$TEST_POSTGRES_URL"; echo "$TEST_POSTGRES_CTL"; cat'
    command = [ROOT / ".ci" / "postgres", "sh", "-c", until_input_ends]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as keeper:
        url, control = (keeper.stdout.readline().strip() for _ in range(2))
        assert url, "the cluster did not start"
        yield Cluster(url, control)
