"""What can be wrong with an example by itself, before any rule runs on it."""

from treerewrite.language import syntax as ast
from treerewrite.language.diagnostics import Remarks
from treerewrite.language.effects import FORM
from treerewrite.language.examples import DEPS, TOKEN, is_empty_node, node_ids, spelt
from treerewrite.language.settings import check_written
from treerewrite.language.spelling import Spelling, example_labels
from treerewrite.trees.faults import find_cycle


def check_example(example: ast.Example, spelling: Spelling, remarks: Remarks) -> None:
    if example.counter and example.becomes is not None:
        remarks.error(example.at, "a counterexample must not match, so it cannot have 'becomes'")
    for nodes in (example.words, example.becomes):
        if isinstance(nodes, tuple):
            for node in nodes:
                _check_fields(node, spelling, remarks)
            words = [node for node in nodes if not is_empty_node(node)]
            _check_tree(words, example, remarks)
            _check_tokens(words, remarks)
            _check_graph(nodes, remarks)


def _check_fields(word: ast.ExampleWord, spelling: Spelling, remarks: Remarks) -> None:
    check_written(FORM, ast.Literal(word.form, at=word.at), spelling, remarks)
    for field, label in example_labels(word):
        if label.text != "_":
            check_written(field, label, spelling, remarks)
    for setting in word.settings:
        if setting.value and not isinstance(setting.value, ast.Literal):
            remarks.error(setting.at, "an example has only plain values")
        elif setting.field in (ast.EDGE, ast.UDEPREL, ast.NONPROJECTIVE):
            advice = '. Edges are written as in CoNLL-U: deps="2:nsubj"' * (setting.field == ast.EDGE)
            remarks.error(setting.at, f"an example cannot spell out '{setting.field}'{advice}")
        elif isinstance(setting.value, ast.Literal) and setting.field.kind != "derived":
            check_written(setting.field, setting.value, spelling, remarks)


def _check_tree(words: list[ast.ExampleWord], example: ast.Example, remarks: Remarks) -> None:
    beyond = [word for word in words if (word.head or 0) > len(words)]
    roots, is_whole = sum(word.head == 0 for word in words), all(word.head is not None for word in words)
    if beyond:
        remarks.error(
            beyond[0].at, f"the head {beyond[0].head} is out of range: there are {len(words)} words"
        )
    elif roots > 1 or (is_whole and not roots):
        remarks.error(example.at, f"a tree has one word with head 0, but this has {roots}")
    elif cycle := find_cycle([0, *(word.head or 0 for word in words)]):
        remarks.error(words[cycle[0] - 1].at, "the heads of this example form a cycle")


def _check_tokens(words: list[ast.ExampleWord], remarks: Remarks) -> None:
    marks = [None, *(spelt(word, TOKEN) for word in words), None]
    for word, before, own, after in zip(words, marks, marks[1:], marks[2:], strict=False):
        if (own == "" and before is None) or (own and after != ""):
            remarks.error(
                word.at, "a token is written [token=zum] on its first word, and [token] on the others"
            )


def _check_graph(nodes: tuple[ast.ExampleWord, ...], remarks: Remarks) -> None:
    heads = {"0", *node_ids(nodes)}
    for node in nodes:
        deps = spelt(node, DEPS)
        if is_empty_node(node) and (not deps or node.head is not None):
            remarks.error(node.at, 'an empty node reads: had/VERB/_/_[empty, deps="2:conj"]')
        for head, _, relation in (edge.partition(":") for edge in deps.split("|")) if deps else ():
            if head not in heads or not relation or relation != "".join(relation.split()):
                message = f"'{head}:{relation}' is no edge of this example. Edges read: \"2:nsubj|4.1:obj\""
                remarks.error(node.at, message)
