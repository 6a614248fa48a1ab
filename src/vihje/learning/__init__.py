"""Sparse products, folds and the one candidate ranker."""
