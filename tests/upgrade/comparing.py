"""What a later version has taken away from a release. What it has added is no fault."""

# Most facts give a program something, and must stay. These ask something of it, so they may go,
# and a subject of the release must not gain one.
BURDENS = ("needs ", "may be ")


def broken_promises(released, present):
    """Both map subjects to facts."""
    for subject, facts in released.items():
        if subject not in present:
            yield f"{subject} is gone"
            continue
        for fact in facts:
            if fact not in present[subject] and not fact.startswith(BURDENS):
                yield f"{subject} has lost: {fact}"
        for fact in present[subject]:
            if fact.startswith(BURDENS) and not any(_covers(old, fact) for old in facts):
                yield f"{subject} newly {fact}"


def _covers(old, new):
    """Whether meeting the old burden meets the new one, as it does when a limit is eased."""
    (limit, _, was), (new_limit, _, value) = old.rpartition(" "), new.rpartition(" ")
    if limit == new_limit and limit.lower().startswith(("needs max", "needs exclusivemax")):
        return float(value) >= float(was)
    if limit == new_limit and limit.lower().startswith(("needs min", "needs exclusivemin")):
        return float(value) <= float(was)
    return old == new


def changed_fields(released, present, path=""):
    """Both are JSON values. An object may gain members; a list keeps its length and order.

    Only `signals` may grow, since a new command breaks no caller.
    """
    if isinstance(released, dict) and isinstance(present, dict):
        for key, value in released.items():
            if key in present:
                yield from changed_fields(value, present[key], f"{path}.{key}")
            else:
                yield f"{path}.{key} is gone"
    elif isinstance(released, list) and isinstance(present, list):
        if path.endswith(".signals"):
            present = [name for name in present if name in released]
        if len(released) != len(present):
            yield f"{path} had {len(released)} items, and has {len(present)}"
        for index, pair in enumerate(zip(released, present, strict=False)):
            yield from changed_fields(*pair, f"{path}[{index}]")
    elif (type(released), released) != (type(present), present):
        yield f"{path} was {released!r:.200}, and is {present!r:.200}"
