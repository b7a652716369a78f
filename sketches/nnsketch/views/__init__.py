"""The built-in sketches: a folder each, and one for what they share."""
