"""Lists of names with their types, found in any inflected form."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from vihje.document import Document, Name
from vihje.errors import problem
from vihje.formats.tables import column_key, read_tables
from vihje.text.dictionary import dictionary
from vihje.text.phrases import PhraseMatcher
from vihje.text.tokens import WORD, normalise_word, word_matches
from vihje.text.words import MatchType, WordBatch

NOT_A_NAME = "NONE"
COLUMNS = {"name": "name", "nimi": "name", "type": "type", "tyyppi": "type", "tüüp": "type"}


class NameList:
    def __init__(self, types: Mapping[str, str]) -> None:
        """`types` maps each name to its entity type."""
        self._names, self._types = [*types], [*types.values()]
        self._matcher = cache(lambda language: PhraseMatcher.of(self._names, language))

    def find(self, document: Document) -> list[Name]:
        """Every match, overlapping ones too. Of those with one span, the closest comes first."""
        text, language = document.text, str(document.language)
        words = word_matches(text)
        matches = self._matcher(language).find(
            WordBatch.of([[word[0] for word in words]], language)
        )
        found = []
        for phrase, first, last, match_type in zip(
            *(column.tolist() for column in matches), strict=True
        ):
            start, end, listed = words[first].start(), words[last - 1].end(), self._names[phrase]
            written = text[start:end]
            # A stem is for words that the dictionary lacks: `En` is no form of `Enn`.
            loosest = MatchType.LEMMA if written.lower() in dictionary(language) else MatchType.STEM
            if match_type <= loosest and _is_written_alike(written, listed):
                name = Name(start, end, written, type=self._types[phrase], base=listed)
                found.append(((start, -end, written != listed, match_type), name))
        return [name for _, name in sorted(found, key=lambda match: match[0])]


def _is_written_alike(written: str, listed: str) -> bool:
    """The matcher ignores capitals and punctuation, but `kask` (a birch) is not `Kask`."""
    marks = set(WORD.sub("", written)) - set(listed)
    return (
        (written[0].isupper() or not listed[0].isupper())
        and (
            normalise_word(written)[:2].isupper() or not listed[:2].isupper() or listed[1:2] == " "
        )
        and all(map(str.isspace, marks))
        and written.count("\n") < 2
    )


def without_overlaps(names: Iterable[Name]) -> list[Name]:
    """Resolve overlaps and sort by offset. The longer name wins, and then the one given first."""
    kept, taken = [], set[int]()
    for name in sorted(names, key=lambda name: name.start - name.end):
        if taken.isdisjoint(places := range(name.start, name.end)):
            taken.update(places)
            kept.append(name)
    return sorted(kept, key=lambda name: name.start)


def read_lists(paths: Sequence[str]) -> dict[str, str]:
    """Tables of a name and a type, with or without a header. A later row overrules an earlier."""
    return {name: kind for path in paths for name, kind in _rows(path)}


def _rows(path: str) -> Iterator[tuple[str, str]]:
    for table in read_tables(path, COLUMNS.__contains__):
        header = [COLUMNS.get(column_key(cell)) for cell in table.header] or ["name", "type"]
        if not {"name", "type"} <= {*header}:
            raise table.column_error(
                "a name list needs 'name' and 'type'", "Rename or add columns."
            )
        for line, cells in table.rows:
            if table.header:
                table.record(line, cells)  # refuses a row whose cells have moved
            else:
                cells = [cell for cell in cells if cell.strip()]
            row = dict(zip(header, cells, strict=False))
            name, kind = (
                normalise_word(" ".join(row.get(key, "").split())) for key in ("name", "type")
            )
            if not (WORD.search(name) and re.fullmatch(r"[^\W\d][\w-]*", kind)) or (
                len(cells) > 2 and not table.header
            ):
                remedy = f"Give a name and its type, such as ORG, or {NOT_A_NAME} to remove it."
                raise problem(path, f"the row is {cells!r:.80}", remedy, table.place(line))
            yield name, kind.upper()
