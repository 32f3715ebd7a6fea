"""Beam search, over many sentences at once."""

from collections.abc import Sequence

import torch
from torch import Tensor

from treerewrite.experiments.nmt.batches import END, PADDING, UNKNOWN, by_length, source_batch
from treerewrite.experiments.nmt.model import Memory, Translator

_BATCH = 32


@torch.no_grad()
def translate(model: Translator, sources: Sequence[Tensor], beam: int) -> list[list[int]]:
    """For each source, the finished hypothesis with the best log probability for each of its tokens."""
    model.eval()
    found: dict[int, list[int]] = {}
    for batch in by_length(range(len(sources)), list(map(len, sources)), _BATCH):
        found.update(zip(batch, _search(model, [sources[n] for n in batch], beam), strict=True))
    return [found[n] for n in range(len(sources))]


def _search(model: Translator, sources: list[Tensor], beam: int) -> list[list[int]]:
    """As in Nematus, a sentence's beam narrows by one for each hypothesis that ends."""
    source = source_batch(sources)
    memory, state = model.encode(source)
    where = state.device
    state = state.repeat_interleave(beam, 0)
    sentences, ranks = torch.arange(len(sources), device=where), torch.arange(beam, device=where)
    limits = 2 * source.present.sum(1) + 10
    widths = torch.full_like(sentences, beam)
    totals = torch.where(ranks == 0, 0.0, -torch.inf).expand(len(sources), beam)
    words = torch.full((len(state), 1), END, device=where)
    finished: list[list[tuple[float, list[int]]]] = [[] for _ in sources]
    while len(sentences):
        length = words.shape[1]
        previous = model.embed(words[:, -1])
        state, context = model.step(memory, state, previous)
        scores = model.scores(previous, state, context).log_softmax(-1)
        scores[:, [PADDING, UNKNOWN]] = -torch.inf
        totals, picks = (totals.reshape(-1, 1) + scores).view(len(sentences), -1).topk(beam)
        totals = totals.masked_fill(ranks >= widths[:, None], -torch.inf)
        parents = picks // scores.shape[1] + beam * torch.arange(len(sentences), device=where)[:, None]
        picks = picks % scores.shape[1]
        grown = torch.cat([words[parents], picks[..., None]], -1)
        ended = ((picks == END) | (length >= limits[sentences, None])) & totals.isfinite()
        owners = sentences[ended.nonzero()[:, 0]].tolist()
        for owner, total, tokens in zip(owners, totals[ended].tolist(), grown[ended].tolist(), strict=True):
            finished[owner].append((total / length, [token for token in tokens if token != END]))
        totals, widths = totals.masked_fill(ended, -torch.inf), widths - ended.sum(1)
        alive = totals.isfinite().any(1)
        state, words = state[parents[alive].flatten()], grown[alive].flatten(0, 1)
        if not alive.all():
            sentences, widths, totals = sentences[alive], widths[alive], totals[alive]
            memory = Memory(*(tensor[alive] for tensor in memory))
    return [max(hypotheses, default=(0.0, []))[1] for hypotheses in finished]
