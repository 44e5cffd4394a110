"""What an experiment is, how each kind divides into tasks, and its statistics."""
