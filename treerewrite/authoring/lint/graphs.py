"""Lines that follow edges, in a corpus that has none."""

from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks


def check_graph_is_there(file: ast.RuleFile, remarks: Remarks) -> set[str]:
    """For a corpus without DEPS. Gives the rules that look for edges before any `LINK sentence`."""
    blind: dict[str, ast.Line] = {}
    for rule in file.rules:
        if lines := [line for line in ast.all_lines(rule.pattern) if line.follows_an_edge]:
            blind[str(rule.name)] = lines[0]
        if any(isinstance(action, ast.SentenceAction) and action.verb == "link" for action in rule.actions):
            break
    for line in list(blind.values())[:1]:
        others = f", nor do those of {len(blind) - 1} more rule{'s' * (len(blind) > 2)}" * (len(blind) > 1)
        remarks.warning(
            line.at,
            f"the corpus has no DEPS, so this '{line.relation}' line finds nothing{others}. "
            "Begin the file with: rule start { LINK sentence }",
        )
    return set(blind)
