"""Run by .ci/smoke beside an installed package: touches every kind of file that it must ship."""

import re
from datetime import date, timedelta

import httpx
from processes import served, tripagent

leave, back = (date.today() + timedelta(days=days) for days in (60, 67))  # noqa: DTZ011
QUESTIONS = [
    f"Find a trip from Seoul to Tokyo and back, from {leave} to {back}. The flight price not higher"
    " than 300 total and the total accommodation for the week not higher than 600."
    " Send the suggestion to noop@example.com",
    f"Quiero viajar de Madrid a Lisboa del {leave} al {back}. Mi correo es noop@example.com",
]
RITA = {"given_name": "Rita", "family_name": "Moura", "born_on": "1989-05-02", "gender": "f"}

with served(".") as server, httpx.Client(base_url=server.url, timeout=60) as http:

    def get(path):
        return http.get(path).raise_for_status()

    for question in QUESTIONS:
        path = (
            http.post("/trips", json={"question": question}).raise_for_status().headers["Location"]
        )
        trip = get(f"{path}?wait=30").json()
        assert trip["state"] == "Sent", trip
        assert trip["link"] in get(f"{path}/mail").json()["items"][0]["text"]
        for page in ("/", "/docs", trip["link"], f"/console{path}"):
            for asset in re.findall(r'(?:src|href)="(/[^"]+\.(?:css|js))', get(page).text):
                get(asset)
        choice = {
            "option_id": trip["options"][0]["id"],
            "travellers": [RITA],
            "phone": "+351912345678",
        }
        http.post(f"{path}/book", json=choice).raise_for_status()
        assert get(f"{path}?wait=30").json()["state"] == "Booked"
        assert "<svg" in get(f"{path}/diagrams/states.svg").text

assert tripagent(".", "verify").stdout == "2 trips replayed, 0 differ\n"
assert "<svg" in tripagent(".", "diagram", "process.svg").stdout
print("the installed package searched, mailed and booked")
