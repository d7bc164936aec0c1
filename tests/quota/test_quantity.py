"""Quantities against the answers of a real server, and at their limits."""

import json
import pickle
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dra_core import Quantity
from dra_core.model.quantity import as_stored, to_nanos

RECORDED = json.loads((Path(__file__).parents[1] / "cases" / "quantities.json").read_text())

SUFFIXES = ["", "n", "u", "m", "k", "M", "E", "Ki", "Mi", "Gi", "Ei", "e0", "e2", "E3", "e-4", "e21"]
texts = st.builds(
    "{}{}".format, st.from_regex(r"[+-]?[0-9]{1,7}(\.[0-9]{0,4})?", fullmatch=True), st.sampled_from(SUFFIXES)
)


@pytest.mark.parametrize(("text", "spelling"), RECORDED["canonical"].items())
def test_a_quantity_is_spelled_or_refused_as_the_server_does(text, spelling):
    if spelling is None:
        with pytest.raises(ValueError, match="is not a quantity"):
            Quantity(text)
    else:
        assert str(Quantity(text)) == spelling


@pytest.mark.parametrize(("left", "right", "total"), RECORDED["sums"])
def test_a_sum_is_spelled_as_the_server_does(left, right, total):
    assert str(Quantity(left) + Quantity(right)) == total


@settings(derandomize=True, max_examples=300, deadline=None)
@given(texts, texts)
def test_arithmetic_is_exact_and_storage_keeps_only_the_text(left, right):
    a, b = Quantity(left), Quantity(right)
    assert ((a + b).value, (a - b).value) == (a.value + b.value, a.value - b.value)
    assert (a < b, a <= b, a > b, a >= b) == (
        a.value < b.value,
        a.value <= b.value,
        a.value > b.value,
        a.value >= b.value,
    )
    assert to_nanos(as_stored(a)) == to_nanos(Quantity(str(a)))
    assert str(pickle.loads(pickle.dumps(a))) == str(a)


def test_equal_values_are_one_key_whatever_their_format():
    assert len({Quantity("1Ki"), Quantity("1024"), Quantity("1.024e3"), 1024}) == 1
    assert (3 - Quantity("500m")).value == Fraction(5, 2)


@pytest.mark.parametrize("text", ["9" * 50 + "e1000", "9" * 1040 + ".123456789", "-1e1000", "1e-1000"])
def test_the_spelling_of_an_extreme_quantity_can_be_read_again(text):
    assert Quantity(str(Quantity(text) + Quantity("1n"))) == Quantity(text) + Quantity("1n")


@pytest.mark.parametrize("value", ["9" * 60 + "e1000", "9" * 5000, float("nan"), float("inf"), True, None, "１"])  # noqa: RUF001
def test_what_is_no_quantity_is_a_value_error(value):
    with pytest.raises(ValueError, match="quantity"):
        Quantity(value)
