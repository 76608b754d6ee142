from datetime import date, timedelta
from decimal import Decimal

from api.cli.doubts import about_rates
from tripagent.rates import PerEuro, ReferenceRates, published

PUBLISHED = published()["EUR"].as_of


def test_the_built_in_rates_are_old_after_thirty_days():
    assert not [*about_rates(ReferenceRates(), {"USD"}, PUBLISHED + timedelta(30))]
    (doubt,) = about_rates(ReferenceRates(), {"USD"}, PUBLISHED + timedelta(31))
    assert doubt.startswith("the built-in rates are 31 days old")


def test_their_age_does_not_matter_where_the_agency_has_its_own():
    today = date(2099, 1, 1)
    rates = ReferenceRates({"USD": PerEuro(Decimal("1.1"), today)})
    assert not [*about_rates(rates, {"USD", "EUR"}, today)]
    assert "built-in" in next(about_rates(rates, {"USD", "JPY"}, today))
    assert "in the future" in next(about_rates(rates, {"USD"}, today - timedelta(9)))
