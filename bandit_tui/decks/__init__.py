"""Decks: one model, one merge with their files, saving, and the handout."""
