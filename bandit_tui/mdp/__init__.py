"""Markov decision processes: models, planning, and learners that reach them by sampling."""
