"""Which solution each start finds, as a map of two starting weights."""
