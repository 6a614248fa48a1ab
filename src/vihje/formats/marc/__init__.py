"""MARC 21 bibliographic records, as ISO 2709 or MARCXML.

A record travels through an analysis as the bytes that it came in, in `Document.original`. New
fields are spliced into those, so that what was there is never decoded and encoded again.
"""

from vihje.formats.marc.headings import Cataloguing
from vihje.formats.marc.reading import read_marc, read_xml
from vihje.formats.marc.writing import write_marc, write_marcxml

__all__ = ["Cataloguing", "read_marc", "read_xml", "write_marc", "write_marcxml"]
