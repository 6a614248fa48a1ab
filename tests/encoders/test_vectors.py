import numpy as np
import pytest

from vihje.encoders.vectors import WordVectors
from vihje.errors import VihjeError

BINARY = b"2 2\n" + b"".join(
    word.encode() + b" " + np.array(row, "<f4").tobytes() + b"\n"
    for word, row in [("kissa", [1, 0]), ("pöllö", [0, 3])]
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.vec", "2 2\nkissa 1 0 \npöllö 0 3 \n".encode()),
        ("a.txt", "\ufeffkissa\t1 0\r\n\r\npöllö\t0 3".encode()),
        ("a.bin", BINARY),
    ],
)
def test_formats(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    means = WordVectors.read(tmp_path / name).mean(["Kissa ja pöllö.", "koira"])
    assert means.tolist() == [[0.5, 1.5], [0, 0]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.vec", b"kissa 1 0\nkoira 1\n", "line 2"),
        ("a.vec", b"", "no word vectors"),
        ("a.bin", BINARY[:-4], "not a whole word2vec file"),
        ("a.bin", b"\xba\x16O/\x0c\0\0\0", "Give a .vec file"),
    ],
)
def test_mistakes_are_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(VihjeError, match=message):
        WordVectors.read(tmp_path / name)
