import httpx

from tests.docs.pages import ROOT
from tests.docs.quick_start import ask, book, readme_request
from tests.processes import served


def test_the_readmes_request_is_mailed_and_booked_with_no_settings(tmp_path):
    request = readme_request((ROOT / "README.md").read_text("utf-8"))
    with served(tmp_path) as server, httpx.Client(base_url=server.url, timeout=60) as http:
        booked = book(http, ask(http, request))
    assert booked["demo"]
    assert booked["booking"]["flight_reference"].startswith("DEMO-")
    assert booked["booking"]["accommodation_reference"].startswith("DEMO-")
