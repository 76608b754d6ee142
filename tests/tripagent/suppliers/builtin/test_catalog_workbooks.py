import csv
from datetime import date, datetime
from decimal import Decimal

import pytest
from openpyxl import Workbook

from tests.tripagent.suppliers.builtin.samples import FLIGHTS, OUT, STAYS
from tripagent.suppliers.catalog import CatalogError, read_catalog

HEADER = ["id", "from", "to", "departure", "arrival", "price", "refundable"]
MIDNIGHT = datetime.fromisoformat("2027-05-07")
ROW = [7, "ICN", "NRT", MIDNIGHT, MIDNIGHT.replace(hour=2, minute=25), 112.5, True]


def book_of(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


def flights_in(book, folder, currency="USD"):
    book.save(folder / "flights.xlsx")
    return read_catalog(folder, currency).flights_on(OUT, "ICN", "NRT")


def test_a_workbook_is_read_beside_a_csv_file(tmp_path, caplog):
    (tmp_path / "accommodations.csv").write_text(STAYS)
    (tmp_path / "~$flights.xlsx").write_text("Excel's lock")
    book = book_of(["Fares for May"], [], HEADER, ROW, [None, " "])
    book.create_sheet("Notes", 0).append(["Ask Rita about June"])
    (row,) = flights_in(book, tmp_path)
    assert (row.id, row.price, row.traits.refundable) == ("7", Decimal("112.50"), True)
    assert (row.traits.leaves, row.traits.minutes) == (0, 145)
    assert caplog.messages == []


def test_cells_that_hold_text_read_as_in_a_csv_file(tmp_path):
    (row,) = flights_in(book_of(*csv.reader(FLIGHTS.splitlines())), tmp_path)
    assert (row.price, row.stock) == (Decimal("112.50"), 3)


@pytest.mark.parametrize(
    ("shown_as", "price", "currency"),
    [
        ("General", "1.125", "KWD"),
        ("#,##0.00\\ [$€-407]", "1.13", "EUR"),
        ('"£"0.00', "1.13", "GBP"),
    ],
)
def test_a_number_has_its_decimals_and_the_currency_that_it_shows(
    tmp_path, shown_as, price, currency
):
    book = book_of(HEADER, [*ROW[:5], 1.125])
    book.active["F2"].number_format = shown_as
    (row,) = flights_in(book, tmp_path, "KWD")
    assert (row.price, row.currency) == (Decimal(price), currency)


def test_a_date_with_no_time_is_not_taken_for_midnight(tmp_path):
    with pytest.raises(CatalogError, match=r"row 2, departure '2027-05-07' has no time of day"):
        flights_in(book_of(HEADER, [*ROW[:3], date(2027, 5, 7), *ROW[4:]]), tmp_path)


def test_a_second_sheet_of_flights_is_named(tmp_path, caplog):
    book = book_of(HEADER, ROW)
    book.create_sheet("June").append(HEADER)
    assert len(flights_in(book, tmp_path)) == 1
    assert "these are ignored: ['June']" in caplog.text
