"""What every stage shares: errors, declarations, storage and spreading work."""
