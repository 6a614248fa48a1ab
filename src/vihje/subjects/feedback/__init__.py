"""Feedback: people's verdicts on subjects, which correct a model with no retraining."""
