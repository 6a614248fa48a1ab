import gzip

import pytest
from xlsxwriter import Workbook


@pytest.fixture
def save(tmp_path):
    """Write text or bytes exactly as given, gzipped if the name says so."""

    def write(name, content):
        data = content.encode() if isinstance(content, str) else content
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(data) if name.lower().endswith(".gz") else data)
        return path

    return write


@pytest.fixture
def workbook(tmp_path):
    def write(**sheets):
        path = tmp_path / "book.xlsx"
        with Workbook(path, {"default_date_format": "d.m.yyyy"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return path

    return write
