"""The window's contents: its state, time, undo, keys, background jobs, bars and panel."""
