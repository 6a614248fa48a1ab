import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from vihje.learning.kernel import Kernel
from vihje.learning.sparse import Csr


def matrices(rows, columns):
    return arrays(np.float32, (rows, columns), elements=st.sampled_from([0, 0, 0, 1, 2, 5, -1]))


def sparse(matrix):
    rows, columns = matrix.nonzero()
    return Csr.from_coo(rows, columns, matrix[rows, columns], matrix.shape)


def dense(matrix):
    return matrix.at(np.arange(len(matrix) * matrix.width)).reshape(len(matrix), matrix.width)


@pytest.mark.parametrize("allowance", [10**9, 0], ids=["interpreted", "compiled"])
@given(left=matrices(3, 4), right=matrices(4, 6), count=st.integers(1, 7))
def test_best_is_the_top_of_the_product(allowance, left, right, count):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Kernel, "allowance", allowance)
        best = sparse(left).matmul_topk(sparse(right), count)
    for number, row in enumerate(left @ right):
        own = best.take(np.array([number]))
        assert own.data.tolist() == sorted(row[row > 0], reverse=True)[:count]
        assert row[own.indices].tolist() == own.data.tolist()


@given(matrices(4, 5))
def test_reshaping_keeps_the_values(matrix):
    made = sparse(matrix)
    assert (dense(made.transposed()) == matrix.T).all()
    assert (dense(made.take(np.array([2, 0, 2]))) == matrix[[2, 0, 2]]).all()
    assert (dense(Csr.vstack([made, made])) == np.vstack([matrix, matrix])).all()
    assert (dense(made.where(made.data > 0)) == matrix.clip(0)).all()
    assert np.allclose(dense(made.quantised()), matrix, atol=0.02)
