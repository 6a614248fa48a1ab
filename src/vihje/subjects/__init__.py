"""Subjects: which concepts of a vocabulary fit a document."""

from vihje.subjects.feedback.learning import forget, learn, learned, with_feedback
from vihje.subjects.indexer import Indexer
from vihje.subjects.loading import load
from vihje.subjects.methods import METHODS

__all__ = ["METHODS", "Indexer", "forget", "learn", "learned", "load", "with_feedback"]
