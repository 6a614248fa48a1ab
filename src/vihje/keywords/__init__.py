"""A document's own key phrases, with no vocabulary and no training."""
