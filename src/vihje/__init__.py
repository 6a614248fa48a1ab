"""What Finnish and Estonian documents are about, and who is in them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vihje.analyzer import Analyzer
    from vihje.document import Document
    from vihje.errors import VihjeError
    from vihje.evaluation import compare, evaluate
    from vihje.formats import read, table
    from vihje.subjects import forget, learn
    from vihje.training import train

__all__ = [
    "Analyzer",
    "Document",
    "VihjeError",
    "compare",
    "evaluate",
    "forget",
    "learn",
    "read",
    "table",
    "train",
]

_MODULES = {
    "Analyzer": "analyzer",
    "Document": "document",
    "VihjeError": "errors",
    "compare": "evaluation",
    "evaluate": "evaluation",
    "forget": "subjects",
    "learn": "subjects",
    "read": "formats",
    "table": "formats",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    """Import each public name on first use, so that `import vihje` costs nothing."""
    if name not in _MODULES:
        raise AttributeError(f"module 'vihje' has no attribute {name!r}")
    return getattr(import_module(f"vihje.{_MODULES[name]}"), name)
