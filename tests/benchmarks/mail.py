"""How long it takes to write a mail with five options: `python -m tests.benchmarks.mail`."""

from statistics import median
from time import perf_counter

from tests.tripagent.mail.samples import EXPIRY, WRITER, a_head
from tests.tripagent.presenting.samples import a_converted_option, euros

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


if __name__ == "__main__":
    main()
