"""What Finnish and Estonian documents are about, and who is in them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # a name that is imported as itself is public to type checkers
    from vihje.analyzer import Analyzer as Analyzer
    from vihje.document import Document as Document
    from vihje.document import Event as Event
    from vihje.document import Evidence as Evidence
    from vihje.document import Keyword as Keyword
    from vihje.document import Link as Link
    from vihje.document import Name as Name
    from vihje.document import Organisation as Organisation
    from vihje.document import Sentiment as Sentiment
    from vihje.document import Span as Span
    from vihje.document import Subject as Subject
    from vihje.document import Topic as Topic
    from vihje.errors import VihjeError as VihjeError
    from vihje.evaluation import compare as compare
    from vihje.evaluation import evaluate as evaluate
    from vihje.formats import read as read
    from vihje.formats import table as table
    from vihje.formats import write as write
    from vihje.layer import Layer as Layer
    from vihje.subjects import forget as forget
    from vihje.subjects import learn as learn
    from vihje.training import train as train

__version__ = "0.2.0"

_EXPORTS = {
    "analyzer": "Analyzer",
    "formats": "read write table",
    "training": "train",
    "subjects": "learn forget",
    "evaluation": "evaluate compare",
    "document": (
        "Document Subject Evidence Keyword Topic Span Name Organisation Link Sentiment Event"
    ),
    "layer": "Layer",
    "errors": "VihjeError",
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = [*_MODULES]


def __getattr__(name: str) -> Any:
    """Import each public name on first use, so that `import vihje` costs nothing."""
    if name not in _MODULES:
        raise AttributeError(f"module 'vihje' has no attribute {name!r}")
    return getattr(import_module(f"vihje.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
