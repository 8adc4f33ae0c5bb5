"""Orders groups and genes, and relates them to each other."""
