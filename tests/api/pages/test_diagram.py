"""The diagrams' levels: by route, by command, and in the console."""

import asyncio
import re

import pytest

from api.cli.commands import main
from statemachine import NeedsOperator
from tests.api.harness import QUESTION
from tests.api.pages.browsing import in_console, visit
from tests.api.pages.chromium import chromium, listening
from tests.api.spies import spying

CURRENT = re.compile("current")


async def test_the_routes_draw_the_overview_and_a_phase(app):
    trip = await app.ask()

    overview = await app.http.get("/diagrams/overview.svg", params={"process": "trip"})
    own = await app.http.get(f"/trips/{trip['id']}/diagrams/overview.svg")
    phase = await app.http.get(f"/trips/{trip['id']}/diagrams/states.mmd?phase=Choosing")

    assert overview.headers["content-type"] == "image/svg+xml"
    assert 'id="state-Sent" class="state waiting"' in overview.text
    assert 'id="state-Sent" class="state waiting current"' in own.text
    assert ("✓ send_email" in phase.text, "reprice" in phase.text) == (True, False)


@pytest.mark.parametrize(("option", "known"), [("phase", "Choosing, Booking"), ("process", "trip")])
async def test_an_unknown_phase_or_process_is_refused_with_the_known_ones(
    app, capsys, option, known
):
    response = await app.http.get("/diagrams/process.svg", params={option: "Lunch"})
    status = await asyncio.to_thread(main, ["diagram", "process.svg", f"--{option}", "Lunch"])

    told = f"no {option} 'Lunch'; choose one of {known}"
    assert (response.status_code, told in response.json()["detail"]) == (404, True)
    assert (status, told in capsys.readouterr().err) == (2, True)


def test_the_command_draws_a_phase(capsys):
    assert main(["diagram", "process.bpmn", "--phase", "Booking", "--process", "trip"]) == 0

    xml = capsys.readouterr().out
    assert ("step-Booking-reprice" in xml, "find_flights" in xml) == (True, False)


async def test_the_front_page_counts_stuck_trips_at_each_level_and_keeps_its_filter(app, script):
    script.errors["flights.find_flights"] = [NeedsOperator("no credit")]
    await app.ask()

    overview = await visit(app.http, "/?stuck=1")
    phase = await overview.follow("Choosing")
    back = await phase.follow("Overview")

    for page, kind in (overview, "overview"), (phase, "process"), (back, "overview"):
        assert page.all("//*[@id='drawing']/svg/@class") == [kind]
        assert page.text("stuck-Started").endswith("1 stuck")
        assert page.response.url.params["stuck"] == "1"
    assert phase.all("//body/@data-news") == ["./?stuck=1&phase=Choosing"]
    assert (await visit(app.http, "/?phase=Lunch")).status == 404


@pytest.mark.browser
async def test_a_click_or_a_key_opens_a_phase_which_stays_live_and_a_drag_does_not(database_url):
    expect = pytest.importorskip("playwright.async_api", reason="needs Playwright").expect
    gate = asyncio.Event()
    agents = spying(lambda _: gate.wait())
    async with chromium() as browser, listening(database_url, agents=agents) as app:
        trip = (await app.http.post("/trips", json={"question": QUESTION})).json()
        page = await browser.new_page()
        await page.goto(app.runtime.settings.public_url + in_console(trip))
        started = page.locator("#drawing .overview #state-Started")
        await expect(started).to_have_class(CURRENT)

        await started.drag_to(page.locator("#state-Found"), steps=5)
        await page.wait_for_timeout(100)
        assert "phase" not in page.url
        await started.click()
        await expect(page.locator("#step-Started-find_flights")).to_have_class(CURRENT)
        gate.set()
        await expect(page.locator("#drawing .process #state-Sent")).to_have_class(CURRENT)

        await page.get_by_role("link", name="Overview", exact=True).press("Enter")
        await expect(page.locator("#drawing .overview #state-Sent")).to_have_class(CURRENT)
        await page.get_by_role("link", name="Booking", exact=True).press("Enter")
        await expect(page.locator("#step-Booking-reprice")).to_be_visible()


@pytest.mark.browser
async def test_a_count_opens_its_phase_and_whole_shows_all_of_it(database_url):
    async with chromium() as browser, listening(database_url) as app:
        await app.ask()
        page = await browser.new_page(viewport={"width": 1366, "height": 768})
        await page.goto(app.runtime.settings.public_url)

        await page.locator("#count-Sent").click()
        await page.wait_for_url("**/*phase=Choosing*")
        await page.get_by_role("button", name="Whole").click()

        hidden = "box => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight]"
        assert await page.locator(".viewport").evaluate(hidden) == [0, 0]
