"""An Annif or Finto AI project as a source. Any failed request raises an error."""

import json
import logging
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from vihje.document import batches
from vihje.errors import VihjeError, problem
from vihje.learning.sparse import Csr
from vihje.vocabulary import Vocabulary

if TYPE_CHECKING:
    from httpx import Client

log = logging.getLogger(__name__)
BATCH = 32, 500_000  # texts, the most that Annif takes in one call, and their characters
MAX_RESPONSE = 20_000_000  # bytes of an answer, which are 30 times what a full batch needs
EXAMPLE = "https://ai.finto.fi/v1/projects/yso-fi"


@dataclass(frozen=True)
class Remote:
    address: str
    timeout: float

    def __post_init__(self) -> None:
        """This also runs when a model is opened, so the user is always warned."""
        if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w.~%-]+)*/projects/[\w.~%-]+", self.address):
            shown = re.sub(r"//.*@|\?.*", "…", self.address)  # less any password or key
            raise VihjeError(f"{shown!r} is not the address of a project. Write it as {EXAMPLE}.")
        log.warning("This model sends the text of each document to %s.", self.address)

    def language(self) -> str:
        with self._session() as client:
            return str(self._call(client, "GET")["language"])

    def suggest(self, texts: Sequence[str], limit: int, vocabulary: Vocabulary) -> Csr:
        """Concepts that the vocabulary lacks are left out, and blank texts are not sent."""
        filled = [at for at, text in enumerate(texts) if text.strip()]
        found: list[dict[int, float]] = [{} for _ in texts]
        with self._session() as client:
            for batch in batches(filled, *BATCH, size=lambda at: len(texts[at])):
                encodable = (texts[at].encode(errors="replace").decode() for at in batch)
                body = {"documents": [{"text": text} for text in encodable]}
                answers = self._call(client, "POST", f"/suggest-batch?limit={limit}", body)
                for at, answer in zip(batch, answers, strict=True):
                    found[at] = _scores(answer["results"], vocabulary)
        ranking = Csr.from_lists([[*scores] for scores in found], len(vocabulary))
        return ranking.with_data(np.array([score for own in found for score in own.values()]))

    @contextmanager
    def _session(self) -> Iterator["Client"]:
        import httpx

        try:
            with httpx.Client(timeout=self.timeout) as client:
                yield client
        except (httpx.TimeoutException, TimeoutError) as error:
            remedy = "Try again later, or train the ensemble with a longer --set timeout=SECONDS."
            raise problem(self.address, f"no answer in {self.timeout:g} s", remedy) from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            remedy = "Check the address and the connection, and that the service is running."
            raise problem(self.address, f"this source failed ({error})", remedy) from error
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            remedy = f"Give the address of a project, such as {EXAMPLE}."
            raise problem(self.address, "the answer is not one of Annif's", remedy) from error

    def _call(self, client: "Client", method: str, path: str = "", body: Any = None) -> Any:
        """Redirects are not followed, so that text goes only where the user said."""
        content, deadline = bytearray(), time.monotonic() + self.timeout
        with client.stream(method, self.address + path, json=body) as response:
            if not response.is_success:
                cause = f"this source answered with HTTP status {response.status_code}"
                raise problem(self.address, cause, "Check that the project is there and trained.")
            for chunk in response.iter_bytes():
                content += chunk
                if time.monotonic() > deadline:  # the client's own limit is for each read
                    raise TimeoutError
                if len(content) > MAX_RESPONSE:
                    raise ValueError(len(content))
        return json.loads(content)


def _scores(results: list[dict[str, Any]], vocabulary: Vocabulary) -> dict[int, float]:
    """By row, the best first."""
    scores: dict[int, float] = {}
    for result in sorted(results, key=lambda result: -result["score"]):
        if not 0 <= result["score"] <= 1.001:
            raise ValueError(result["score"])
        for row in vocabulary.current.get(result["uri"], ()):
            scores.setdefault(row, min(result["score"], 1))
    return scores
