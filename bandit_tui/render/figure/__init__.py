"""Charts and text in matplotlib."""
