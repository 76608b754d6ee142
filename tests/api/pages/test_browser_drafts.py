"""What a real browser keeps of the travellers, with and without JavaScript."""

import pytest

from tests.api.catalogs import home, out, stay, write_catalog
from tests.api.harness import PHONE
from tests.api.pages.chromium import expect, fill_in_rita, listening, open_page
from tests.api.pages.troubles import rising_once
from tests.api.spies import spying
from tripagent.domain.purchases import OfferRefused

pytestmark = pytest.mark.browser

ROUTE = "Seoul to Tokyo from 2027-05-07 to 2027-05-14, to noop@example.com"
RITA = {
    "Given names": "Rita",
    "Family name": "Moura",
    "Date of birth": "1989-05-02",
    "Gender": "f",
    "Mobile phone": PHONE,
}


async def shows_rita(page):
    for label, value in RITA.items():
        await expect(page.get_by_label(label)).to_have_value(value)


@pytest.mark.parametrize("scripts", [True, False])
async def test_travellers_outlast_a_search_a_price_rise_and_a_lost_seat(
    browser, database_url, tmp_path, script, scripts
):
    flights = [out(f"out-{n}", 100 + n) for n in range(3)] + [home()]
    catalog = write_catalog(tmp_path / "stock", flights, [stay()])
    script.errors["flights.purchase"] = [OfferRefused("sold out")]
    options = {"catalog": catalog, "agents": lambda wired: spying(script)(rising_once(wired))}
    async with listening(database_url, **options) as app:
        trip = await app.ask(ROUTE)
        page = await open_page(browser, trip["link"], java_script_enabled=scripts)

        async def press(name):
            async with page.expect_navigation():
                await page.get_by_role("button", name=name).click()
            await app.settle()
            if not scripts:
                await page.reload()  # as the page does itself, three seconds later
            return await app.get(trip)

        await fill_in_rita(page)
        await page.get_by_label("What should be different?").fill("up to 5000 in total")
        assert (await press("Search again"))["round"] == 2
        for news in "US$200.00 to US$250.00", "refused":
            await shows_rita(page)
            await page.get_by_role("radio").first.check()
            notice = (await press("Book this trip"))["notice"]
            assert news in notice
            await expect(page.locator("#standing")).to_contain_text(notice)
        await shows_rita(page)
        await page.get_by_role("radio").first.check()
        await press("Book this trip")

        await expect(page.locator("h1")).to_have_text("Your trip is booked")
        assert (await page.context.cookies(), page.faults) == ([], [])


async def test_travellers_outlast_a_search_from_elsewhere_that_finds_nothing(browser, database_url):
    async with listening(database_url) as app:
        trip = await app.ask(ROUTE)
        page = await open_page(browser, trip["link"])
        await fill_in_rita(page)

        await app.signal(trip, "refine", {"criteria": {"total_budget": 5}})
        await expect(page.locator("#total_budget")).to_have_value("5")
        await page.get_by_label("What should be different?").fill("up to 5000 in total")
        await page.get_by_role("button", name="Search again").click()

        await shows_rita(page)
        assert page.faults == []


async def test_a_half_typed_time_is_pointed_at_and_not_sent_as_no_limit(browser, database_url):
    async with listening(database_url) as app:
        page = await open_page(browser, (await app.ask(ROUTE))["link"])
        await page.get_by_text("Dates, times and limits").click()
        time = page.locator("[name='inbound_times.leave_after']")
        await time.press_sequentially("06")

        await page.get_by_role("button", name="Search again").click()

        await expect(time).to_be_focused()
        assert await time.evaluate("time => time.validity.badInput")


@pytest.mark.parametrize("scripts", [True, False])
async def test_enter_in_a_field_of_the_search_does_not_book(browser, database_url, scripts):
    async with listening(database_url) as app:
        trip = await app.ask(ROUTE)
        address = f"{trip['link']}&option={trip['options'][0]['id']}"
        page = await open_page(browser, address, java_script_enabled=scripts)
        await fill_in_rita(page)
        await page.get_by_text("Dates, times and limits").click()
        await page.locator("#destination").fill("Osaka")

        async with page.expect_navigation():
            await page.keyboard.press("Enter")
        await app.settle()

        trip = await app.get(trip)
        assert (trip["state"], trip["round"]) == ("Sent", 2 if scripts else 1)


async def test_the_total_by_the_button_is_that_of_a_later_option_too(browser, database_url):
    async with listening(database_url) as app:
        trip = await app.signal(await app.ask(ROUTE), "more")
        page = await open_page(browser, trip["link"], java_script_enabled=False)
        await fill_in_rita(page)

        await page.get_by_role("button", name="Show more options").click()
        await expect(page.get_by_role("radio").nth(10)).to_be_in_viewport()
        await page.get_by_role("radio").nth(10).check()

        await expect(page.locator(".sum:visible")).to_contain_text("Option 11 ")
        await shows_rita(page)
