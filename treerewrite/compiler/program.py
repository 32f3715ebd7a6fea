"""Generated code, ready to run. It needs neither the parser nor the generator, and it pickles."""

import marshal
from importlib.util import MAGIC_NUMBER
from types import CodeType
from typing import Any

from treerewrite.compiler.runtime import NAMESPACE, Run, Watcher
from treerewrite.errors import ActionError, EditError, Position
from treerewrite.trees.sentence import Sentence

_FILE = "<compiled rules>"


class Program:
    def __init__(
        self,
        names: tuple[str, ...],
        source: str,
        constants: dict[str, object],
        origins: list[tuple[str, Position]],
        bytecode: tuple[bytes, bytes] | None = None,
    ) -> None:
        self.names = names
        self.source = source
        self._constants = constants
        self._origins = origins
        usable = bytecode and bytecode[0] == MAGIC_NUMBER
        self._code: CodeType = (
            marshal.loads(bytecode[1]) if bytecode and usable else compile(source, _FILE, "exec")
        )
        namespace: dict[str, Any] = {**NAMESPACE, **constants}
        exec(self._code, namespace)
        self._run: Run = namespace["run"]

    def __reduce__(self) -> tuple[object, ...]:
        bytecode = MAGIC_NUMBER, marshal.dumps(self._code)
        return Program, (self.names, self.source, self._constants, self._origins, bytecode)

    def run(self, sentence: Sentence, watcher: Watcher | None = None) -> dict[int, int]:
        """Rewrite a sentence in place. For each rule that matched, by index, give how often it did.

        After an ActionError the sentence is half rewritten.
        """
        try:
            return self._run(sentence, watcher)
        except EditError as problem:
            raise self._blame(problem, sentence) from None

    def _blame(self, problem: EditError, sentence: Sentence) -> ActionError:
        frame, line = problem.__traceback__, 1
        while frame:
            if frame.tb_frame.f_code.co_filename == _FILE:
                line = frame.tb_lineno
            frame = frame.tb_next
        rule, at = self._origins[line - 1]
        where = f"{at.file}:{at.line}"
        error = ActionError(f"rule '{rule}' ({where}): {problem}" if rule else f"{where}: {problem}")
        error.sent_id, error.rule, error.at = sentence.sent_id, rule, at
        return error
