"""Fixtures that several test folders use."""

import pytest


@pytest.fixture
def write(tmp_path):
    """Make a file in the test's folder from text or bytes, and give its path."""

    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def workbook(tmp_path):
    """Make an Excel file with a sheet for each list of rows."""
    import openpyxl

    def workbook(name, *sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for rows in sheets:
            sheet = book.create_sheet()
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / name)
        return tmp_path / name

    return workbook
