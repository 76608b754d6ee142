"""How long it takes to write a mail with five options: `python -m tests.benchmarks.mail`."""

from quopri import encodestring
from statistics import median
from time import perf_counter

from tests.tripagent.mail.samples import EXPIRY, WRITER, a_head
from tests.tripagent.presenting.samples import a_converted_option, euros
from tests.tripagent.presenting.tours import a_tour, a_tour_request

ROUNDS = 500


def milliseconds(head, first_price):
    options = [
        a_converted_option(
            total=euros(2 * price + 1),
            flight_price=euros(price),
            accommodation_price=euros(price + 1),
        )
        for price in range(first_price, first_price + 10, 2)
    ]
    return timed(head, options)


def timed(head, options):
    start = perf_counter()
    WRITER.options(head, options, None, EXPIRY)
    return (perf_counter() - start) * 1000


def main():
    head = a_head()
    print(f"first mail: {milliseconds(head, 100):.2f} ms")
    fresh = median(milliseconds(head, 200 + 10 * n) for n in range(ROUNDS))
    print(f"median of {ROUNDS}, every price new: {fresh:.2f} ms")
    repeated = median(milliseconds(head, 100) for _ in range(ROUNDS))
    print(f"median of {ROUNDS}, prices seen before: {repeated:.2f} ms")
    head = a_head(request=a_tour_request(6))
    tours = [a_tour(6, hotel=f"Hotel {number}") for number in range(5)]
    long = median(timed(head, tours) for _ in range(ROUNDS))
    size = len(encodestring(WRITER.options(head, tours, None, EXPIRY).html.encode()))
    print(f"median of {ROUNDS}, six legs: {long:.2f} ms, {size / 1000:.0f} kB of HTML as sent")


if __name__ == "__main__":
    main()
