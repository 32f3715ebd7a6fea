"""Comparing what rules made of an example with what its `becomes` says."""

from treerewrite.authoring.probes import read
from treerewrite.language import printing
from treerewrite.language import syntax as ast
from treerewrite.language.effects import DEPREL, FORM, UPOS
from treerewrite.language.examples import DEPS, TOKEN, from_sentence, spelt, to_sentence
from treerewrite.trees import layout
from treerewrite.trees.fields import nfc
from treerewrite.trees.reader import parse_sentence
from treerewrite.trees.regrouping import results
from treerewrite.trees.sentence import Sentence
from treerewrite.trees.writer import write_sentence


def difference_from(example: ast.Example, after: Sentence) -> str | None:
    """The first way in which the result is not what `becomes` says."""
    wanted, sentences = example.becomes, results(after)
    if wanted is None:
        return None
    got = [_spaced(" ".join(sentence.in_order(layout.FORM))) for sentence in sentences]
    if isinstance(wanted, str):
        due = [_spaced(text) for text in wanted.split("\n") if text.strip()]
    else:
        due = [_spaced(" ".join(to_sentence(wanted).in_order(layout.FORM)))]
    if got != due:
        return f"the result is {_quoted(got)}, not {_quoted(due)}"
    if isinstance(wanted, str):
        return None
    result = parse_sentence(write_sentence(sentences[0]), after.layout)
    has_tokens = any(spelt(node, TOKEN) is not None for node in (*example.words, *wanted))
    return (
        _comments(result, wanted)
        or _nodes(result, wanted)
        or (_tokens(result, wanted) if has_tokens else None)
    )


def _spaced(text: str) -> str:
    return " ".join(nfc(text).split())


def _quoted(texts: list[str]) -> str:
    return ", ".join(f'"{text}"' for text in texts) or "no sentence"


def _unlike(owner: str, field: object, got: str | None, due: str | None) -> str:
    has = f"no {field}" if got is None else f"{field}={printing.word(got)}" if got else str(field)
    return f"{owner} has {has}, " + ("but should have none" if due is None else f"not {printing.word(due)}")


def _comments(result: Sentence, wanted: tuple[ast.ExampleWord, ...]) -> str | None:
    for setting in (setting for setting in wanted[0].settings if setting.field.kind == "comment"):
        got, due = result.comment(setting.field.name), spelt(wanted[0], setting.field)
        if got != due:
            return _unlike("the sentence", setting.field, got, due)
    return None


def _nodes(result: Sentence, wanted: tuple[ast.ExampleWord, ...]) -> str | None:
    model, has_graph = to_sentence(wanted), any(spelt(node, DEPS) for node in wanted)
    numbering, due_numbering = result.numbering(), model.numbering()
    nodes = list(numbering.nodes) if has_graph else result.order
    got_ids, due_ids = list(map(numbering.id_of, nodes)), list(map(due_numbering.id_of, due_numbering.nodes))
    if got_ids != due_ids:
        return f"the result has the nodes {', '.join(got_ids)}, not {', '.join(due_ids)}"
    for name, node, due_node, want in zip(got_ids, nodes, due_numbering.nodes, wanted, strict=True):
        kind = "node" if "." in name else "word"
        place = f"'{result.cells.text(node, layout.FORM)}' ({kind} {name} of the result)"
        head, due_head = result.cells.given(node, layout.HEAD), model.cells.given(due_node, layout.HEAD)
        if head != due_head:
            return f"{place} has the head {head}, not {due_head}"
        spelt_out = [s.field for s in want.settings if s.field.is_in_cell or s.field.kind == "extra"]
        for field in (FORM, DEPREL, UPOS, *spelt_out):
            got, due = read(result, node, field), read(model, due_node, field)
            if got != due:
                return _unlike(place, field, got, due)
        edges, due_edges = result.cells.given(node, layout.DEPS), model.cells.given(due_node, layout.DEPS)
        if has_graph and set(edges.split("|")) != set(due_edges.split("|")):
            return _unlike(place, DEPS, edges, due_edges)
    return None


def _tokens(result: Sentence, wanted: tuple[ast.ExampleWord, ...]) -> str | None:
    pairs = zip(from_sentence(result, [TOKEN]), from_sentence(to_sentence(wanted), [TOKEN]), strict=True)
    for nth, (word, want) in enumerate(pairs, 1):
        got, due = spelt(word, TOKEN), spelt(want, TOKEN)
        if got != due:
            says = (
                "in no token"
                if got is None
                else f"the start of the token '{got}'"
                if got
                else "inside a token"
            )
            should = "in none" if due is None else f"the start of '{due}'" if due else "inside one"
            return f"'{word.form}' (word {nth} of the result) is {says}, but should be {should}"
    return None
