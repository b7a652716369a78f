"""The two ways of training a net. Each takes a state and returns the next one."""
