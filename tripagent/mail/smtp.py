"""Hands mail to an SMTP server, and tells apart the ways in which that can fail."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cached_property

from aiosmtplib import (
    SMTP,
    SMTPAuthenticationError,
    SMTPDataError,
    SMTPException,
    SMTPRecipientRefused,
    SMTPResponseException,
    SMTPSenderRefused,
    SMTPServerDisconnected,
    SMTPStatus,
)

from statemachine import NeedsOperator, Unavailable
from tripagent.agents import DeliveryUncertain
from tripagent.domain.letters import Mail
from tripagent.mail.addresses import parse_mailbox
from tripagent.mail.mime import encode
from tripagent.mail.smtp_url import parse_smtp_url
from tripagent.presenting import one_line

_QUIT_TIMEOUT = 2
_REFUSED: dict[type[Exception], str] = {
    SMTPAuthenticationError: "the user name and password",
    SMTPSenderRefused: "the sender",
    SMTPRecipientRefused: "the recipient",
    SMTPDataError: "the mail",
}


class SmtpSender:
    """One connection for each mail, and at most `max_connections` at a time.

    Timeouts are in seconds. The one for the acknowledgement is long, as RFC 5321 advises:
    giving up on it early is what makes duplicates.
    """

    def __init__(
        self,
        url: str,
        sender_address: str,
        *,
        max_connections: int = 4,
        timeout: float = 30,
        acknowledgement_timeout: float = 600,
    ) -> None:
        self._url = parse_smtp_url(url)
        self._sender = parse_mailbox(sender_address)
        self._connections = asyncio.Semaphore(max_connections)
        self._timeout = timeout
        self._acknowledgement_timeout = acknowledgement_timeout
        self._local_hostname: str | None = None

    async def check(self) -> None:
        """Connect and log in, and send nothing. Raises as `send` does."""
        async with self._session():
            pass

    async def send(self, mail: Mail) -> None:
        try:
            recipient = parse_mailbox(mail.to)
        except ValueError as error:
            raise NeedsOperator(str(error)) from None
        message = encode(mail, self._sender, recipient)
        international = [box.address for box in (self._sender, recipient) if box.needs_utf8]
        async with self._session() as client:
            if international and not client.supports_extension("smtputf8"):
                raise NeedsOperator(
                    self._about(f"lacks SMTPUTF8, which the address {international[0]} needs")
                )
            options = ["SMTPUTF8"] if international else []
            await client.mail(self._sender.address, options=options, encoding="utf-8")
            await client.rcpt(recipient.address, encoding="utf-8")
            await self._hand_over(client, message)

    async def _hand_over(self, client: SMTP, message: bytes) -> None:
        # Not `client.data`, whose errors don't tell a break before the mail from one after it.
        reply = await client.execute_command(b"DATA")
        if reply.code != SMTPStatus.start_input:
            raise SMTPDataError(reply.code, reply.message)
        if client.protocol is None:
            raise SMTPServerDisconnected("Connection lost")
        client.protocol.write(message.replace(b"\r\n.", b"\r\n..") + b".\r\n")
        try:
            reply = await client.protocol.read_response(self._acknowledgement_timeout)
        except (SMTPException, OSError) as error:
            reason = f"was sent the whole mail, but did not acknowledge it: {error}"
            raise DeliveryUncertain(self._about(reason)) from None
        if reply.code // 100 != 2:
            raise SMTPDataError(reply.code, reply.message)

    @asynccontextmanager
    async def _session(self) -> AsyncIterator[SMTP]:
        url = self._url
        client = SMTP(
            hostname=url.host,
            port=url.port,
            local_hostname=self._local_hostname,
            use_tls=url.scheme == "smtps",
            start_tls=url.scheme == "smtp+starttls",
            tls_context=None if url.scheme == "smtp" else self._tls_context,
            timeout=self._timeout,
        )
        async with self._connections:
            try:
                await client.connect()
                await client.ehlo()
                self._local_hostname = client.local_hostname  # Finding it may take a DNS query.
                if url.username:
                    await client.login(url.username.encode(), url.password.encode())
                yield client
                with suppress(SMTPException, OSError):  # The mail is already taken.
                    await client.quit(timeout=_QUIT_TIMEOUT)
            except (SMTPException, OSError) as error:
                raise self._sorted(error) from None
            finally:
                client.close()

    @cached_property
    def _tls_context(self) -> ssl.SSLContext:
        return ssl.create_default_context()

    def _sorted(self, error: Exception) -> Unavailable | NeedsOperator:
        if isinstance(error, SMTPResponseException):
            what = _REFUSED.get(type(error), "the connection")
            reason = self._about(f"refused {what}: {error.code} {error.message}")
            return NeedsOperator(reason) if error.code >= 500 else Unavailable(reason)
        for fault in (error, error.__cause__):
            if isinstance(fault, ssl.SSLCertVerificationError):
                reason = f"has a certificate that cannot be trusted: {fault.verify_message}"
                return NeedsOperator(self._about(reason))
        if isinstance(error, OSError):
            return Unavailable(self._about(f"is out of reach: {error}"))
        return NeedsOperator(self._about(f"cannot be used as its URL says: {error}"))

    def _about(self, what: str) -> str:
        if self._url.password:  # A server may repeat what it was sent.
            what = what.replace(self._url.password, "***")
        return one_line(f"the mail server {self._url.host}:{self._url.port} {what}")
