"""Lines that follow edges, in a corpus that has none."""

from treerewrite.authoring.probes import starts_graph
from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks


def check_graph_is_there(file: ast.RuleFile, remarks: Remarks) -> set[str]:
    """For a corpus without DEPS. Gives the rules that look for edges before any rule makes one."""
    blind: dict[str, ast.Line] = {}
    for rule in file.rules:
        if lines := [line for line in ast.all_lines(rule.pattern) if line.follows_an_edge]:
            blind[str(rule.name)] = lines[0]
        needs_graph = any(line in rule.pattern and not line.prefix for line in lines)
        if any(map(starts_graph, rule.actions)) and not needs_graph:
            break
    for line in list(blind.values())[:1]:
        others = f", nor do the edge lines of {len(blind) - 1} more rules" if len(blind) > 2 else ""
        others = ", nor does that of the next such rule" if len(blind) == 2 else others
        remarks.warning(
            line.at,
            f"the corpus has no DEPS, so this '{line.relation}' line finds nothing{others}. "
            "Begin the file with: rule start { LINK sentence }",
        )
    return set(blind)
