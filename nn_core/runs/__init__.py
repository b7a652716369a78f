"""One run and its past, many runs at once, and the constants that they are made from."""
