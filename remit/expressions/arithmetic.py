"""Exact arithmetic on numbers as they are written. A result that no double is written as stays a fraction."""

import math
import sys
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from remit.expressions.errors import Misfit, TooMuchWork
from remit.expressions.values import EXACT, double

LARGEST = int(sys.float_info.max)
MOST_BITS = 4000  # so that no step is much slower than another
Exact = int | Fraction


def exact(value: Any) -> Exact:
    if type(value) is Fraction:
        return value
    number = double(value)
    return int(number) if number.is_integer() and abs(number) <= EXACT else _as_written(number)


@lru_cache(maxsize=4096)
def _as_written(number: float) -> Fraction:
    if not math.isfinite(number):
        raise Misfit("it needs a finite number")
    return Fraction(Decimal(repr(number)))


def kept(result: Exact) -> float | Fraction:
    if type(result) is int and abs(result) <= EXACT:
        return float(result)
    _check_size(result)
    if not -LARGEST <= result <= LARGEST:
        return Fraction(result)
    nearest = float(result)
    return nearest if _as_written(nearest) == result else Fraction(result)


def comparable(value: Any) -> Exact:
    """Beside a fraction, which Python would compare with a double's binary value."""
    return value if type(value) is int else exact(value)


def divide(left: Any, right: Any) -> float | Fraction:
    return kept(Fraction(exact(left), _divisor(right)))


def remainder(left: Any, right: Any) -> float | Fraction:
    """With the sign of the left side."""
    rest = abs(Fraction(exact(left))) % abs(Fraction(_divisor(right)))
    return kept(rest if exact(left) >= 0 else -rest)


def total(numbers: Iterable[Exact]) -> Exact:
    result: Exact = 0
    for number in numbers:
        _check_size(result := result + number)
    return result


def rounded(value: Any, digits: int = 0) -> float | Fraction:
    """As on paper: halves go away from zero."""
    unit = Fraction(10) ** -digits
    size = math.floor(abs(Fraction(exact(value))) / unit + Fraction(1, 2)) * unit
    return kept(size if exact(value) >= 0 else -size)


def _divisor(value: Any) -> Exact:
    if exact(value) == 0:
        raise Misfit("it divides by zero")
    return exact(value)


def _check_size(number: Exact) -> None:
    if max(number.numerator.bit_length(), number.denominator.bit_length()) > MOST_BITS:
        raise TooMuchWork("a number in it needs over 1,200 digits")
