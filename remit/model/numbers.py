"""A number is the decimal that is written. It travels as the double whose shortest form is that decimal."""

import math
import re
from decimal import Context, Decimal

TOO_MANY_DIGITS = "has more digits than can be kept exactly"
FEWER_DIGITS = "write it with at most 15 digits"
MOST_DIGITS = 28  # of a `Decimal` argument, as many as Python's own arithmetic keeps
DECIMAL = re.compile(r"-?[0-9]{1,40}(?:\.[0-9]{1,60})?")


class Inexact(ValueError):
    """No double is written as this number."""


def exact_float(text: str) -> float:
    """Any number of up to 15 digits passes, and some longer ones."""
    number = float(text)
    try:
        is_kept = Decimal(repr(number)) == Decimal(text)
    except ArithmeticError:  # an exponent beyond all reason
        is_kept = False
    if not is_kept:
        raise Inexact(f"{text[:40]} {TOO_MANY_DIGITS}")
    return number


def float_or_digits(text: str) -> float | str:
    """For a service's answer. Many print a double with 17 digits, and mean no more than that double."""
    try:
        return exact_float(text)
    except Inexact:
        is_printed = 0 < abs(number := float(text)) < math.inf and Decimal(f"{number:.16e}") == Decimal(text)
        return number if is_printed else text


def long_decimal(value: object) -> Decimal | None:
    """The number that a text spells, if no double is written as it. Such a number travels as its digits."""
    if type(value) is not str or not DECIMAL.fullmatch(value) or Decimal(repr(float(value))) == Decimal(value):
        return None
    number = Decimal(value).normalize(Context(MOST_DIGITS))
    return number if number == Decimal(value) else None
