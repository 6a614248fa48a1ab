"""Feedback: accepted and rejected subjects, which correct a model's scores without retraining."""
