"""Bag-of-synsets and Robust Multi-class Graph Transduction (Romeo, Ienco and Tagarelli, 2015)."""
