"""Where PyTorch runs, and making it repeatable."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


def device() -> torch.device:
    """A GPU when there is one."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Within the block, PyTorch's random numbers depend on the seed alone."""
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        yield
