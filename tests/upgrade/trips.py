"""Opens a dump of trips, and asks the service about them. The recorder runs this in the release."""

from datetime import timedelta

from statemachine import ManualClock
from tests.api.harness import NOW, bearer, running
from tests.fakes.smtp import SmtpServer
from tests.upgrade.dump import settings

PARTS = {"trip": "", "mail": "/mail", "events": "/events"}


def reopened(database_url, folder, **options):
    """The service, an hour after the dump was taken."""
    clock = ManualClock(NOW + timedelta(days=3, hours=1))
    return running(database_url, clock=clock, **settings(folder), **options)


async def listed(app):
    return (await app.http.get("/trips")).raise_for_status().json()["items"]


async def answers(database_url, folder):
    """By trip, caller and part, with no step run."""
    found = {}
    async with reopened(database_url, folder, run_trips=False) as app:
        for trip in await listed(app):
            for caller, headers in (("operator", {}), ("traveller", bearer(trip["token"]))):
                for part, suffix in PARTS.items():
                    answer = await app.http.get(f"/trips/{trip['id']}{suffix}", headers=headers)
                    given = found.setdefault(trip["id"], {}).setdefault(caller, {})
                    given[part] = answer.raise_for_status().json()
    return found


async def mail_that_leaves(database_url, folder):
    """What a mail server gets in the first hour, with nobody acting."""
    with SmtpServer() as server:
        async with reopened(database_url, folder, smtp_url=server.url) as app:
            await app.settle()
            await app.pass_time(hours=1, step=600)
    return sorted([mail["Message-ID"].strip(), mail["To"]] for mail in server.messages)
