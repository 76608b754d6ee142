import csv
import json
from dataclasses import asdict
from datetime import date
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.tripagent.suppliers.builtin.samples import FLIGHTS, HOME, OUT, STAYS, catalog_of, request
from tripagent.suppliers.catalog import CatalogError, read_catalog

HEADER, FIRST, SECOND = FLIGHTS.splitlines()
NO_ARRIVAL = json.dumps([*csv.DictReader(FLIGHTS.replace("arrival", "lands").splitlines())])


def rows(catalog):
    found = [*catalog.flights_on(OUT, "ICN", "NRT"), *catalog.flights_on(HOME, "NRT", "ICN")]
    return [SimpleNamespace(**asdict(row)) for row in found]


def dated(out, home):
    return FLIGHTS.replace("2027-05-07", out).replace("2027-05-14", home)


@pytest.fixture
def clean(tmp_path_factory):
    found = rows(catalog_of(tmp_path_factory.mktemp("clean"), flights=FLIGHTS))
    assert [(row.price, row.lands - row.leaves) for row in found] == [
        (Decimal("112.50"), 145 * 60),
        (Decimal(1118), 155 * 60),
    ]
    return found


SAVED_AS = {
    "bom and crlf": "\ufeff" + FLIGHTS.replace("\n", "\r\n"),
    "semicolons": FLIGHTS.replace(",", ";").replace(".", ",").replace("1118,00", "1.118"),
    "tabs": FLIGHTS.replace(",", "\t"),
    "headers": FLIGHTS.replace(HEADER, HEADER.upper().replace(",", " , ")),
    "title and gaps": f'sep=,\n"Fares, May"\n\n{HEADER},,\n,,,\n{FIRST},,\n\n{HEADER},,\n{SECOND}',
    "signs": FLIGHTS.replace("112.50", "$112.50").replace("1118.00", '"1,118 USD"'),
    "words": FLIGHTS.replace(",0,economy", ",Non-stop,Economy Class").replace(",1,", ",1 stop,"),
    "full width": FLIGHTS.replace("112.50", "１１２．５０"),
    "day first": dated("07/05/2027", "14/05/2027"),
    "month first": dated("5/7/27", "5/14/27").replace("13:00", "1:00 PM"),
    "dots": dated("7.5.2027", "14.05.2027"),
    "month names": dated("Fri 7th May 2027", "14 de mayo de 2027"),
    "offsets": FLIGHTS.replace("2027-05-07 07:30", "2027-05-06T22:30:00Z"),
    "serials": FLIGHTS.replace("2027-05-07 07:30", "46514.3125"),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, clean, caplog, name):
    assert rows(catalog_of(tmp_path, flights=SAVED_AS[name])) == clean
    assert caplog.messages == []


@pytest.mark.parametrize("suffix", ["json", "jsonl"])
def test_json_reads_like_csv(tmp_path, clean, suffix):
    records = list(csv.DictReader(FLIGHTS.splitlines()))
    records[0] |= {"price": 112.499, "seats": 3, "currency": None}
    text = json.dumps(records) if suffix == "json" else "\n\n".join(map(json.dumps, records))
    (tmp_path / f"flights.{suffix}").write_text(text)
    assert rows(read_catalog(tmp_path, "USD")) == clean


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("112.50", "-5", "price '-5' is negative"),
        ("112.50", "0.001", "is not above zero"),
        ("112.50", "NaN", "is not a number"),
        ("112.50", "1e99", "is too large"),
        ("112.50", "€112", "contradicts the currency USD"),
        ("112.50", "112,50", "more cells than the header"),
        ("USD", "bucks", "is not a currency code"),
        ("ICN", "Atlantis Minor", "is no known city"),
        ("ICN", "Portland", "names several cities"),
        ("09:55", "07:00", "arrival is not after its departure"),
        ("05-07 07:30", "02-30 07:30", "is not a real date"),
        (" 07:30", "", "has no time of day"),
        ("ICN,NRT,2027-05-07 07:30", "LHR,NRT,2027-03-28 01:30", "when the clocks change"),
        ("economy,3", "economy,2.5", "seats '2.5' is not a whole number"),
        ("F9", "F1", "id 'F1' is taken"),
    ],
)
def test_a_bad_row_is_skipped_with_file_row_and_cause(tmp_path, clean, caplog, old, new, cause):
    bad = FIRST.replace("F1", "F9").replace(old, new)
    assert rows(catalog_of(tmp_path, flights=f"{FLIGHTS}{bad}\n")) == clean
    (warning,) = caplog.messages
    assert "flights.csv: row 4 is skipped" in warning
    assert cause in warning


def test_a_price_that_nothing_in_the_file_settles_is_not_guessed(tmp_path, caplog):
    text = FLIGHTS.replace("112.50", "1.125").replace("1118.00,USD", '"118,000",KRW')
    assert [row.price for row in rows(catalog_of(tmp_path, flights=text))] == [118_000]
    assert "could hold thousands or decimals" in caplog.text


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no file named flights or accommodations"),
        ({"flights.csv": FLIGHTS.replace("price", "cost")}, "names these columns: price$"),
        ({"flights.csv": FLIGHTS.replace("seats", "Price")}, "price is there twice"),
        ({"flights.csv": FLIGHTS.replace("Example", '"Example', 1)}, "row 2 is not valid CSV"),
        ({"flights.csv": FLIGHTS.replace("Air", "Aérea")}, "save it as UTF-8"),
        ({"flights.csv": dated("05/07/2027", "05/08/2027")}, "row 2: .* day or the month first"),
        ({"flights.csv": FLIGHTS, "flights.json": "[]"}, "keep one"),
        ({"flights.json": "[{"}, "not valid JSON"),
        ({"flights.json": "[" * 100_000}, "not valid JSON"),
        ({"flights.xlsx": FLIGHTS}, "is not an Excel workbook"),
        ({"hotels.csv": STAYS}, "only hotels.csv"),
        ({"flights.csv": HEADER}, "no row can be used: it has none"),
        ({"flights.json": NO_ARRIVAL}, "no row can be used: in row 1, arrival is empty"),
        ({"flights.json": "{}"}, "must hold a list"),
    ],
)
def test_a_file_that_cannot_be_read_stops_the_start(tmp_path, files, cause):
    for name, text in files.items():
        (tmp_path / name).write_text(text, "latin-1")
    with pytest.raises(CatalogError, match=cause):
        read_catalog(tmp_path, "USD")


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(CatalogError, match="nowhere: the folder cannot be read"):
        read_catalog(tmp_path / "nowhere", "USD")


def test_one_file_is_enough_and_defaults_fill_its_gaps(tmp_path):
    catalog = catalog_of(
        tmp_path, accommodations=STAYS.replace("price_per_night", "Price Per Night")
    )
    assert (catalog.has_flights, catalog.has_accommodations) == (False, True)
    (row,) = catalog.town(request(destination="HND").destination).rows
    assert (row.currency, row.sleeps, row.last_check_out) == ("USD", 2, date(2027, 5, 31))


def test_a_misspelt_column_is_pointed_out(tmp_path, caplog):
    catalog_of(tmp_path, flights=FLIGHTS.replace("seats", "seat"))
    assert "these columns are ignored: ['seat']" in caplog.text


def test_the_example_catalog_reads_with_no_warning(caplog):
    catalog = read_catalog(Path(__file__).parents[4] / "examples" / "catalog", "USD")
    assert len(catalog.town(request().destination).rows) == 4
    assert caplog.messages == []


def test_a_file_that_looks_meant_and_is_not_read_is_named(tmp_path, caplog):
    for name in "flights.xls", "Vuelos.txt", "README.md", ".flights.csv.swp":
        (tmp_path / name).write_text(FLIGHTS)
    catalog_of(tmp_path, accommodations=STAYS)
    assert "these files are ignored: Vuelos.txt, flights.xls;" in caplog.text


@pytest.mark.parametrize(
    ("prices", "read"),
    [
        (("35.250,KWD", "120.000,KWD"), ["35.250", "120.000"]),
        (("45.990,CLP", "350.000,COP"), ["45990", "350000"]),
        (("45.990,CLP", "112.50,USD"), ["112.50"]),
    ],
)
def test_three_digits_after_a_point_go_by_the_currency(tmp_path, prices, read):
    text = FLIGHTS.replace("112.50,USD", prices[0]).replace("1118.00,USD", prices[1])
    assert [str(row.price) for row in rows(catalog_of(tmp_path, flights=text))] == read
