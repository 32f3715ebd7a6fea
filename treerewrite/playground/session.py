"""The answers to the page's questions. Each public method of `Questions` and `Asked` is one."""

import json
import os
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Lock
from time import monotonic
from typing import Any

from treerewrite.corpus.parallel import usable_cores
from treerewrite.corpus.stitching import stitched
from treerewrite.errors import ActionError, TreerewriteError
from treerewrite.playground import drafting, jobs, problems
from treerewrite.playground.building import Built, build
from treerewrite.playground.corpus import Corpus, Target
from treerewrite.playground.document import Disk, Document
from treerewrite.playground.places import Json
from treerewrite.playground.worker_pool import Lane
from treerewrite.resources import GRAMMAR

_BATCH = 10
"""Chunks in one job: about 30,000 words."""
_SLICE_SECONDS = 0.12
_MOST_LINTED = 100
"""Above so many chunks, lint goes without the corpus."""
_MOST_CARDS = 50


class Stopped(TreerewriteError):
    """A failure that has a place in the editor."""

    def __init__(self, problem: Json) -> None:
        super().__init__(problem["message"])
        self.problem = problem


class Session:
    """One rule file and one corpus, for any number of tabs. Close it to end its workers."""

    def __init__(self, document: Document, corpus: Corpus, target: Target | None = None) -> None:
        self.document, self.corpus, self.target = document, corpus, target
        self.quick = Lane(min(max(usable_cores(), 2), 4), 2, jobs.warm_up)
        self.slow = Lane(1, 30, problems.warm_up, niceness=10)
        self.threads = ThreadPoolExecutor(4 * self.quick.count)
        self.newest: dict[str, int] = {}
        self.builds: OrderedDict[tuple[str, int, str], tuple[Built | None, Json]] = OrderedDict()
        self.lock = Lock()

    def close(self) -> None:
        self.quick.close()
        self.slow.close()
        self.threads.shutdown(cancel_futures=True)


class Questions:
    """Those that need no rules."""

    def __init__(self, session: Session) -> None:
        self._document, self._corpus, self._target = session.document, session.corpus, session.target

    def session(self) -> Json:
        path, target, size = self._document.path, self._target, len(self._corpus.ids)
        return {
            "path": path,
            "name": os.path.basename(path),
            "disk": self.file(),
            "grammar": json.loads((GRAMMAR / "rules.tmLanguage.json").read_bytes()),
            "vocabulary": self._corpus.vocabulary.as_json(),
            "corpus": {
                "sentences": size,
                "target": target and target.name,
                "distance": target and sum(target.before) / size,
            },
        }

    def file(self) -> Disk:
        return self._document.read()

    def save(self, text: str, base: str | None) -> Disk:
        return self._document.save(text, base)

    def find(self, wanted: str) -> Json:
        return {"sentences": self._corpus.find(wanted)}


class Asked:
    """Those about one version of a tab's text. Their jobs are dropped once the tab has a newer one."""

    def __init__(self, session: Session, text: str, tab: str, version: int) -> None:
        self._session, self._corpus, self._target = session, session.corpus, session.target
        self._text, self._key = text, (tab, version, text)
        self._wanted = lambda: session.newest[tab] <= version
        with session.lock:
            session.newest[tab] = max(version, session.newest.get(tab, 0))

    def _built(self) -> tuple[Built | None, Json]:
        session = self._session
        found = session.builds.get(self._key)
        if not found:
            found = session.quick.run(partial(build, self._text, session.document.path), self._wanted)
        with session.lock:
            if found[0]:
                session.builds[self._key] = found
                session.builds.move_to_end(self._key)
            if len(session.builds) > 8:
                session.builds.popitem(last=False)
        return found

    def _run[Result](self, job: Callable[..., Result], *arguments: Any, slow: bool = False) -> Result:
        built, _ = self._built()
        if not built:
            raise TreerewriteError("Mend the mistakes in the rules first.")
        lane = self._session.slow if slow else self._session.quick
        try:
            return lane.run(partial(job, built, *arguments), self._wanted)
        except ActionError as error:
            raise Stopped(jobs.blamed(built, error)) from None

    def build(self) -> Json:
        return self._built()[1]

    def scan(self, start: int, eager: bool) -> Json:
        """Count from the chunk `start` for a moment or, if `eager`, only until there is something to show."""
        parts, width = self._corpus.parts, self._session.quick.count
        found: list[jobs.Scanned] = []
        due = monotonic() + _SLICE_SECONDS
        while (
            start < len(parts) and monotonic() < due and not (eager and any(each.matched for each in found))
        ):
            size = _BATCH if start else 1
            batches = [parts[at : at + size] for at in range(start, len(parts), size)[:width]]
            found += self._session.threads.map(lambda b: self._run(jobs.scan, b, bool(self._target)), batches)
            start += size * width
        gain = 0
        if target := self._target:
            measured = [number for each in found for number in each.measured]
            after = target.distances([each.trees for each in found if each.trees], measured)
            gain = sum(after) - sum(target.before[number] for number in measured)
        return {
            "rules": [[name, *counts] for each in found for name, counts in each.rules.items()],
            "matched": [number for each in found for number in each.matched],
            "failed": [number for each in found for number in each.failed],
            "failure": next((each.failure for each in found if each.failure), None),
            "changed": sum(len(each.changed) for each in found),
            "gain": gain,
            "read": parts[start].first if start < len(parts) else len(self._corpus.ids),
            "next": start if start < len(parts) else None,
        }

    def cards(self, sentences: Sequence[int], rule: str | None) -> Json:
        numbers = sentences[:_MOST_CARDS]
        cards, trees = self._run(jobs.cards, [self._corpus[number] for number in numbers], rule)
        if self._target:
            distances = self._target.distances([trees], [number for number in numbers for _ in range(2)])
            for nth, card in enumerate(cards):
                card["distance"] = distances[2 * nth : 2 * nth + 2]
        return {"cards": cards}

    def step(self, sentence: int, step: int) -> Json:
        return self._run(jobs.step, self._corpus[sentence], step)

    def why(self, sentence: int, rule: str) -> Json:
        return self._run(jobs.why, self._corpus[sentence], rule)

    def lint(self) -> Json:
        chunks = self._corpus.chunks
        return self._run(problems.lint, chunks if len(chunks) <= _MOST_LINTED else None, slow=True)

    def test(self, rule: str | None = None) -> Json:
        return self._run(problems.properties, rule, slow=True) if rule else self._run(problems.examples)

    def keep(self, sentence: int, rule: str | None, counter: bool) -> Json:
        return self._run(drafting.keep, self._corpus[sentence], rule, counter)

    def start(self, sentence: int, rule: str | None, words: Sequence[int], after: bool) -> Json:
        return self._run(drafting.start, self._corpus[sentence], rule, words, after)

    def tidy(self) -> Json:
        return self._session.quick.run(partial(drafting.tidy, self._text, self._session.document.path))

    def corpus(self) -> bytes:
        """All of it rewritten, or the first failure."""
        chunks = self._corpus.chunks
        if len({chunk.layout.names for chunk in chunks}) > 1:
            raise TreerewriteError("The files have different columns, so they cannot go into one download.")
        built, _ = self._built()
        if built and built.regroups:  # Their work on one chunk reaches into the next, so it is one long job.
            return b"".join(stitched(self._run(jobs.rewritten, chunks, slow=True)))
        batches = [chunks[at : at + _BATCH] for at in range(0, len(chunks), _BATCH)]
        passages = (passage for batch in batches for passage in self._run(jobs.rewritten, batch))
        return b"".join(stitched(passages))
