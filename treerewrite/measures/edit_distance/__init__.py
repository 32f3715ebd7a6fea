"""The tree edit distance of Zhang and Shasha."""
