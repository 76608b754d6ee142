"""Settings pasted from the manual load, and switch on what they are meant to."""

import os
import re
import shlex
import socket
from pathlib import Path

import pytest
from pydantic import SecretStr

from api.settings import PREFIX, Settings, load_settings
from tests.api.harness import running
from tests.docs.pages import PAGES, ROOT, blocks, spans

NAMES = {name.upper() for name in Settings.model_fields}
_ASSIGNED = re.compile(rf"\b({PREFIX}\w+|{'|'.join(NAMES)})=")
NOWHERE = "http://127.0.0.1:9"
SWITCHES_ON = {
    "smtp_url": lambda agents: agents.mail_sender,
    "llm_model": lambda agents: agents.advisor,
    "duffel_token": lambda agents: agents.real.flights,
    "liteapi_key": lambda agents: agents.real.accommodations,
    "catalog": lambda agents: agents.real.flights and agents.real.accommodations,
}


def examples():
    for page in PAGES:
        text = page.read_text("utf-8")
        for language, code in (*blocks(text), *(("span", code) for code in spans(text))):
            if found := _ASSIGNED.search(code):
                yield pytest.param(language, code, id=f"{page.name}:{found[1]}")


def assignments(language, code):
    """What the example says. A shell passes one on only if it is exported or leads a command."""
    stated = {}
    for line in filter(_ASSIGNED.search, code.splitlines()):
        words = shlex.split(line, comments=True)
        pairs = [word.split("=", 1) for word in words if _ASSIGNED.match(word)]
        assert language != "sh" or len(pairs) < len(words), f"no command sees {line}"
        stated |= dict(pairs)
    return stated


def pasted(language, code, monkeypatch):
    """The settings that the example gives, checked against what it says."""
    stated = assignments(language, code)
    if language == "dotenv":
        Path(".env").write_text(code, "utf-8")
    else:
        for name, value in stated.items():
            monkeypatch.setenv(name, value)
    settings = load_settings()
    loaded = {
        f"{PREFIX}{name.upper()}": getattr(settings, name) for name in settings.model_fields_set
    }
    assert loaded.keys() == stated.keys(), "some of it is ignored"
    for name, value in loaded.items():
        if isinstance(value, SecretStr):
            assert value.get_secret_value() == stated[name]
    return settings


@pytest.fixture(autouse=True)
def _a_new_checkout_with_no_network(tmp_path, monkeypatch):
    def refuse(*arguments, **_):
        pytest.fail(f"starting must not connect: {arguments}")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    for name in [name for name in os.environ if name.startswith(PREFIX)]:
        monkeypatch.delenv(name)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("language", "code"), list(examples()))
async def test_an_example_loads_and_takes_effect(language, code, monkeypatch, tmp_path):
    settings = pasted(language, code, monkeypatch)
    given = settings.model_dump(exclude_unset=True, exclude={"database_url"})
    given = {k: v.get_secret_value() if isinstance(v, SecretStr) else v for k, v in given.items()}
    on_loopback = dict.fromkeys(
        ("duffel_url", "liteapi_url", "liteapi_book_url", "llm_url"), NOWHERE
    )
    wired = []

    def keep(agents):
        wired.append(agents)
        return agents

    url = f"sqlite:///{tmp_path}/trips.db"
    async with running(url, agents=keep, run_trips=False, **on_loopback | given):
        switched_on = {name for name, agent in SWITCHES_ON.items() if agent(wired[0])}
    assert switched_on >= given.keys() & SWITCHES_ON.keys()


@pytest.mark.parametrize(
    ("language", "code", "fault"),
    [
        ("dotenv", "SMTP_URL=smtp://127.0.0.1\n", "ignored"),
        ("dotenv", "TRIPAGENT_SMPT_URL=smtp://127.0.0.1\n", "ignored"),
        ("sh", "TRIPAGENT_SMTP_URL=smtp://127.0.0.1\n", "no command sees"),
    ],
)
def test_an_example_without_effect_is_noticed(language, code, fault, monkeypatch):
    with pytest.raises(AssertionError, match=fault):
        pasted(language, code, monkeypatch)


def test_the_manual_names_every_setting_and_no_other():
    def named(*pages):
        return {name for p in pages for name in re.findall(rf"{PREFIX}(\w+)", p.read_text("utf-8"))}

    assert named(ROOT / "docs/settings.md") == named(*PAGES) == NAMES
