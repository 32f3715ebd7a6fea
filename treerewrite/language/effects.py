"""What each action can do to a sentence. The checker, the optimiser and the lint all read it from here."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import assert_never

from treerewrite.language import syntax as ast
from treerewrite.trees.sentence import NEW_RELATION

FORM, LEMMA, UPOS, XPOS, DEPREL = (ast.Field("column", name) for name in ast.COLUMN_FIELDS)

FEATS = ast.Field("column", "feats")

ADD_DEFAULTS = (
    ast.Setting(FORM, ast.Literal("DUMMY")),
    ast.Setting(UPOS, ast.Literal("X")),
)
"""What an added word has unless its bracket says otherwise. Its lemma is then its form."""
_DEMOTION = ast.Setting(DEPREL, ast.Literal(NEW_RELATION))


@dataclass(frozen=True)
class Effects:
    writes: tuple[ast.Setting, ...] = ()
    """The values that it can give to fields, defaults included."""
    adds: bool = False
    removes: bool = False
    reattaches: bool = False
    """A word that was there can get another head, and the relation that goes with that place."""
    reorders: bool = False
    beyond_the_tree: bool = False
    """It can change edges, empty nodes, tokens or comments, other than in step with the tree."""
    regroups: bool = False
    """It can change how many sentences there are."""

    @property
    def reshapes(self) -> bool:
        """Whether it can change which word depends on which."""
        return self.adds or self.removes or self.reattaches


def effects_of(action: ast.Action) -> Effects:
    match action:
        case ast.Change():
            relabels = any(setting.field == ast.EDGE for setting in action.settings)
            return Effects(action.settings, reattaches=action.head is not None, beyond_the_tree=relabels)
        case ast.Add():
            written = (*ADD_DEFAULTS, _DEMOTION, *action.settings)
            lemmas = (ast.Setting(LEMMA, setting.value) for setting in written if setting.field == FORM)
            return Effects(
                (*written, *lemmas),
                adds=True,
                reattaches=action.above is not None,
                beyond_the_tree=action.empty or action.split,
            )
        case ast.Delete():
            return Effects(removes=True, reattaches=not action.phrase)
        case ast.Promote():
            return Effects((_DEMOTION,), reattaches=True)
        case ast.Move():
            return Effects(reorders=True)
        case ast.Link() | ast.Unlink() | ast.MakeToken():
            return Effects(beyond_the_tree=True)
        case ast.Join():
            joined = ast.Setting(FORM, ast.Copy(action.word, FORM))
            return Effects((joined, *action.settings), removes=True, reattaches=True, beyond_the_tree=True)
        case ast.SplitOff():
            return Effects(removes=True, beyond_the_tree=True, regroups=True)
        case ast.SentenceAction():
            return Effects(beyond_the_tree=True, regroups=action.verb in ("delete", "join"))
        case _:
            assert_never(action)


def written_by(actions: Iterable[ast.Action]) -> list[ast.Setting]:
    return [setting for action in actions for setting in effects_of(action).writes]
