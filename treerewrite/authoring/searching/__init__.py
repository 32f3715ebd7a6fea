"""`treerewrite search`: finding and counting a pattern's matches in a corpus."""

from treerewrite.authoring.searching.search import Hit, Query, Tally, query

__all__ = ["Hit", "Query", "Tally", "query"]
