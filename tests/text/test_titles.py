from dataclasses import replace

from vihje.document import Document, Event, Name, Organisation, Sentiment, Span
from vihje.text.titles import join_title, split_title

TITLE, TEXT = "Koondab ka Velko", "Velko sulgeb tehase."
HEADLINE = Span(0, 16, TITLE, field="title")
ANALYZED = Document(
    TEXT,
    metadata={"title": TITLE},
    names=[Name(0, 5, "Velko", type="ORG")],
    title_names=[Name(11, 16, "Velko", type="ORG", field="title")],
    organisations=[
        Organisation(
            "Velko",
            mentions=[Span(0, 5, "Velko")],
            title_mentions=[Span(11, 16, "Velko", field="title")],
            sentiment=Sentiment("negative", sentence=Span(0, 20, TEXT)),
            events=[Event("layoffs and closures", sentence=HEADLINE)],
        )
    ],
)


def test_once_joined_a_name_in_the_title_is_a_name_like_any_other():
    whole = join_title(ANALYZED)
    [velko] = whole.organisations
    spans = [*whole.names, *velko.mentions, velko.sentiment.sentence, velko.events[0].sentence]
    assert [whole.text[span.start : span.end] for span in spans] == ["Velko"] * 4 + [TEXT, TITLE]
    assert (whole.title_names, velko.title_mentions) == (None, None)


def test_splitting_undoes_joining():
    assert split_title(join_title(ANALYZED), TEXT) == ANALYZED


def test_a_record_keeps_what_lies_in_the_title():
    assert Document.from_record(ANALYZED.to_record()) == ANALYZED


def test_a_span_that_runs_past_the_title_is_cut_at_its_end():
    whole = replace(join_title(ANALYZED), names=[Name(11, 23, "Velko\n\nVelko", type="ORG")])
    assert split_title(whole, TEXT).title_names == ANALYZED.title_names


def test_a_text_that_begins_with_its_title_is_left_as_it_is():
    document = Document(f"{TITLE}\n{TEXT}", metadata={"title": TITLE})
    assert join_title(document) is document
