"""Shared by the commands that write a view of their input."""

from treerewrite.cli.options import refuse_to_replace as refuse_to_replace
