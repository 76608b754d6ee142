"""The languages that the product reads and writes."""

from typing import Literal

Language = Literal["en", "es"]
