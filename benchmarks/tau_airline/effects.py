"""The airline's writes. Like the API that was recorded, they check seats and money, and none of the policy."""

from typing import Literal

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict

from benchmarks.tau_airline.airline import CLOCK, airline
from remit import Refused, effect
from remit.model.base import JsonObject

Cabin = Literal["basic_economy", "economy", "business"]
BAG_PRICE, INSURANCE_PRICE = 50, 30
NEW_RESERVATIONS = ("HATHAT", "HATHAU", "HATHAV")
NEW_CERTIFICATES = ("certificate_3221322", "certificate_3221323", "certificate_3221324")


@with_config(ConfigDict(extra="allow"))
class Leg(TypedDict):
    flight_number: str
    date: str


@with_config(ConfigDict(extra="allow"))
class Passenger(TypedDict):
    first_name: str
    last_name: str
    dob: str


@with_config(ConfigDict(extra="allow"))
class Payment(TypedDict):
    payment_id: str
    amount: float


@effect
def book_reservation(
    user_id: str,
    origin: str,
    destination: str,
    flight_type: Literal["one_way", "round_trip"],
    cabin: Cabin,
    flights: list[Leg],
    passengers: list[Passenger],
    payment_methods: list[Payment],
    total_baggages: int,
    nonfree_baggages: int,
    insurance: Literal["yes", "no"],
) -> JsonObject:
    """Books a trip."""
    user = airline.get("users", user_id)
    legs = [_priced(leg, cabin, len(passengers)) for leg in flights]
    each = sum(leg["price"] for leg in legs) + INSURANCE_PRICE * (insurance == "yes")
    price = each * len(passengers) + BAG_PRICE * nonfree_baggages
    wallet = user["payment_methods"]
    for payment in payment_methods:
        if payment["payment_id"] not in wallet:
            raise Refused(f"payment method {payment['payment_id']} not found")
        if wallet[payment["payment_id"]].get("amount", payment["amount"]) < payment["amount"]:
            raise Refused(f"not enough balance in payment method {payment['payment_id']}")
    if (paid := sum(payment["amount"] for payment in payment_methods)) != price:
        raise Refused(f"payment amount does not add up, total price is {price}, but paid {paid}")
    for payment in payment_methods:
        source = wallet.get(payment["payment_id"], {}).get("source")
        if source == "gift_card":
            wallet[payment["payment_id"]]["amount"] -= payment["amount"]
        elif source == "certificate":
            del wallet[payment["payment_id"]]
    key = next((key for key in NEW_RESERVATIONS if not airline.has("reservations", key)), NEW_RESERVATIONS[-1])
    user["reservations"].append(key)
    reservation = {
        "reservation_id": key,
        "user_id": user_id,
        "origin": origin,
        "destination": destination,
        "flight_type": flight_type,
        "cabin": cabin,
        "flights": legs,
        "passengers": passengers,
        "payment_history": payment_methods,
        "created_at": CLOCK,
        "total_baggages": total_baggages,
        "nonfree_baggages": nonfree_baggages,
        "insurance": insurance,
    }
    airline.put("users", user_id, user)
    return _saved(reservation)


@effect
def update_reservation_flights(reservation_id: str, cabin: Cabin, flights: list[Leg], payment_id: str) -> JsonObject:
    """Replaces a reservation's flights and cabin. A flight that is kept in the same cabin keeps its price."""
    reservation = airline.get("reservations", reservation_id)
    old, seats = reservation["flights"], len(reservation["passengers"])
    kept = {(leg["flight_number"], leg["date"]): leg for leg in old if cabin == reservation["cabin"]}
    legs = [kept.get((leg["flight_number"], leg["date"])) or _priced(leg, cabin, seats) for leg in flights]
    _charge(reservation, payment_id, seats * (sum(leg["price"] for leg in legs) - sum(leg["price"] for leg in old)))
    airline.cabins_paid_for[reservation_id] = cabin
    return _saved(reservation | {"flights": legs} | ({"cabin": cabin} if airline.stores_cabin else {}))


@effect
def update_reservation_baggages(
    reservation_id: str, total_baggages: int, nonfree_baggages: int, payment_id: str
) -> JsonObject:
    """Sets a reservation's checked bags."""
    reservation = airline.get("reservations", reservation_id)
    _charge(reservation, payment_id, BAG_PRICE * max(0, nonfree_baggages - reservation["nonfree_baggages"]))
    return _saved(reservation | {"total_baggages": total_baggages, "nonfree_baggages": nonfree_baggages})


@effect
def update_reservation_passengers(reservation_id: str, passengers: list[Passenger]) -> JsonObject:
    """Replaces a reservation's passengers."""
    reservation = airline.get("reservations", reservation_id)
    if len(passengers) != len(reservation["passengers"]):
        raise Refused("number of passengers does not match")
    return _saved(reservation | {"passengers": passengers})


@effect
def cancel_reservation(reservation_id: str) -> JsonObject:
    """Cancels a whole reservation and refunds it."""
    reservation = airline.get("reservations", reservation_id)
    paid = reservation["payment_history"]
    refunds = [{"payment_id": payment["payment_id"], "amount": -payment["amount"]} for payment in paid]
    return _saved(reservation | {"payment_history": paid + refunds, "status": "cancelled"})


@effect
def send_certificate(user_id: str, amount: float) -> str:
    """Gives a customer a travel certificate."""
    user = airline.get("users", user_id)
    key = next((key for key in NEW_CERTIFICATES if key not in user["payment_methods"]), None)
    if key is None:
        raise Refused("too many certificates")
    user["payment_methods"][key] = {"source": "certificate", "amount": amount, "id": key}
    airline.put("users", user_id, user)
    return f"Certificate {key} added to user {user_id} with amount {amount}."


def _priced(leg: Leg, cabin: str, seats: int) -> JsonObject:
    flight = airline.flight(leg["flight_number"], leg["date"])
    if flight["status"] != "available":
        raise Refused(f"flight {leg['flight_number']} not available on date {leg['date']}")
    if flight["available_seats"][cabin] < seats:
        raise Refused(f"not enough seats on flight {leg['flight_number']}")
    return {**leg, "price": flight["prices"][cabin], "origin": flight["origin"], "destination": flight["destination"]}


def _charge(reservation: JsonObject, payment_id: str, amount: float) -> None:
    user = airline.get("users", reservation["user_id"])
    method = user["payment_methods"].get(payment_id)
    if method is None:
        raise Refused("payment method not found")
    if method["source"] == "certificate":
        raise Refused("certificate cannot be used to update reservation")
    if method["source"] == "gift_card":
        if method["amount"] < amount:
            raise Refused("gift card balance is not enough")
        method["amount"] -= amount
        airline.put("users", reservation["user_id"], user)
    if amount:
        reservation["payment_history"].append({"payment_id": payment_id, "amount": amount})


def _saved(reservation: JsonObject) -> JsonObject:
    airline.put("reservations", reservation["reservation_id"], reservation)
    return reservation
