"""Follows the README's quick start against a running service. .ci/smoke copies this file."""

import re
import shlex

ADDRESS = "http://127.0.0.1:8000"
RITA = {"given_name": "Rita", "family_name": "Moura", "born_on": "1989-05-02", "gender": "f"}


def readme_request(readme):
    """The README's `curl` command, as arguments for `http.post`."""
    _, url, *options = shlex.split(re.search(r"^curl .*?(?=^```)", readme, re.M | re.S)[0])
    given = dict(zip(options[::2], options[1::2], strict=True))
    assert (url.startswith(ADDRESS), given.keys()) == (True, {"-H", "-d"})
    name, value = given["-H"].split(": ")
    return {"url": url.removeprefix(ADDRESS), "headers": {name: value}, "content": given["-d"]}


def _get(http, path):
    return http.get(path).raise_for_status().json()


def ask(http, request):
    """The trip, once its options have been mailed."""
    answer = http.post(**request).raise_for_status().json()
    trip = _get(http, f"/trips/{answer['id']}?wait=30")
    assert trip["state"] == "Sent", trip
    [mail] = _get(http, f"/trips/{trip['id']}/mail")["items"]
    assert (mail["to"], answer["link"] in mail["text"]) == ("noop@example.com", True)
    assert trip["options"][0]["id"] in http.get(answer["link"]).raise_for_status().text
    return trip


def book(http, trip):
    path = f"/trips/{trip['id']}"
    choice = {"option_id": trip["options"][0]["id"], "travellers": [RITA], "phone": "+351912345678"}
    http.post(f"{path}/book", json=choice).raise_for_status()
    booked = _get(http, f"{path}?wait=30")
    assert booked["state"] == "Booked", booked
    return booked
