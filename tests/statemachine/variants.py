"""An example's process, declared again with a change."""

from statemachine import Process


def changed(process, *, version=1, upgrade=None, projections=None, **changes):
    """Each of `changes` is a state's name, with a function from its declaration to a new one."""
    states = [changes.get(name, lambda same: same)(each) for name, each in process.states.items()]
    return Process(
        process.name,
        process.start,
        *states,
        alerts=process.alerts,
        projections=process.projections if projections is None else projections,
        version=version,
        upgrade=upgrade,
    )
