"""Runs tasks in slices, here or in other processes, and keeps what they report."""
