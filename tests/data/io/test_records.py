"""Rows and cells are found as the csv module finds them, wherever words and pieces of the text end."""

import csv
import io
from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from learnerapp.common.threads import using_threads
from learnerapp.data.io import bits, records
from learnerapp.data.io.records import Records


@given(
    st.lists(st.lists(st.text('ab,"\n é', max_size=30), min_size=2, max_size=5), min_size=1, max_size=12),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.sampled_from([64, 128, 1 << 20]),
)
def test_rows_and_their_lengths_are_those_that_were_written(rows, quoting, piece):
    csv.writer(stream := io.StringIO(), quoting=quoting, lineterminator="\n").writerows(rows)
    with patch.object(bits, "PIECE", piece), patch.object(records, "PIECE", piece), using_threads(3):
        found = Records(stream.getvalue().encode(), ",")
        assert (found.lengths.tolist(), found.open_line) == ([*map(len, rows)], None)
    assert [next(csv.reader([found.block(row, row + 1).decode()])) for row in range(len(found))] == rows


@given(st.lists(st.booleans(), max_size=300), st.data())
def test_flags_in_words_give_what_plain_arrays_give(listed, data):
    flags = np.array(listed, bool)
    words, places = bits.packed(flags), np.arange(len(flags))
    start, stop = sorted(data.draw(st.integers(0, len(flags))) for _ in range(2))
    assert bits.unpacked(words, start, stop).tolist() == listed[start:stop]
    assert bits.count_before(words, places).tolist() == (np.cumsum(flags) - flags).tolist()
    assert bits.are_set(bits.running_parity(words), places).tolist() == (np.cumsum(flags) % 2 == 1).tolist()
    assert bits.are_set(bits.delayed(words), places).tolist() == [True, *listed][:-1]
