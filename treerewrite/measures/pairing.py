"""Which sentence of one treebank goes with which of another."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from treerewrite.errors import TreerewriteError

Ids = Sequence[str | None]


class PairingError(TreerewriteError):
    """Two treebanks are not parallel."""


class Pairing(NamedTuple):
    fellows: Sequence[int]
    """For each sentence of the first treebank, the index of its fellow in the second."""
    by: str
    """One of "sent_id", "parallel_id" and "position"."""


def pair(
    ids_a: Ids, ids_b: Ids, name_a: str, name_b: str, by_position: bool = False, key: str = "sent_id"
) -> Pairing:
    """By their ids, the comment `key`, or else by position, unless the ids show that to be wrong."""
    in_place = range(len(ids_a))
    if not by_position and ids_a == ids_b and all(ids_a):
        return Pairing(in_place, key)
    place = {sent_id: at for at, sent_id in enumerate(ids_b) if sent_id}
    shared = set() if by_position else place.keys() & ids_a
    if len(shared) == len(ids_a) == len(ids_b):
        return Pairing([place[sent_id] for sent_id in ids_a if sent_id], key)
    lacks = _lacks(ids_a, ids_b, name_a, name_b) + _lacks(ids_b, ids_a, name_b, name_a) if shared else ""
    if len(ids_a) != len(ids_b):
        raise PairingError(
            f"{name_a} has {len(ids_a):,} sentences and {name_b} has {len(ids_b):,}, "
            f"so they cannot be paired.{lacks}"
        )
    for at, (one, other) in enumerate(zip(ids_a, ids_b, strict=True) if shared else (), 1):
        if one and other and one != other and (one in shared or other in shared):
            raise PairingError(
                f"sentence {at:,} is {one} in {name_a} but {other} in {name_b}, and the files cannot be "
                f"paired by {key}.{lacks} If the ids mean nothing, use --by-position."
            )
    return Pairing(in_place, "position")


def pair_translations(
    ids: tuple[Ids, Ids], parallel_ids: tuple[Ids, Ids], name_a: str, name_b: str, by_position: bool = False
) -> Pairing:
    """As `pair`, but UD's `# parallel_id` comes first, as the same `sent_id` in both may be chance."""
    ours, theirs = parallel_ids
    if by_position or not (all(ours) and all(theirs)) or set(ours).isdisjoint(theirs):
        return pair(*ids, name_a, name_b, by_position)
    found = pair(ours, theirs, name_a, name_b, key="parallel_id")
    if found.by == "position":
        raise PairingError(
            f"{name_a} and {name_b} cannot be paired by parallel_id.{_lacks(ours, theirs, name_a, name_b)} "
            "If the ids mean nothing, use --by-position."
        )
    if all(ids[0]) and list(ids[0]) == [ids[1][fellow] for fellow in found.fellows]:
        return found._replace(by="sent_id")
    return found


def _lacks(ids: Ids, others: Ids, name: str, other_name: str) -> str:
    known = set(others)
    missing = [sent_id for sent_id in ids if sent_id and sent_id not in known]
    if missing:
        more = f" and {len(missing) - 3:,} more" if len(missing) > 3 else ""
        return f" {other_name} lacks {', '.join(missing[:3])}{more}."
    if not all(ids):
        return f" Some sentences of {name} have no sent_id."
    commonest, count = Counter(ids).most_common(1)[0]
    return f" {name} has {commonest} {count:,} times." if count > 1 else ""
