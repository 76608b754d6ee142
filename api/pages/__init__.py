"""The traveller's page and the console, rendered on the server. docs/pages.md is the manual."""

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from api.pages import console_trip, overview, sign_in, traveller
from api.pages.rendering import STATIC

__all__ = ["add_pages"]


def add_pages(app: FastAPI) -> None:
    for pages in (traveller, overview, console_trip, sign_in):
        app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
