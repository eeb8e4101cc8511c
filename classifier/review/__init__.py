"""Correcting results: stored decisions, the documents most worth a look, and classifying again."""
