import sys
import unicodedata

import pytest

from remit.model.text import visible


def test_every_control_format_and_odd_space_is_spelt_out():
    hidden = ("Cc", "Cf", "Cs", "Zl", "Zp", "Zs")
    text = "".join(one for one in map(chr, range(sys.maxunicode + 1)) if unicodedata.category(one) in hidden)
    assert all(" " <= one <= "~" or one in "\t\n" for one in visible(text))


@pytest.mark.parametrize("character", "\u034f\u115f\u180b\u2800\u3164\ufe00\ufe0f\u200d\uffa0\U000e0100")
def test_so_is_a_letter_or_mark_that_is_drawn_as_nothing(character):
    assert visible(f"A{character}B") == f"A{ascii(character)[1:-1]}B"


@pytest.mark.parametrize("text", ["Zoë", "東京", "שלום", "e\u0301", "\u2764\ufe0f", "\U0001f469\u200d\U0001f4bb"])
def test_what_can_be_seen_stays(text):
    assert visible(text) == text
