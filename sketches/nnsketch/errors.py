"""Trouble that is neither bad input nor a fault in the code."""


class MachineError(Exception):
    """This machine lacks something, such as a display or disk space. The message has the remedy."""
