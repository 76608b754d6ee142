"""The agency's files, from the settings to a booking."""

from tests.api.catalogs import home, out, stay, write_catalog

MAY = {
    "origin": "Seoul",
    "destination": "Tokyo",
    "depart_on": "2027-05-07",
    "return_on": "2027-05-14",
}


async def ask(app, **criteria):
    return await app.ask("", email="rita@example.com", criteria=MAY | criteria)


async def test_pesos_and_dinars_book_across_two_seasons_at_the_agencys_rates(serve, tmp_path):
    (rates := tmp_path / "rates.csv").write_text(
        "currency,per_eur,date\nUSD,1.25,2027-01-14\nCOP,5000,2027-01-14\nKWD,0.4,2027-01-14\n"
    )
    seasons = [
        stay("low", 80_000, name="Inn", currency="COP", available_until="2027-05-10"),
        stay("high", 140_000, name="Inn", currency="COP", available_from="2027-05-10"),
    ]
    catalog = write_catalog(
        tmp_path / "catalog", [out(), home(price=30.125, currency="KWD")], seasons
    )
    app = await serve(catalog=catalog, rates=rates)
    trip = await ask(app, currency="KWD")
    total = {"amount": "126.125", "currency": "KWD"}  # 32 + 30.125 for the flights, 64 for the stay
    assert trip["options"][0]["total"] == total
    assert "126.125" in (await app.mail(trip))[0]["text"]
    booked = await app.book(trip)
    assert (booked["state"], booked["booking"]["total"]) == ("Booked", total)


async def test_the_agencys_places_serve_the_demo_too(serve, tmp_path):
    (folder := tmp_path / "catalog").mkdir()
    (folder / "places.csv").write_text("name,city,latitude,longitude\nAcme HQ,Tokyo,35.66,139.73\n")
    app = await serve(catalog=folder)
    trip = await ask(app, near={"name": "acme hq", "km": 2})
    assert trip["demo"]
    assert max(option["stays"][0]["distance_km"] for option in trip["options"]) <= 2
    assert "km from Acme HQ" in (await app.mail(trip))[0]["text"]
