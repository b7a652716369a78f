"""The three experiments: what is learnt, from which data, and why it may fail."""
