"""`treerewrite explain`: what rules did to a sentence, and why one did not fire."""

from treerewrite.authoring.explaining.traces import trace, why_not

__all__ = ["trace", "why_not"]
