import pytest

from vihje.document import Document, Name
from vihje.names.common_nouns import without_common_nouns


@pytest.mark.parametrize(
    ("text", "score", "is_kept"),
    [
        ("Telakka kaatui. Brimex vaikenee.", 0.6, False),
        ("Brimex vaikenee\n\nTelakka kaatui.", 0.6, False),
        ("Telakka kaatui. Brimex myi telakkansa.", 0.75, False),
        ("Telakka kaatui. Brimex vaikenee.", 0.75, True),
        ("Telakka kaatui. Brimex osti Telakan.", 0.6, True),
        ("Brimex ja Telakka kaatuivat.", 0.6, True),
        ("Telakka kaatui.", 0.6, True),
    ],
)
def test_an_unsure_common_noun_at_the_beginning_of_a_sentence(text, score, is_kept):
    noun, *others = names = [
        Name(text.index(word), text.index(word) + len(word), word, type="ORG", score=score)
        for word in ("Telakka", "Brimex")
        if word in text
    ]
    kept = without_common_nouns(Document(text, language="fi"), names)
    assert kept == [noun] * is_kept + others
