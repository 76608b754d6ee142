"""The mail written for a trip."""

from api.http.answers.answer import Answer


class Mail(Answer):
    message_id: str
    to: str
    subject: str
    text: str
    html: str
    calendar: str | None


class Mailbox(Answer):
    items: list[Mail]
