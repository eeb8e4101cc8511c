import numpy as np
from scipy import sparse

from kbindex.arrays import by_row, matrix, ranked_entries, row_norms, top_entries


def test_many_short_rows_may_ask_for_more_entries_than_32_bits_count():
    size = 50_000
    values = sparse.eye_array(size, dtype=np.float32, format="csr")
    assert (top_entries(values, size) != values).nnz == 0


def test_entries_are_ranked_and_shared_out_to_their_rows():
    best = ranked_entries(matrix([0, 0, 0, 0, 2, 2], [0, 1, 2, 3, 1, 2], (4, 4), [1, 5, 3, 3, -1, 2]), 3)
    assert by_row(best.col.tolist(), best.row, 4) == [(1, 2, 3), (), (2,), ()]


def test_norms_of_rows_between_empty_ones():
    values = matrix([1, 1, 3], [0, 1, 1], (5, 2), [3, -4, 2])
    assert row_norms(values).tolist() == [0, 5, 0, 2, 0]
    assert row_norms(values, order=1).tolist() == [0, 7, 0, 2, 0]
