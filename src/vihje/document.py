"""`Document` and its findings: the record that serves as input, output and gold data."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, MISSING, dataclass, field, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Protocol, Self, TypeVar, get_args, get_origin

from vihje.errors import VihjeError

T = TypeVar("T")
SENTIMENTS = "negative", "neutral", "positive"
EVENT_KINDS = (  # the most serious first
    "insolvency",
    "crime and investigations",
    "fines and sanctions",
    "lawsuits",
    "losses",
    "layoffs and closures",
    "accidents",
    "pollution",
    "security breaches",
    "faults and outages",
    "labour disputes",
)


@dataclass(frozen=True)
class Span:
    """A piece of a document. Offsets count code points: `document.text[start:end]` is `text`.

    Where `field` is "title", they count in `document.title` instead.
    """

    start: int
    end: int
    text: str = ""
    _: KW_ONLY
    field: str | None = None


@dataclass(frozen=True)
class Evidence:
    """Why a subject was suggested: label matches, indicative words, similar training documents."""

    spans: list[Span]
    words: list[str]
    documents: list[str]


@dataclass(frozen=True)
class Subject:
    """A concept of a vocabulary. Gold data may give only the URI or only the label."""

    uri: str | None = None
    label: str | None = None
    score: float | None = None
    notation: str | None = None
    evidence: Evidence | None = None
    source: str | None = None  # the thesaurus that a catalogue names for it, as in MARC's $2


@dataclass(frozen=True)
class Keyword:
    """A key phrase of the document itself. Its score is a weight, not a probability."""

    text: str
    score: float | None = None


@dataclass(frozen=True)
class Topic:
    """One of the user's categories."""

    label: str
    score: float | None = None


@dataclass(frozen=True)
class Name(Span):
    """A named entity of type PER, ORG, LOC, PRO, EVENT or DATE. `base` is its uninflected form."""

    type: str = field(kw_only=True)
    base: str | None = None
    score: float | None = None


@dataclass(frozen=True)
class Sentiment:
    """The tone toward an organisation: negative, neutral or positive."""

    label: str
    score: float | None = None
    sentence: Span | None = None


@dataclass(frozen=True)
class Event:
    """An adverse event of an organisation, with the sentence or headline that reports it."""

    kind: str
    score: float | None = None
    sentence: Span | None = None


@dataclass(frozen=True)
class Link:
    """A registered organisation that some mentions may refer to."""

    name: str
    code: str
    score: float | None = None


@dataclass(frozen=True)
class Organisation:
    """An organisation with all its mentions. `code` is its registry code, if it was linked.

    `status` is set, for example to "bankrupt", if the register says it is not trading normally.
    `parents` are its owners, the nearest first.
    """

    name: str = ""
    code: str | None = None
    score: float | None = None
    mentions: list[Span] = field(default_factory=list)
    alternatives: list[Link] | None = None
    sentiment: Sentiment | None = None
    events: list[Event] | None = None
    title_mentions: list[Span] | None = None
    status: str | None = None
    parents: list[Link] | None = None

    @property
    def all_mentions(self) -> list[Span]:
        """The mentions in the title, and then those in the text."""
        return [*(self.title_mentions or ()), *self.mentions]


FINDINGS: dict[str, type] = {
    "topics": Topic,
    "subjects": Subject,
    "keywords": Keyword,
    "names": Name,
    "organisations": Organisation,
}
LISTS = FINDINGS | {"title_names": Name, "rejected_subjects": Subject}


@dataclass(frozen=True)
class Document:
    """A text and what is known of it. A layer is None until it has been computed or given."""

    text: str
    id: str | int | None = None
    language: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    topics: list[Topic] | None = None
    subjects: list[Subject] | None = None
    keywords: list[Keyword] | None = None
    names: list[Name] | None = None
    organisations: list[Organisation] | None = None
    rejected_subjects: list[Subject] | None = None  # by a person who reviewed the suggestions
    error: str | None = None
    _: KW_ONLY
    error_code: str | None = None  # the kind of error, for programs and translations
    title_names: list[Name] | None = None
    original: bytes | None = field(default=None, repr=False, compare=False)  # a MARC record as read

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """Build a document from a dict. Unknown keys and ill-fitting values become metadata."""
        if "text" not in record:
            keys = ", ".join(map(str, record)) or "none"
            raise VihjeError(f"The record has no 'text'. Its keys are: {keys}.")
        known: dict[str, Any] = {"text": _parse(str | None, record["text"], "text") or ""}
        metadata: dict[str, Any] = {}
        for key, value in record.items():
            if key == "metadata" and isinstance(value, Mapping):
                metadata.update(value)
            elif key in LISTS and _is_records(value):
                known[key] = [_parse(LISTS[key], item, key, known["text"]) for item in value]
            elif key in ("id", "language", "error", "error_code") and isinstance(value, str | None):
                known[key] = value or None
            elif key == "id" and isinstance(value, int):
                known[key] = value
            elif key != "text":
                metadata[key] = value
        return cls(**known, metadata=metadata)

    def to_record(self) -> dict[str, Any]:
        record: dict[str, Any] = {"id": self.id, "language": self.language} | _to_json(self)
        record.pop("original", None)
        return record | {"metadata": self.metadata}

    @property
    def title(self) -> str:
        """The title in the metadata, or an empty string."""
        title = self.metadata.get("title")
        return title if isinstance(title, str) and title.strip() else ""

    @property
    def titled_text(self) -> str:
        """The title, an empty line and the text; or the text alone, if it begins with the title."""
        title = self.title
        is_repeated = title in self.text[: len(title) + 100]
        return self.text if is_repeated else f"{title}\n\n{self.text}"


class Step(Protocol):
    """Computes one layer. It is called from several threads, and never with a blank text."""

    @property
    def languages(self) -> Collection[str]: ...

    def __call__(self, documents: Sequence[Document]) -> Sequence[list[Any]]:
        """Return each document's findings, which must not depend on the rest of the batch."""


def batches(
    items: Iterable[T],
    count: int,
    characters: int,
    size: Callable[[Any], int] = lambda document: len(document.text),
) -> Iterator[list[T]]:
    """Group items into lists, ending each at `count` items or a total `size` of `characters`."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item)
        if len(batch) >= count or total >= characters:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _is_records(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, Mapping) for item in value)


@cache
def _field_types(kind: type) -> dict[str, tuple[Any, bool]]:
    """Return each field's type without `| None`, and whether the field is required."""
    types = {f: get_args(f.type)[0] if f.default is None else f.type for f in fields(kind)}
    return {f.name: (own, f.default is f.default_factory is MISSING) for f, own in types.items()}


def _parse(kind: Any, value: Any, where: str, text: str = "") -> Any:
    """Build a value of the annotated type from JSON. A span with no text takes it from `text`."""
    if isinstance(kind, UnionType):
        return None if value is None else _parse(get_args(kind)[0], value, where, text)
    if isinstance(value, list) and get_origin(kind) is list:
        return [_parse(get_args(kind)[0], item, where, text) for item in value]
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, Mapping):
        parts = {}
        for name, (part, required) in _field_types(kind).items():
            if type(given := value.get(name)) is part:
                parts[name] = given
            elif required or given is not None:
                parts[name] = _parse(part, given, f"{where}.{name}", text)
        if issubclass(kind, Span) and "field" not in parts:
            parts.setdefault("text", text[parts["start"] : parts["end"]])
        return kind(**parts)
    if type(value) is kind or (type(value) is int and kind in (float, str)):
        return kind(value)
    found = "missing" if value is None else f"{value!r:.40}"
    raise VihjeError(f"'{where}' should be of type {kind.__name__}, but is {found}.")


def _to_json(value: Any) -> Any:
    """Convert a dataclass to JSON values. Fields that are None are left out, except `code`."""
    if isinstance(value, list):
        return [_to_json(item) for item in value]
    if not hasattr(value, "__dataclass_fields__"):
        return value
    return {
        key: part if type(part) in (str, float, int, NoneType) else _to_json(part)
        for key, part in vars(value).items()
        if part is not None or key == "code"
    }
