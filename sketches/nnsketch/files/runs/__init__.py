"""Saved runs: the format, checking a hand-in, and the window's autosaves."""
