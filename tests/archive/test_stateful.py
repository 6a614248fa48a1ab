"""Any sequence of writes in two projects, checked against plain dictionaries."""

import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
)

from vihje.archive import Archive, Place, Query
from vihje.document import (
    SENTIMENTS,
    Document,
    Event,
    Organisation,
    Sentiment,
    Span,
    Subject,
    Topic,
)
from vihje.subjects import learn, learned

MODEL = Path(__file__).parents[1] / "subjects" / "format-1"
BODIES = (
    "Korvike ja Kuusevaik kertoivat tiistaina, että yhteinen saha seisoo koko kevään ajan, koska "
    "tukkipuu on kallista ja sahatavaran kysyntä on Keski-Euroopassa pysynyt pitkään heikkona.",
    "Korvike ja Kuusevaik rakentavat rannikolle tuulipuiston, jonka sähköstä puolet on jo myyty "
    "pitkällä sopimuksella paikalliselle teollisuudelle ja loput lähiseudun kotitalouksille.",
)
COMPANIES = {"Korvike": Span(0, 7, "Korvike"), "Kuusevaik": Span(11, 20, "Kuusevaik")}
URIS = [f"http://example.org/{name}" for name in ("birds", "debt", "exports")]
KINDS = st.lists(st.sampled_from(["insolvency", "losses"]), unique=True).map(sorted)
PROJECTS = st.sampled_from(["books", "news"])
DATES = st.sampled_from([None, "2026", "2026-05", "2026-05-04", "2026-05-05", "2026-09-30"])
FINDINGS = st.fixed_dictionaries(
    {
        "topics": st.sampled_from([[Topic("talous", 0.9)], [Topic("luonto", 0.9)]]),
        "subjects": st.lists(st.sampled_from([Subject(u, u, 0.5) for u in URIS]), unique=True),
        "organisations": st.tuples(
            *(
                st.builds(
                    Organisation,
                    st.just(name),
                    st.sampled_from([None, str(span.start)]),
                    mentions=st.just([span]),
                    sentiment=st.sampled_from([*map(Sentiment, SENTIMENTS[:2])]),
                    events=st.sampled_from([[], [], [Event("losses")]]),
                )
                for name, span in COMPANIES.items()
            )
        ).map(list),
    }
)
ANY = st.runner().flatmap(lambda machine: st.sampled_from(sorted(machine.texts)))
has_documents = precondition(lambda machine: machine.texts)


class ArchiveMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.temporary = TemporaryDirectory()
        self.folder = Path(self.temporary.name)
        archive = Archive(self.folder / "archive.sqlite", create=True)
        self.archives = {name: archive.of(name) for name in ("books", "news")}
        self.texts, self.erased = {}, []  # by number; and the words that only deleted ones had
        self.findings, self.verdicts, self.corrections = {}, {}, {}  # by project and number

    def teardown(self):
        self.temporary.cleanup()

    def store(self, project, text, findings, date=None):
        document = Document(text, language="fi", metadata={"date": date}, **findings)
        ((number, _),) = self.archives[project].add(document)
        assert self.texts.setdefault(number, text) == text
        self.findings[project, number] = findings

    @initialize(project=PROJECTS, findings=FINDINGS, date=DATES)
    def begin(self, project, findings, date):
        self.add(project, BODIES[0], findings, date)

    @rule(project=PROJECTS, body=st.sampled_from(BODIES), findings=FINDINGS, date=DATES)
    def add(self, project, body, findings, date):
        self.store(project, f"{body} qwzx{len(self.texts) + len(self.erased)}q", findings, date)

    @has_documents
    @rule(number=ANY, date=DATES)
    def add_a_near_copy(self, number, date):
        """With the same findings, so that the two are folded."""
        project, findings = next((p, own) for (p, n), own in self.findings.items() if n == number)
        self.add(project, self.texts[number].rpartition(" ")[0], findings, date)

    @has_documents
    @rule(project=PROJECTS, number=ANY, findings=FINDINGS, date=DATES)
    def analyze_again(self, project, number, findings, date):
        self.store(project, self.texts[number], findings, date)

    @has_documents
    @rule(project=PROJECTS, number=ANY, uri=st.sampled_from(URIS), accepted=st.booleans())
    def decide_a_subject(self, project, number, uri, accepted):
        self.archives[project].decide_subject(number, uri, accepted)
        self.verdicts[project, number, uri] = accepted

    @precondition(lambda machine: machine.findings)
    @rule(data=st.data(), index=st.integers(0, 1), label=st.sampled_from(SENTIMENTS), kinds=KINDS)
    def correct_a_company(self, data, index, label, kinds):
        project, number = data.draw(st.sampled_from(sorted(self.findings)))
        self.archives[project].decide_sentiment(number, Place(index=index), label)
        self.archives[project].decide_events(number, Place(index=index), kinds)
        self.corrections[project, number, index] = label, kinds

    @precondition(lambda machine: machine.verdicts or machine.corrections)
    @rule(data=st.data())
    def undo(self, data):
        project, number, on = key = data.draw(st.sampled_from([*self.verdicts, *self.corrections]))
        if self.corrections.pop(key, None):
            self.archives[project].decide_sentiment(number, Place(index=on), None)
            self.archives[project].decide_events(number, Place(index=on), None)
        else:
            self.archives[project].decide_subject(number, on, None)
            del self.verdicts[key]

    @has_documents
    @rule(project=PROJECTS, number=ANY)
    def delete(self, project, number):
        assert self.archives[project].delete(number)
        self.erased.append(self.texts.pop(number).split()[-1])
        for table in self.findings, self.verdicts, self.corrections:
            for key in [key for key in table if key[1] == number]:
                del table[key]
        self.assert_erased(self.folder.glob("archive.*"))

    @rule(project=PROJECTS)
    def learn(self, project):
        if not (model := self.folder / project).exists():
            shutil.copytree(MODEL, model)
        learn(model, self.archives[project].decided())
        assert verdicts_in(learned(model)) == self.verdicts_of(project)
        self.assert_erased(model.glob("feedback.*"))

    def verdicts_of(self, project):
        return {(self.texts[n], u): v for (p, n, u), v in self.verdicts.items() if p == project}

    def assert_erased(self, files):
        assert not [w for file in files for w in self.erased if w.encode() in file.read_bytes()]

    @invariant()
    def every_text_and_decision_is_whole(self):
        for project, archive in self.archives.items():
            stored = {one.number: one.document for one in archive.get_many(archive.find(Query()))}
            assert {number: document.text for number, document in stored.items()} == self.texts
            assert verdicts_in(archive.decided()) == self.verdicts_of(project)
            for number, document in stored.items():
                findings = self.findings.get((project, number), {})
                assert document.topics == findings.get("topics")
                assert [*map(summary, document.organisations or ())] == [
                    self.corrections.get((project, number, index), summary(one))
                    for index, one in enumerate(findings.get("organisations", ()))
                ]

    @has_documents
    @rule(project=PROJECTS, text=st.sampled_from(["", "saha", "-saha"]), data=st.data())
    def every_count_is_what_it_opens(self, project, text, data):
        archive, query = self.archives[project], Query(text)
        for _ in range(3):  # clicks, one upon another
            results, narrower = archive.search(query, limit=0), [query]
            for kind, counts in results.facets.items():
                for count in counts:
                    narrower.append(clicked(query, kind, count.value))
                    assert archive.search(narrower[-1], limit=0).total == count.count
                    assert {*archive.find(narrower[-1])} <= {*archive.find(query)}
            query = data.draw(st.sampled_from(narrower))


def clicked(query, kind, value):
    if kind == "review":
        return replace(query, reviewed=value == "reviewed")
    return replace(query, **{kind: [*getattr(query, kind), value]})


def summary(organisation):
    return organisation.sentiment.label, [event.kind for event in organisation.events]


def verdicts_in(documents):
    return {
        (document.text, subject.uri): accepted
        for document in documents
        for accepted, subjects in ((True, document.subjects), (False, document.rejected_subjects))
        for subject in subjects
    }


TestArchive = ArchiveMachine.TestCase
TestArchive.settings = settings(max_examples=12, stateful_step_count=25)
