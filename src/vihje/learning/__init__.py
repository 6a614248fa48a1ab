"""Sparse matrices, label trees and the candidate ranker."""
