"""Experiments that ask whether the measures and the rules help a model, and the harness that runs them."""
