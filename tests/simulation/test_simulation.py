import logging

import pytest

from tests.simulation.run import simulate


@pytest.fixture(autouse=True)
def quiet():
    logging.disable()
    yield
    logging.disable(logging.NOTSET)


@pytest.mark.parametrize("seeds", [range(15), pytest.param(range(15, 115), marks=pytest.mark.slow)])
async def test_nothing_is_bought_twice_overpaid_or_held_unseen(seeds):
    counts, violations = await simulate(seeds)
    assert violations == []
    tried = ("crashes", "freezes", "supplier faults", "incidents resolved", "ended Booked")
    tried += ("booked with several stays", "further stays released")
    assert all(counts[name] for name in tried)


async def test_without_the_look_up_a_purchase_is_held_unseen():
    for seed in range(20, 120):  # About one trip in twelve shows it.
        _, violations = await simulate([seed], look_up=False)
        if violations:
            break
    assert "held unseen" in " ".join(violations)
    assert (await simulate([seed]))[1] == []


async def test_a_seed_repeats_its_run():
    assert await simulate([1]) == await simulate([1])
