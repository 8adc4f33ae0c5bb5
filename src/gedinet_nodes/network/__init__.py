"""The nodes of the network method."""
