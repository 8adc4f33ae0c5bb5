"""Disease gene ranking by a random walk on gene and disease networks."""
