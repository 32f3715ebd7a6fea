"""Loading rules, and applying them to sentences, text and files."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, overload

from treerewrite.corpus.chunks import read_chunks, text_chunks
from treerewrite.corpus.output import archive_of, encoding_of_rewrite, open_for_packed
from treerewrite.corpus.reading_options import OnError, check_on_error
from treerewrite.corpus.sources import Inputs, PathLike, Progress, expand
from treerewrite.errors import Diagnostic, SentenceError
from treerewrite.language.files import Files, decode
from treerewrite.matcher.program import Program
from treerewrite.matcher.tracing import Tracer
from treerewrite.matcher.watchers import Watcher
from treerewrite.ruleset import cache
from treerewrite.ruleset.report import Report
from treerewrite.ruleset.rewriting import Rewriter, rewrite
from treerewrite.trees.sentence import Sentence

if TYPE_CHECKING:
    from conllu import TokenList

    from treerewrite.language.syntax import RuleFile

Names = str | Iterable[str]
type Rules = RuleSet | PathLike | None


class RuleSet:
    """Compiled rules. Make one with `load` or `compile`. It can be pickled, and shared between threads."""

    def __init__(self, file: RuleFile, warnings: Sequence[Diagnostic] = ()) -> None:
        from treerewrite.compiler.rules import compile_file

        self.program: Program = compile_file(file)
        self.warnings = list(warnings)
        self._file: RuleFile | bytes = file

    def __getstate__(self) -> dict[str, Any]:
        """The syntax tree is packed apart, so that only those who ask for it pay for unpacking it."""
        import pickle

        return {
            **vars(self),
            "_file": self._file if isinstance(self._file, bytes) else pickle.dumps(self._file),
        }

    def __repr__(self) -> str:
        return f"<RuleSet: {', '.join(self.names)}>"

    @property
    def file(self) -> RuleFile:
        """The checked syntax tree."""
        if isinstance(self._file, bytes):
            import pickle

            file: RuleFile = pickle.loads(self._file)
            self._file = file
        return self._file

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the rules, in the order in which they run."""
        return self.program.names

    def select(self, *, only: Names = (), skip: Names = ()) -> RuleSet:
        """Some of the rules, in the same order. A name may have `*`, or be several with commas between."""
        from treerewrite.language.selection import select

        return RuleSet(select(self.file, _split(only), _split(skip)), self.warnings)

    def run(self, sentence: Sentence, watcher: Watcher | None = None) -> dict[int, int]:
        """Rewrite a `Sentence` in place. For each rule that matched, by its index, give how often it did."""
        return self.program.run(sentence, watcher)

    @overload
    def apply(self, source: str, *, trace: bool = False) -> str: ...
    @overload
    def apply(self, source: TokenList, *, trace: bool = False) -> TokenList: ...
    def apply(self, source: str | TokenList, *, trace: bool = False) -> str | TokenList:
        """Rewrite a `conllu.TokenList`, or CoNLL-U text of any length, and give a new one."""
        if isinstance(source, str):
            pieces: list[bytes] = []
            rewrite(Rewriter(self.program, trace), text_chunks(source), pieces.append, jobs=1)
            return "".join([piece.decode() for piece in pieces])
        import treerewrite.trees.tokenlists as tokenlists

        return tokenlists.rewritten(source, self._run_traced if trace else self.program.run)

    def _run_traced(self, sentence: Sentence) -> None:
        tracer = Tracer(self.names)
        self.program.run(sentence, tracer)
        tracer.mark(sentence)

    def apply_file(
        self,
        inputs: Inputs,
        output: PathLike | None,
        *,
        jobs: int | None = None,
        trace: bool = False,
        encoding: str = "utf-8",
        on_error: OnError = "stop",
        on_kept: Callable[[SentenceError], None] | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> Report:
        """Rewrite files or folders into one file, which changes only if all goes well.

        The output may be the input, if there is only one. It then keeps its encoding.
        With `on_error="keep"`, a bad sentence is copied unchanged, counted, and passed to `on_kept`.
        """
        check_on_error(on_error)
        files = expand(inputs)
        written_as = encoding_of_rewrite(files, output, encoding)
        chunks = read_chunks(files, encoding, progress)
        rewriter = Rewriter(self.program, trace, on_error == "keep", archive_of(output, written_as))
        with open_for_packed(output, written_as) as write:
            return rewrite(rewriter, chunks, write, jobs, scheduler, on_kept)


def _split(names: Names) -> tuple[str, ...]:
    listed = [names] if isinstance(names, str) else names
    return tuple(name.strip() for several in listed for name in several.split(","))


def compile(text: str, *, name: PathLike = "<rules>", within: Iterable[PathLike] | None = None) -> RuleSet:
    """Compile the text of a rule file, or raise a RuleError with all its mistakes.

    Messages call it `name`, and its imports are looked for beside that. With `within`, it can read only
    from those folders and the bundled rules.
    """
    from treerewrite.language.loader import load_file

    return RuleSet(*load_file(text, os.fspath(name), Files(within)))


def load(path: PathLike, *, only: Names = (), skip: Names = ()) -> RuleSet:
    """Compile a rule file, looked for as a path and then among the bundled rules."""
    only, skip = _split(only), _split(skip)
    files = Files()
    name, real, data = files.find(os.fspath(path))
    key = (name, real, only, skip)
    cached = cache.fetch(key)
    if isinstance(cached, tuple) and cached[0].are_current():
        rules: RuleSet = cached[1]
        return rules
    from treerewrite.language.loader import load_file
    from treerewrite.language.selection import select

    file, warnings = load_file(decode(data, name), name, files)
    rules = RuleSet(select(file, only, skip), warnings)
    cache.store(key, (files, rules))
    return rules


def rule_set(rules: Rules) -> RuleSet | None:
    """The rules that a `rules=` argument stands for: a rule set, the name of a file, or none."""
    return load(rules) if isinstance(rules, str | os.PathLike) else rules
