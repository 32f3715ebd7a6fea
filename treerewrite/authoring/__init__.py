"""Tools for the rule author."""
