"""Writes the mail about a trip, and hands it to an SMTP server."""

from tripagent.mail.smtp import SmtpSender
from tripagent.mail.writer import TemplateMailWriter

__all__ = ["SmtpSender", "TemplateMailWriter"]
