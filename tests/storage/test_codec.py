"""Whatever the type hints allow comes back as it went in."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.typing import NDArray

from learnerapp.common.messages import Message
from learnerapp.common.parameters import Settings
from learnerapp.common.records import saved_as
from learnerapp.common.tasks import Task
from learnerapp.common.types import BoolArray, FloatArray
from learnerapp.storage.archive import read_document, write_archive
from learnerapp.storage.codec import decode, encode
from tests.storage.saved import assert_same


@saved_as("Sample")
@dataclass(frozen=True, eq=False)
class Sample:
    numbers: FloatArray
    others: tuple[FloatArray, ...] = ()
    flags: BoolArray | None = None
    nodes: NDArray[np.int32] | None = None
    settings: Settings | None = None
    spellings: Mapping[int, str] | None = None
    pair: tuple[float, Task] = (0.0, Task.REGRESSION)
    notices: tuple[Message, ...] = ()


def archived(sample):
    stream = io.BytesIO()
    write_archive(stream, {}, encode(sample))
    return zipfile.ZipFile(stream)


def round_trip(sample):
    with archived(sample) as archive:
        return decode(read_document(archive), Sample)


def any_array(dtype):
    return arrays(dtype, array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=4))


TEXTS = st.text() | st.sampled_from(["record", "array", "number", "nan"])
SCALARS = st.integers(-(2**70), 2**70) | st.floats() | TEXTS
MESSAGES = st.recursive(
    st.builds(Message, TEXTS, TEXTS, st.dictionaries(TEXTS, SCALARS, max_size=3)),
    lambda inner: st.builds(Message, TEXTS, TEXTS, st.dictionaries(TEXTS, inner, max_size=2)),
    max_leaves=3,
)
SAMPLES = st.builds(
    Sample,
    any_array(np.float64),
    st.lists(any_array(np.float64).map(np.transpose), max_size=3).map(tuple),
    st.none() | any_array(np.bool_),
    st.none() | any_array(np.int32),
    st.dictionaries(TEXTS, st.none() | st.booleans() | SCALARS),
    st.dictionaries(st.integers(0, 10**9), TEXTS),
    st.tuples(st.floats(), st.sampled_from(Task)),
    st.lists(MESSAGES, max_size=2).map(tuple),
)


@given(SAMPLES)
def test_values_and_their_types_survive(sample):
    assert_same(round_trip(sample), sample)


def test_what_is_shared_is_stored_once_and_is_shared_again():
    numbers, notice = np.arange(3.0), Message("a", "b", {})
    sample = Sample(numbers, (numbers, numbers.copy()), notices=(notice, notice))
    assert (len(encode(sample).arrays), len(encode(sample).records)) == (2, 2)
    back = round_trip(sample)
    assert back.others[0] is back.numbers is not back.others[1]
    assert back.notices[0] is back.notices[1]


def test_numpy_scalars_become_plain_values():
    settings = {"a": np.int64(3), "b": np.float32(0.5), "c": np.True_, "d": np.str_("x")}
    back = round_trip(Sample(np.zeros(0), settings=settings, pair=(1, "regression")))
    assert_same((back.settings, back.pair), ({"a": 3, "b": 0.5, "c": True, "d": "x"}, (1.0, Task.REGRESSION)))


def test_arrays_of_one_type_share_a_member_that_numpy_can_read():
    big = np.random.default_rng(0).random((1500, 1000))[:, ::2]
    sample = Sample(big, tuple(np.full(2, float(index)) for index in range(5000)))
    with archived(sample) as archive, archive.open("float64.npy") as member:
        assert len(archive.namelist()) == 4
        np.testing.assert_array_equal(np.load(member), np.concatenate([big.ravel(), *sample.others]))
    back = round_trip(sample).numbers
    np.testing.assert_array_equal(back, big)
    assert back.flags.c_contiguous and back.flags.writeable


def test_a_field_that_cannot_be_saved_is_found_before_anything_is_written():
    @saved_as("Unsound")
    @dataclass
    class Unsound:
        names: set[str]

    with pytest.raises(TypeError, match="cannot be saved"):
        encode(Unsound(set()))


def edited(sample, **fields):
    document = encode(sample)
    saved = document.records[-1]["fields"] | fields
    document.records[-1]["fields"] = {name: value for name, value in saved.items() if value is not ...}
    return document


def test_a_missing_field_takes_its_default():
    sample = Sample(np.ones(2), pair=(3.0, Task.CLASSIFICATION))
    assert_same(decode(edited(sample, pair=...), Sample), Sample(np.ones(2)))


@pytest.mark.parametrize(("fields", "fault"), [({"numbers": ...}, "missing"), ({"later": 1}, "unknown")])
def test_a_field_with_no_default_is_needed_and_an_unknown_one_is_not_passed_over(fields, fault):
    with pytest.raises(ValueError, match=fault):
        decode(edited(Sample(np.ones(2)), **fields), Sample)
