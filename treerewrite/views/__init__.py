"""Showing sentences and results: in a terminal, as diagrams and as pages."""
