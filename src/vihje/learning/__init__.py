"""Sparse products and the one candidate ranker."""
