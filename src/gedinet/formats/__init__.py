"""One file format a module, and downloads."""
