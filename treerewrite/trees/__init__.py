"""Sentences: reading them, editing them so that they stay trees, and writing them."""
