"""Draws the values of present/. It knows no kind of experiment and no measure."""
