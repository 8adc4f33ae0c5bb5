"""Random forests; knows nothing of genes."""
