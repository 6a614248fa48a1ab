"""Tokens, sentences, lemmas, compounds, languages and the matcher of inflected phrases."""
