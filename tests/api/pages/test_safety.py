"""Sign-in, cross-site posts, headers, and other people's markup."""

import httpx
import pytest

from api.app import create_app
from api.http.access import SIGN_IN_COOKIE
from tests.api.catalogs import home, out, stay, write_catalog
from tests.api.harness import QUESTION, bearer
from tests.api.pages.browsing import booking, in_console, visit

KEY = "the-operators-key"
MARKUP = '<blink onclick="x()">"Tom" & Jerry</blink>'


@pytest.fixture
async def app(serve):
    return await serve(api_key=KEY)


@pytest.fixture
async def stranger(app):
    """A browser that has no key, at a second web application on the same service."""
    transport = httpx.ASGITransport(create_app(app.runtime))
    async with httpx.AsyncClient(transport=transport, base_url="http://desk.test") as http:
        yield http


async def sign_in(http, address="/", key=KEY):
    return await (await visit(http, address)).submit("sign-in", {"key": key})


async def test_signing_in_leads_to_the_page_wanted_and_opens_the_api_until_sign_out(app, stranger):
    trip = await app.ask()
    door = await visit(stranger, "/")
    assert (door.status, door.heading) == (401, "Sign in to the console")

    page = await sign_in(stranger, in_console(trip))

    assert (page.status, page.text("state")) == (200, "Sent")
    cookie = page.response.history[0].headers["set-cookie"]
    assert {"HttpOnly", "SameSite=lax", "Max-Age=43200"} <= set(cookie.split("; "))
    assert KEY not in cookie
    assert (await stranger.post(f"/trips/{trip['id']}/cancel")).status_code == 202
    assert (await page.submit("sign-out")).status == 401
    assert (await stranger.get("/trips")).status_code == 401


async def test_a_wrong_key_is_refused_and_not_shown_again(stranger):
    page = await sign_in(stranger, key="clé-fausse")

    assert (page.status, page.text("key-error")) == (401, "That is not the API key.")
    assert "fausse" not in page.response.text
    assert not stranger.cookies


async def test_a_sign_in_expires_and_cannot_be_prolonged(app, stranger):
    await sign_in(stranger)
    expiry, signature = stranger.cookies[SIGN_IN_COOKIE].split(".")
    await app.pass_time(hours=11)
    assert (await stranger.get("/")).status_code == 200
    await app.pass_time(hours=1)

    for cookie in (f"{expiry}.{signature}", f"{int(expiry) + 9999}.{signature}", "x.", ""):
        response = await stranger.get("/", headers={"Cookie": f"{SIGN_IN_COOKIE}={cookie}"})
        assert response.status_code == 401


async def test_a_sign_in_over_https_is_secure_and_leads_to_no_other_site(stranger):
    data, headers = {"key": KEY, "next": "//elsewhere.test"}, {"Origin": "https://desk.test"}

    response = await stranger.post("/console/sign-in", data=data, headers=headers)

    assert "; Secure" in response.headers["set-cookie"]
    assert response.url.join(response.headers["location"]) == "http://desk.test/"


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.test"},
        {"Origin": "http://desk.test:8080"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
async def test_another_site_cannot_write_with_the_sign_in(app, stranger, headers):
    trip = await app.ask()
    await sign_in(stranger)
    data = {"do": "cancel", "confirm": "yes", "question": QUESTION, "key": KEY}

    for address in ("/", in_console(trip), f"/trips/{trip['id']}/cancel", "/console/sign-out"):
        assert (await stranger.post(address, data=data, headers=headers)).status_code == 403

    assert [each["state"] for each in (await stranger.get("/trips")).json()["items"]] == ["Sent"]


async def test_a_token_opens_its_page_and_nothing_of_the_console(app, stranger):
    trip = await app.ask()

    assert (await visit(stranger, trip["link"])).status == 200
    for address in ("/", in_console(trip), f"{in_console(trip)}/mail/1"):
        assert (await stranger.get(address)).status_code == 401
        assert (await stranger.get(address, headers=bearer(trip["token"]))).status_code == 403


async def test_every_page_is_labelled_uncached_and_has_nothing_inline_or_foreign(app, stranger):
    trip = await app.ask()
    pages = [await visit(app.http, address) for address in (trip["link"], "/", in_console(trip))]
    pages += [await visit(stranger, address) for address in ("/", "/trip/none")]

    for page in pages:
        policy = page.response.headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        assert page.response.headers["cache-control"] == "no-store"
        assert not page.all("//@style | //style | //script[not(@src)] | //@*[name() = 'onclick']")
        assert "Demo: these offers are made up" in page.text()
        for address in page.all("//link/@href | //script/@src"):
            assert address.startswith(".")
            assert (await stranger.get(page.response.url.join(address))).status_code == 200
    assert pages[0].response.headers["referrer-policy"] == "no-referrer"


async def test_a_mail_is_shown_in_a_sandbox(app):
    trip = await app.ask()
    page = await visit(app.http, in_console(trip))

    mail = await app.http.get(page.address("//iframe/@src"))

    assert mail.text.startswith((await app.mail(trip))[0]["html"])
    policy = mail.headers["content-security-policy"]
    assert policy.startswith("sandbox")
    assert not {"allow-scripts", "allow-same-origin"} & set(policy.replace(";", "").split())
    assert (await app.http.get(f"{in_console(trip)}/mail/2")).status_code == 404


async def test_markup_from_a_request_a_traveller_or_a_supplier_stays_text(serve, tmp_path):
    catalog = write_catalog(tmp_path / "stock", [out(carrier=MARKUP), home()], [stay(name=MARKUP)])
    app = await serve(catalog=catalog)
    trip = await app.ask(criteria={"wishes": MARKUP})
    pages = [await visit(app.http, address) for address in (trip["link"], in_console(trip))]
    pages.append(await pages[0].submit("book", booking(trip, given_name=MARKUP)))
    assert pages[-1].values("book")["travellers.0.given_name"] == MARKUP
    await app.book(trip)
    pages += [await visit(app.http, address) for address in (trip["link"], in_console(trip))]

    for page in pages:
        assert page.text().count(MARKUP) >= 3
        assert not page.all("//blink | //@onclick")
        assert "Demo" not in page.text()


async def test_the_pages_are_not_part_of_the_api(app):
    paths = (await app.http.get("/openapi.json")).json()["paths"]

    assert not [path for path in paths if path == "/" or path.startswith(("/trip/", "/console"))]
