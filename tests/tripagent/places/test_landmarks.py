import tomllib

import pytest

from tripagent.domain.request import Spot
from tripagent.places import airport, centre, find_places, landmark, name_in
from tripagent.places.gazetteer import DATA


def place(name):
    return find_places(name)[0]


@pytest.mark.parametrize(
    ("city", "spanish"),
    [
        ("London", "Londres"),
        ("LHR", "Londres"),
        ("New York", "Nueva York"),
        ("Munich", "Múnich"),
        ("Madrid", "Madrid"),
        ("London, Ontario", "London"),
    ],
)
def test_a_city_has_its_spanish_name(city, spanish):
    assert name_in(place(city), "es") == spanish
    assert name_in(place(city), "en") == place(city).name


def test_every_spanish_name_is_read_back_as_its_city():
    for country, names in tomllib.loads((DATA / "names-es.toml").read_text("utf-8")).items():
        for own, spanish in names.items():
            assert (own, country) in {(it.name, it.country) for it in find_places(spanish)}


@pytest.mark.parametrize(
    "name",
    [
        "the centre",
        "City Center",
        "downtown",
        "el centro",
        "centro de la ciudad",
        "central London",
        "centro de Londres",
    ],
)
def test_the_centre_has_no_name(name):
    london = place("London")
    assert landmark(name, london) == Spot(name=None, position=centre(london))


@pytest.mark.parametrize(
    ("name", "city", "code"),
    [
        ("the airport", "London", "LHR"),
        ("the airport", "LGW", "LGW"),
        ("LHR", "London", "LHR"),
        ("lhr", "LGW", "LHR"),
        ("Heathrow", "London", "LHR"),
        ("London Heathrow Airport", "London", "LHR"),
        ("Heathrow (LHR)", "London", "LHR"),
        ("London City Airport", "London", "LCY"),
        ("aeropuerto de Barajas", "Madrid", "MAD"),
        ("el aeropuerto de Madrid", "Madrid", "MAD"),
        ("El Prat", "Barcelona", "BCN"),
        ("Charles de Gaulle", "Paris", "CDG"),
        ("Newark airport", "New York", "EWR"),
        ("Tenerife South airport", "Tenerife", "TFS"),
        ("OAK", "San Francisco", "OAK"),
        ("Oakland airport", "San Francisco", "OAK"),
    ],
)
def test_an_airport_of_the_city_or_near_it_is_found(name, city, code):
    field = airport(code)
    assert landmark(name, place(city)).position == (field.latitude, field.longitude)


@pytest.mark.parametrize(
    ("name", "city"),
    [
        ("Central Park", "New York"),
        ("Rockefeller Center", "New York"),
        ("Centre Pompidou", "Paris"),
        ("the City", "London"),
        ("Heathrow", "Paris"),
        ("JFK", "London"),
        ("Gatwick airport", "Madrid"),
        ("Oakland", "San Francisco"),
        ("downtown Oakland", "San Francisco"),
        ("", "London"),
    ],
)
def test_anything_else_is_left_to_others(name, city):
    assert landmark(name, place(city)) is None
