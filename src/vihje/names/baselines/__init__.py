"""The methods that Luoma et al. (2020) compare with: a CRF, and rules."""
