"""Studies and gene groups in memory."""
