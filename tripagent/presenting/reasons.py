"""Reasons, put into words."""

from tripagent.domain.language import Language


def in_words(reason: str, language: Language) -> str:
    return reason
