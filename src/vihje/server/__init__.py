"""The HTTP service: Vihje's own API, Annif's protocol, reconciliation and the web app."""
