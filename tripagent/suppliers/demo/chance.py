"""Variety that is the same in every process and on every day."""

from hashlib import blake2b


def between(low: float, high: float, *seed: object) -> float:
    digest = blake2b("|".join(map(str, seed)).encode(), digest_size=4).digest()
    return low + (high - low) * int.from_bytes(digest) / 2**32
