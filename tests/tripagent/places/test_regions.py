import pytest

from tripagent.places import centre, distance_km, find_places, region


def region_of(name):
    return region(find_places(name)[0])


@pytest.mark.parametrize(
    ("name", "inside", "outside"),
    [
        pytest.param("TFS", (28.24, -16.84), (28.09, -17.11), id="Los Gigantes, La Gomera"),
        pytest.param("Lanzarote", (28.86, -13.83), (28.73, -13.87), id="Playa Blanca, Corralejo"),
        pytest.param("Gran Canaria", (27.74, -15.59), (28.46, -16.25), id="Maspalomas, Tenerife"),
        pytest.param("Madeira", (32.87, -17.17), (33.06, -16.34), id="Porto Moniz, Porto Santo"),
        pytest.param("Corfu", (39.79, 19.70), (39.87, 20.01), id="Sidari, Sarandë"),
        pytest.param("Bali", (-8.16, 115.03), (-8.49, 116.04), id="Lovina, Lombok"),
        pytest.param("Goa", (15.01, 74.02), (14.55, 74.32), id="Palolem, Gokarna"),
        pytest.param("Malta", (36.04, 14.24), (36.73, 14.85), id="Gozo, Sicily"),
        pytest.param("Maldives", (-0.69, 73.15), (6.93, 79.85), id="Gan, Colombo"),
        pytest.param("Phuket", (7.90, 98.30), (8.03, 98.82), id="Patong, Ao Nang"),
        pytest.param("Los Cabos", (22.89, -109.91), (24.14, -110.31), id="San Lucas, La Paz"),
    ],
)
def test_a_region_holds_its_far_end_and_not_its_neighbour(name, inside, outside):
    found = region_of(name)
    assert centre(find_places(name)[0]) in found
    assert inside in found
    assert outside not in found
    assert distance_km(found.middle, inside) <= found.radius_km


@pytest.mark.parametrize("name", ["Paris", "New York", "Montreal", "Copenhagen", "Palermo", "Cebu"])
def test_a_city_is_no_region_although_it_may_lie_on_an_island(name):
    assert region_of(name) is None
