"""Letting Ctrl-C, timers and other threads in while compiled code runs. This module is never compiled."""


def poll() -> None:
    """Do nothing. Python handles signals on entering any interpreted function, but not in a compiled one."""
