from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vihje.document import Document, Name, Organisation, Sentiment, Span
from vihje.errors import VihjeError
from vihje.formats import Columns, as_documents, table


def test_blank_strings_are_documents_too():
    texts = ["Bolt kasvab", "", " \n"]
    assert list(as_documents(texts)) == [Document(text) for text in texts]


@pytest.mark.parametrize("item", ["Kissa", {"text": "Kissa"}, Document("Kissa")])
def test_a_bare_item_is_one_document(item):
    assert list(as_documents(item)) == [Document("Kissa")]


def test_items_are_taken_one_at_a_time():
    assert next(as_documents(map(str, count()))).text == "0"


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_a_series_gives_ids_and_its_missing_values_are_empty(missing):
    series = pd.Series(["Kissa", missing], index=[7, 0], dtype=object)
    assert list(as_documents(series)) == [Document("Kissa", 7), Document("", 0)]


def test_a_frame_is_a_table():
    dates = pd.to_datetime(["2024-03-05", None])
    frame = pd.DataFrame({"body": ["Kissa", None], "Date": dates, "n": [1.5, None]}, ["a", "b"])
    assert list(as_documents(frame, Columns("body"))) == [
        Document("Kissa", "a", metadata={"date": "2024-03-05", "n": 1.5}),
        Document("", "b", metadata={"n": None}),
    ]
    with pytest.raises(VihjeError, match="no 'text'; its keys are 'body', 'Date', 'n'"):
        list(as_documents(frame))


def test_a_path_is_not_mistaken_for_a_text():
    with pytest.raises(VihjeError, match=r"vihje\.read"):
        list(as_documents(Path("a.txt")))


def test_a_table_has_a_row_for_each_finding():
    mentions = [Span(0, 4, "Bolt"), Span(9, 14, "Bolti")]
    bolt = Organisation("Bolt OÜ", "12", 0.9, mentions, sentiment=Sentiment("positive", 0.8))
    documents = [
        Document("Ei midagi", organisations=[]),
        Document("", None, "et", {"date": "2024"}, names=[Name(0, 4, "Bolt", type="ORG")]),
        Document("", "c", "et", organisations=[bolt]),
    ]
    names = table(documents, "names")
    assert names[["id", "date", "text", "type"]].to_numpy().tolist() == [[1, "2024", "Bolt", "ORG"]]
    [row] = table(documents, "sentiment").to_dict("records")
    assert (row["code"], row["mentions"]) == ("12", "Bolt; Bolti")
    assert (row["sentiment"], row["sentiment_score"]) == ("positive", 0.8)
    assert list(table(documents, "topics").columns) == ["id", "language", "label", "score"]
