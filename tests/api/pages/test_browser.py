import asyncio
import re
from collections import defaultdict

import pytest

from tests.api.catalogs import home, out, stay, write_catalog
from tests.api.harness import QUESTION
from tests.api.pages.browsing import in_console
from tests.api.pages.chromium import expect, fill_in_rita, listening, open_page
from tests.api.spies import spying

pytestmark = pytest.mark.browser

KEY = "the-operators-key"
MARKUP = '<img src="x" onerror="document.title=1">'
CURRENT, VISITED = re.compile("current"), re.compile("visited")


async def test_from_the_box_through_the_mails_link_to_booked(browser, database_url, tmp_path):
    gates = defaultdict(asyncio.Event)

    async def hold(call):
        if call in ("flights.find_flights", "flights.purchase"):
            await gates[call].wait()

    catalog = write_catalog(tmp_path / "stock", [out(), home()], [stay(name=MARKUP)])
    async with listening(database_url, api_key=KEY, catalog=catalog, agents=spying(hold)) as app:
        console = await open_page(browser, app.runtime.settings.public_url)
        await console.get_by_label("API key").fill(KEY)
        await console.keyboard.press("Enter")
        await console.get_by_label("Where, when").fill(f"{QUESTION} {MARKUP}")
        await console.get_by_role("button", name="Find a trip").click()

        await console.get_by_role("link", name="Choosing").click()
        search = console.locator("#step-Started-find_flights")
        await expect(search).to_have_class(CURRENT)
        gates["flights.find_flights"].set()
        await expect(console.locator("#state-Sent")).to_have_class(CURRENT)
        await expect(search).to_have_class(VISITED)
        await expect(console.locator("#timeline")).to_contain_text(MARKUP)

        await console.get_by_role("link", name="Booking", exact=True).click()
        await console.locator("#mail-1 summary").click()
        mail = console.frame_locator("#mail-1 iframe")
        await expect(mail.locator("h1")).to_have_css("font-size", "24px")
        await expect(mail.locator("body")).to_contain_text(MARKUP)
        async with console.context.expect_page() as opened:
            await mail.get_by_role("link", name="Choose this option").click()
        traveller = await opened.value
        await expect(traveller.locator("#option_id")).to_contain_text(MARKUP)
        await fill_in_rita(traveller)
        async with traveller.expect_request(lambda request: request.method == "POST") as posted:
            await traveller.get_by_role("button", name="Book this trip").click()
        assert "referer" not in await (await posted.value).all_headers()

        await expect(traveller.locator("h1")).to_have_text("We are booking your trip")
        purchase = console.locator("#step-Booking-book_flights")
        await expect(purchase).to_have_class(CURRENT)
        await purchase.locator("xpath=ancestor::section").scroll_into_view_if_needed()
        await expect(purchase).to_be_in_viewport()
        gates["flights.purchase"].set()
        await expect(traveller.locator("h1")).to_have_text("Your trip is booked")
        await expect(console.locator("[data-state=Booked]")).to_have_class(CURRENT)
        await expect(console.locator("#mail-1")).to_have_attribute("open", "")
        for page in (console, traveller):
            await expect(page.locator("main img")).to_have_count(0)
        assert console.faults == []


async def test_a_live_update_keeps_what_is_being_typed(browser, database_url):
    gate = asyncio.Event()
    gate.set()
    async with listening(database_url, agents=spying(lambda _: gate.wait())) as app:
        trip = await app.ask()
        page = await open_page(browser, f"{trip['link']}&option={trip['options'][0]['id']}")
        await fill_in_rita(page)

        gate.clear()
        await app.post(trip, "refine", {"question": "a day later"})
        await expect(page.locator("h1")).to_have_text("We are searching for your trip")
        gate.set()

        await expect(page.locator("#standing")).to_contain_text("from an earlier search")
        await expect(page.get_by_label("Family name")).to_have_value("Moura")
        await expect(page.locator("[name=option_id]:checked")).to_have_count(0)
        await page.get_by_role("radio").first.check()
        await page.get_by_role("button", name="Book this trip").click()
        await expect(page.locator("h1")).to_have_text("Your trip is booked")
        assert page.faults == []


async def test_the_box_sends_the_browsers_date_and_the_list_is_live(browser, database_url):
    async with listening(database_url) as app:
        page = await open_page(browser, app.runtime.settings.public_url, timezone_id="Asia/Seoul")
        await page.clock.set_fixed_time("2027-03-01T20:00:00Z")  # the 2nd, in Seoul
        await page.get_by_label("Where, when").fill("Fly to Tokyo tomorrow")
        await page.get_by_role("button", name="Find a trip").click()
        await expect(page.locator(".ask aside")).to_contain_text("3 March 2027")
        await page.get_by_label("Where, when").fill("still typing")

        await app.ask()

        await expect(page.locator("#listing")).to_contain_text("Seoul → Tokyo")
        await expect(page.get_by_label("Where, when")).to_have_value("still typing")
        await expect(page.get_by_label("Where, when")).to_be_focused()


async def test_the_diagram_opens_on_the_trip_and_follows_keys_and_fingers(browser, database_url):
    async with listening(database_url) as app:
        address = app.runtime.settings.public_url + in_console(await app.ask())
        phone = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
        page = await open_page(browser, address, **phone)
        viewport, picture = page.locator(".viewport"), page.locator("#drawing svg")
        await expect(page.locator("#state-Sent")).to_be_in_viewport()
        usual = (await picture.bounding_box())["width"]

        await viewport.press("+")
        assert (await picture.bounding_box())["width"] == pytest.approx(usual * 1.25, abs=1)
        await expect(page.locator("#state-Sent")).to_be_in_viewport()
        await viewport.press("0")
        whole, box = (await picture.bounding_box())["width"], await viewport.bounding_box()
        assert whole <= box["width"]

        device = await page.context.new_cdp_session(page)
        for kind, reach in (("touchStart", 30), ("touchMove", 60), ("touchMove", 90)):
            fingers = [{"x": 195 + side * reach, "y": box["y"] + 100} for side in (-1, 1)]
            await device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        await device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        assert (await picture.bounding_box())["width"] > 2 * whole
        assert await page.evaluate("document.documentElement.scrollWidth") == 390


async def test_a_trip_books_without_javascript(browser, database_url):
    async with listening(database_url) as app:
        trip = await app.ask()
        page = await open_page(browser, trip["link"], java_script_enabled=False)

        await page.get_by_role("radio").last.check()
        await fill_in_rita(page)
        await page.get_by_role("button", name="Book this trip").click()

        await expect(page.locator("h1")).to_have_text("Your trip is booked")
        assert (await app.get(trip))["chosen_option_id"] == trip["options"][-1]["id"]
