import pytest

from vihje import Document, VihjeError

RECORD = {
    "id": "a1",
    "language": "et",
    "text": "Kastemaale määrati trahv.",
    "metadata": {"title": None},
    "topics": [{"label": "majandus", "score": 0.8}],
    "subjects": [{"uri": "http://example.org/fines", "label": "trahvid", "score": 0.6}],
    "keywords": [],
    "names": [{"start": 0, "end": 10, "text": "Kastemaale", "type": "ORG", "base": "Kastemaa"}],
    "organisations": [
        {
            "name": "Kastemaa",
            "code": None,
            "mentions": [{"start": 0, "end": 10, "text": "Kastemaale"}],
            "sentiment": {"label": "negative", "score": 0.9},
        }
    ],
}


def test_a_record_comes_back_as_it_went_in():
    assert Document.from_record(RECORD).to_record() == RECORD


def test_a_span_given_by_its_offsets_gets_its_text():
    record = {"text": "Se on Nokia.", "organisations": [{"mentions": [{"start": 6, "end": 11}]}]}
    assert Document.from_record(record).organisations[0].mentions[0].text == "Nokia"


def test_keys_of_the_users_own_are_kept_as_metadata():
    own = {"url": "http://example.org/1", "keywords": "kissat; koirat", "topics": ["urheilu"]}
    document = Document.from_record({"text": "Kissa", **own})
    assert (document.metadata, document.keywords) == (own, None)


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"body": "Kissa"}, "no 'text'. Its keys are: body"),
        ({"text": "", "names": [{"start": 0, "type": "ORG"}]}, "'names.end' .* missing"),
        ({"text": "", "topics": [{"label": "a", "score": "high"}]}, "'topics.score' .* 'high'"),
    ],
)
def test_a_bad_record_names_the_field(record, message):
    with pytest.raises(VihjeError, match=message):
        Document.from_record(record)
