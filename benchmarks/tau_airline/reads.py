"""The airline's reads. The last three are not the agent's: they are what the gate's facts are read with."""

from datetime import date as Date
from datetime import timedelta

from benchmarks.tau_airline.airline import airline
from remit import Refused, read
from remit.expressions import evaluate
from remit.model.base import JsonObject

CITIES = {
    "ATL": "Atlanta", "BOS": "Boston", "CLT": "Charlotte", "DEN": "Denver", "DFW": "Dallas", "DTW": "Detroit",
    "EWR": "Newark", "IAH": "Houston", "JFK": "New York", "LAS": "Las Vegas", "LAX": "Los Angeles",
    "LGA": "LaGuardia", "MCO": "Orlando", "MIA": "Miami", "MSP": "Minneapolis", "ORD": "Chicago",
    "PHL": "Philadelphia", "PHX": "Phoenix", "SEA": "Seattle", "SFO": "San Francisco",
}  # fmt: skip


@read
def get_user_details(user_id: str) -> JsonObject:
    """A customer's profile."""
    return airline.get("users", user_id)


@read
def get_reservation_details(reservation_id: str) -> JsonObject:
    """A reservation."""
    if not airline.has("reservations", reservation_id):
        raise Refused("user not found")  # the API's own words
    return airline.get("reservations", reservation_id)


@read
def list_all_airports() -> dict[str, str]:
    """The city of each airport."""
    return CITIES


@read
def search_direct_flight(origin: str, destination: str, date: str) -> list[JsonObject]:
    """The flights that can be booked between two airports."""
    return [flight for flight in _departures(origin, date) if flight["destination"] == destination]


@read
def search_onestop_flight(origin: str, destination: str, date: str) -> list[list[JsonObject]]:
    """The pairs of flights that can be booked between two airports."""
    pairs = []
    for first in _departures(origin, date):
        arrival = first["scheduled_arrival_time_est"]
        onward = str(Date.fromisoformat(date) + timedelta(days=1)) if arrival.endswith("+1") else date
        # As recorded, a next-day connection is shown with the seats and prices of the first day.
        pairs += [
            [{**first, "date": date}, {**second, "date": onward}]
            for second in _departures(first["destination"], date)
            if second["destination"] == destination and second["scheduled_departure_time_est"] >= arrival
        ]
    return pairs


def _departures(origin: str, date: str) -> list[JsonObject]:
    return [
        airline.flight(number, date)
        for number, flight in airline.tables["flights"].items()
        if flight["origin"] == origin and flight["dates"].get(date, {}).get("status") == "available"
    ]


@read
def calculate(expression: str) -> float:
    """The value of some arithmetic."""
    value = evaluate(expression, {})
    if not isinstance(value, int | float):
        raise Refused("invalid characters in expression")
    return round(float(value), 2)


@read
def think(thought: str) -> str:
    """Does nothing."""
    return ""


@read
def transfer_to_human_agents(summary: str) -> str:
    """Hands the conversation over, which changes nothing in the database."""
    return "Transfer successful"


@read
def get_flight(flight_number: str, date: str) -> JsonObject:
    """A flight's airports, and its state on that day."""
    return airline.flight(flight_number, date)


@read
def get_trip(reservation_id: str) -> JsonObject:
    """A reservation with the cabin last paid for, and the state of its flights, now and as first booked."""
    trip = airline.get("reservations", reservation_id)

    def states(reservation: JsonObject) -> list[str]:
        return [airline.flight(leg["flight_number"], leg["date"])["status"] for leg in reservation["flights"]]

    return trip | {
        "cabin": airline.cabins_paid_for.get(reservation_id, trip["cabin"]),
        "states": states(trip),
        "first_states": states(airline.tables["reservations"].get(reservation_id, trip)),
    }


@read
def list_trips(user_id: str) -> list[JsonObject]:
    """Each of a customer's reservations, as `get_trip` gives it."""
    return [get_trip(reservation_id) for reservation_id in airline.get("users", user_id)["reservations"]]
