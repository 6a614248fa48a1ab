"""MARC 21 records, as ISO 2709, MARCXML or Aleph sequential.

A record travels through an analysis as the bytes that it came in, in `Document.original`. New
fields are spliced into those, so that what was there is never decoded and encoded again. Each of
the three formats is a module with `split`, `parse`, `edited` and `encode`.
"""
