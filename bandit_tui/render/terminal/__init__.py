"""Text, tables and charts as lines of styled cells."""
