"""Mail addresses, in the form that headers and SMTP commands need."""

import re
from dataclasses import dataclass
from email.headerregistry import Address
from email.utils import formataddr, unquote

import idna

_WITH_NAME = re.compile(r"(?P<name>[^<>]*)<(?P<address>[^<>]*)>")
_ADDRESS = re.compile(r'(?P<local>[^\s@<>()\[\],;:"\\]+)@(?P<domain>[^\s@]+)')


@dataclass(frozen=True, slots=True)
class Mailbox:
    name: str
    local_part: str
    domain: str
    """In ASCII, which every server takes. A local part has no such form."""

    @property
    def address(self) -> str:
        return f"{self.local_part}@{self.domain}"

    @property
    def needs_utf8(self) -> bool:
        return not self.local_part.isascii()

    @property
    def header(self) -> str:
        if self.needs_utf8:
            return str(Address(self.name, self.local_part, self.domain))
        return formataddr((self.name, self.address))


def parse_mailbox(text: str) -> Mailbox:
    """Read `a@b` or `Name <a@b>`. Names such as `localhost` pass: a relay may well know them."""
    text = text.strip()
    named = _WITH_NAME.fullmatch(text)
    name, address = (named["name"].strip(), named["address"].strip()) if named else ("", text)
    parts = _ADDRESS.fullmatch(address)
    if parts is None or not text.isprintable():
        raise ValueError(f"{text!r} is not one mail address, such as Travel <trips@example.com>")
    try:
        domain = idna.encode(parts["domain"], uts46=True).decode()
    except UnicodeError:
        raise ValueError(f"the mail address {text!r} has no valid domain") from None
    return Mailbox(unquote(name), parts["local"], domain)
