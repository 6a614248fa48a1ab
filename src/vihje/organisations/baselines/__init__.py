"""The method of the study, for comparison."""
