"""Run by .ci/smoke beside an installed package: touches every kind of file that it must ship."""

import re
from datetime import date, timedelta
from pathlib import Path

import httpx
from processes import served, tripagent
from quick_start import ask, book, readme_request

leave, back = (date.today() + timedelta(days=days) for days in (60, 67))  # noqa: DTZ011
SPANISH = f"Quiero viajar de Madrid a Lisboa del {leave} al {back}. Mi correo es noop@example.com"

with served(".") as server, httpx.Client(base_url=server.url, timeout=60) as http:

    def get(path):
        return http.get(path).raise_for_status()

    as_in_the_readme = readme_request(Path("README.md").read_text("utf-8"))
    for request in (as_in_the_readme, {"url": "/trips", "json": {"question": SPANISH}}):
        trip = ask(http, request)
        path = f"/trips/{trip['id']}"
        for page in ("/", "/docs", trip["link"], f"/console{path}"):
            for asset in re.findall(r'(?:src|href)="(/[^"]+\.(?:css|js))', get(page).text):
                get(asset)
        book(http, trip)
        assert "<svg" in get(f"{path}/diagrams/states.svg").text

assert tripagent(".", "verify").stdout == "2 trips replayed, 0 differ\n"
assert "<svg" in tripagent(".", "diagram", "process.svg").stdout
print("the installed package searched, mailed and booked")
