"""The six workloads as a user of Udapi or DepEdit would write them.

Usage: python benchmarks/peers.py udapi|depedit WORKLOAD INPUT OUTPUT

For Udapi, the workloads `read` and `copy` run no rule.
"""

import sys


def w0(tree):
    for word in tree.descendants:
        if word.upos == "INTJ" and word.deprel == "expl" and word.feats["Case"] == "Abl":
            word.remove(children="rehang")


def w1(tree):
    for noun in tree.descendants:
        if noun.deprel == "obl" and any(child.deprel == "case" for child in noun.children):
            noun.deprel = "obl:prep"


def w2(tree):
    for word in tree.descendants:
        if word.deprel == "det" and word.upos == "DET" and "Art" in word.feats["PronType"].split(","):
            word.parent.feats["Definite"] = word.feats["Definite"]
            word.remove(children="rehang")


def w3(tree):
    for noun in tree.descendants:
        definite = noun.upos == "NOUN" and noun.feats["Definite"] == "Def"
        if definite and not any(child.deprel == "det" for child in noun.children):
            article = noun.create_child(form="the", lemma="the", upos="DET", deprel="det")
            article.shift_before_node(noun)


def w4(tree):
    for word in tree.descendants:
        if word.deprel == "amod" and word.parent.upos == "NOUN" and word.precedes(word.parent):
            word.shift_after_node(word.parent)


def w5(tree):
    for patient in tree.descendants:
        if patient.deprel != "nsubj:pass":
            continue
        verb = patient.parent
        agent = next((child for child in verb.children if child.deprel == "obl:agent"), None)
        if agent:
            patient.deprel, agent.deprel = "obj", "nsubj"
            spare = [child for child in agent.children if child.deprel == "case"]
            for word in spare + [child for child in verb.children if child.deprel == "aux:pass"]:
                word.remove(children="rehang")


def udapi(workload, source, target):
    """Udapi's quicker way: the whole document in memory, with the garbage collector off as `udapy` has it."""
    import gc
    import os

    from udapi.core.document import Document

    gc.disable()
    document = Document(source)
    if workload not in ("read", "copy"):
        for tree in document.trees:
            globals()[workload](tree)
    if workload != "read":
        document.store_conllu(target)
    os._exit(0)


# DepEdit changes fields and heads. It cannot delete, add or move a word of the tree, so it sits w2 to w5 out.
DEPEDIT = {
    "w0": "pos=/INTJ/&func=/expl/&morph=/.*Case=Abl.*/\tnone\t#1:func=dep",
    "w1": "func=/obl/;func=/case/\t#1>#2\t#1:func=obl:prep",
}


def depedit(workload, source, target):
    from depedit import DepEdit

    editor = DepEdit([DEPEDIT[workload]])
    with open(source, encoding="utf-8") as text, open(target, "w", encoding="utf-8") as out:
        out.write(editor.run_depedit(text.read()))


def tokenlists(rule_file, source):
    """Print the CPU seconds of `rules.apply` and of conllu's parser, and the peak memory."""
    import resource
    from time import process_time

    import conllu

    import treerewrite

    rules, ours = treerewrite.load(rule_file), 0.0
    with open(source, encoding="utf-8") as lines:
        begun = process_time()
        for tokens in conllu.parse_incr(lines):
            start = process_time()
            rules.apply(tokens)
            ours += process_time() - start
    print(ours, process_time() - begun - ours, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


if __name__ == "__main__":
    {"udapi": udapi, "depedit": depedit, "tokenlists": tokenlists}[sys.argv[1]](*sys.argv[2:])
