"""Sentences: reading them, editing them so that they stay trees, and writing them."""

from treerewrite.trees import pickling

pickling.register()
