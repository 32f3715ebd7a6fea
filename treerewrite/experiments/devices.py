"""Where PyTorch runs, and making it repeatable."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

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


def quick_arithmetic() -> AbstractContextManager[object]:
    """Within the block, products are in bfloat16 if the hardware has it. Weights stay in full precision."""
    if device().type == "cuda":
        return torch.autocast("cuda", torch.bfloat16, torch.cuda.is_bf16_supported(including_emulation=False))
    able = torch.cpu.get_capabilities()
    return torch.autocast("cpu", torch.bfloat16, bool(able.get("avx512_bf16") or able.get("amx_bf16")))
