"""Group, Score and Model."""
