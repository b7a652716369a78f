"""Many starts at each value of one constant or two, for any sketch."""
