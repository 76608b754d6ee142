from datetime import date
from decimal import Decimal

import pytest

from tripagent.domain.money import Money
from tripagent.rates import ReferenceRates, published
from tripagent.suppliers.catalog import CatalogError, read_rates

HEADER = "currency,per_eur,date\n"


@pytest.fixture
def rates_of(tmp_path):
    def read(text):
        (tmp_path / "rates.csv").write_text(text, "utf-8")
        return ReferenceRates(read_rates(tmp_path / "rates.csv"))

    return read


def test_the_latest_own_rate_wins_and_the_older_of_two_dates_a_conversion(rates_of):
    rates = rates_of(HEADER + "USD,1.25,2099-01-02\nUSD,9,2099-01-01\nKWD,0.3333,2099-01-05\n")
    rate = rates.rate("USD", "KWD")
    assert str(rate.convert(Money.of(101, "USD")).amount) == "26.931"
    assert rate.as_of == date(2099, 1, 2)
    assert rates.rate("EUR", "KWD").as_of == date(2099, 1, 5)
    assert rates.rate("KWD", "JPY").as_of == published()["JPY"].as_of
    assert rates.rate("USD", "COP") is None


def test_what_a_currency_is_worth_tells_thousands_from_decimals(rates_of):
    rates = rates_of(
        "Currency;Per EUR;Date\naed;4,275;4.1.2027\nCOP;4.650;4.1.2027\nCLP;1,050;4.1.2027"
    )
    assert {code: rate.units for code, rate in rates.own.items()} == {
        "AED": Decimal("4.275"),
        "COP": 4650,
        "CLP": 1050,
    }


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", "it has no rows"),
        ("COP,0,2027-01-04", "row 2: per_eur '0' is not above zero"),
        ("COP,,2027-01-04", "per_eur is empty"),
        ("pesos,4650,2027-01-04", "is not a currency code"),
        ("EUR,1.1,2027-01-04", "is not 1"),
        ("COP,4650,01/04/2027", "the day or the month first"),
        ("COP,4650,2027-01-04\nCOP,4700,2027-01-04", "row 3: COP already has another rate"),
    ],
)
def test_one_bad_row_refuses_the_file(rates_of, rows, cause):
    with pytest.raises(CatalogError, match=cause):
        rates_of(HEADER + rows)
