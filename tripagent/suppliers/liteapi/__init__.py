"""Accommodation from LiteAPI, v3.0."""

from tripagent.suppliers.liteapi.supplier import LiteApi

__all__ = ["LiteApi"]
