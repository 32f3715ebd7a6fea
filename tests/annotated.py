"""Sentences with spans in MISC, to order or at random, and what Udapi's reader makes of coreference."""

import re
from itertools import count
from unittest import mock

import udapi
from generators import random_sentence

import treerewrite

HEADER = "# newdoc id = d\n# global.Entity = eid-etype-head-other\n"


def flat(words, sent_id="s"):
    """A sentence from `form[=MISC]`, in which all depend on the last word."""
    pairs = [word.partition("=")[::2] for word in words.split()]
    lines, text = [], ""
    for nth, (form, misc) in enumerate(pairs, 1):
        link = f"{len(pairs)}\tdep" if nth < len(pairs) else "0\troot"
        lines.append(f"{nth}\t{form}\t{form}\tX\t_\t_\t{link}\t_\t{misc or '_'}\n")
        text += form + " " * ("SpaceAfter=No" not in misc)
    return f"# sent_id = {sent_id}\n# text = {text.strip()}\n" * bool(sent_id) + "".join(lines) + "\n"


def unflat(text):
    """The inverse of `flat`, for any number of sentences."""
    lines = [line.split("\t") for line in text.split("\n") if "\t" in line]
    return " ".join(cells[1] + f"={cells[9]}" * (cells[9] != "_") for cells in lines)


def rules(actions):
    """A rule in which each capital letter stands for the word with that form, and `root` for the root."""
    letter = re.compile(r'(?<!")\b[A-Z]\b')
    words = ["root [deprel=root]"] * ("root" in actions)
    words += [f"{form.lower()} [form={form}]" for form in sorted(set(letter.findall(actions)))]
    actions = letter.sub(lambda form: form[0].lower(), actions)
    return treerewrite.compile(f"rule r {{ head {'; word '.join(words)}; {actions} }}")


def udapi_mentions(text):
    """Udapi's strict reader raises an error at what it cannot accept."""
    document = udapi.Document()
    with mock.patch("gc.collect"):  # It asks for one on each call, which takes longer than all the rest.
        document.from_conllu_string(text)
    return document.coref_mentions


def random_document(random, name):
    """Valid CorefUD, with links, paragraphs, and mentions that nest, cross or have gaps.

    Each node has its own `Node` in MISC, and each mention lists its nodes in its `other` attribute.
    """
    numbers, entities = count(), [f"{name}e{nth}" for nth in range(4)]
    sentences, starts, mentioned = [], [], set()
    for nth in range(random.randint(1, 3)):
        lines = random_sentence(random, 8).strip().split("\n")
        lines = [line for line in lines if line.startswith("# text =") or not line.startswith("#")]
        rows = [line.split("\t") for line in lines[1:]]
        for row in rows:
            row[9] = [item for item in row[9].split("|") if item != "_" and not item.startswith("Entity")]
        nodes = [row for row in rows if "-" not in row[0]]
        names = [str(next(numbers)) for _ in nodes]
        opening, single, closing = ([""] * len(nodes) for _ in range(3))
        pieces = []
        for entity, places in _random_mentions(random, len(nodes), entities):
            mentioned.add(entity)
            starts.append((entity, nodes[places[0]]))
            firsts = [at for at in places if at - 1 not in places]
            lasts = [at for at in places if at + 1 not in places]
            rest = f"-person-{random.randint(1, len(places))}-of:{'+'.join(names[at] for at in places)}"
            for part, (first, last) in enumerate(zip(firsts, lasts, strict=True), 1):
                label = entity + f"[{part}/{len(firsts)}]" * (len(firsts) > 1)
                pieces.append((first, -last, -len(places), label, rest))
        for first, minus_last, _, label, rest in sorted(pieces):
            if first == -minus_last:
                single[first] += f"({label}{rest})"
            else:
                opening[first] += f"({label}{rest}"
                closing[-minus_last] = f"{label}){closing[-minus_last]}"
        for row, node, opens, alone, closes in zip(nodes, names, opening, single, closing, strict=True):
            brackets = closes + opens + alone if opens else alone + closes
            row[9] += [f"Node={node}"] + [f"Entity={brackets}"] * bool(brackets)
        start = "# newpar\n" if nth else HEADER.replace(" id = d", "")
        sentences.append((f"{start}# sent_id = {name}{nth}\n{lines[0]}\n", rows))
    for key, many in (("Bridge", 1), ("SplitAnte", random.randint(2, 3))):
        if len(mentioned) > many:
            entity, row = random.choice(starts)
            others = random.sample(sorted(mentioned - {entity}), many)
            row[9].append(f"{key}={','.join(f'{other}<{entity}' for other in others)}")
    texts = (
        comments + "".join("\t".join([*row[:9], "|".join(row[9]) or "_"]) + "\n" for row in _spaced(rows))
        for comments, rows in sentences
    )
    return "".join(text + "\n" for text in texts)


def _spaced(rows):
    """A paragraph ends with a space."""
    last = [row[0] for row in rows if row[0].isdigit()][-1]
    for row in rows:
        if re.fullmatch(rf"(\d+-)?{last}", row[0]):
            row[9] = [item for item in row[9] if item != "SpaceAfter=No"]
    return rows


def _random_mentions(random, size, entities):
    found = []
    for _ in range(random.randint(0, 6)):
        entity, first = random.choice(entities), random.randrange(size)
        places = set(range(first, random.randint(first + 1, size)))
        own = [other for name, other in found if name == entity]
        has_gaps = any(len(other) <= max(other) - min(other) for other in own)
        if len(places) > 2 and not has_gaps and random.random() < 0.3:
            places.remove(random.choice(sorted(places)[1:-1]))
        crosses = any(other & places and not (other <= places or places <= other) for other in own)
        if not crosses and all(places != other for _, other in found):
            found.append((entity, places))
    return [(entity, sorted(places)) for entity, places in found]
