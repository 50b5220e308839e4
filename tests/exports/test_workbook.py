"""The workbook's cells, against an independent reader."""

from datetime import UTC, datetime
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from exports.columns import Column, Table
from exports.formats.workbook import workbook


def round_trip(path, kinds, rows):
    table = Table("sheet", "", [Column(f"{{{at}}}", kind, "") for at, kind in enumerate(kinds)], rows)
    with workbook(path) as sheets, sheets(table) as append:
        for chunk in table.chunks():
            append(chunk)
    with ZipFile(path) as archive:
        for name in archive.namelist():
            ElementTree.fromstring(archive.read(name))
    header, *found = (
        CalamineWorkbook.from_path(path).get_sheet_by_name("sheet", load_merged_cells=False).to_python()
    )
    assert header == table.header
    return found


@settings(max_examples=30)
@given(st.text(st.characters(codec="utf-8", max_codepoint=0xFFFD), min_size=1), st.floats(-1e300, 1e300))
@example("_x000D_ \r\n<&> {0} ", -0.1)
@example("<r>x</r>", 0.0)
@example("=1+1 🙂", 1e-20)
def test_any_text_and_number_come_back_as_they_were(tmp_path_factory, text, number):
    path = tmp_path_factory.getbasetemp() / "any.xlsx"
    assert round_trip(path, ["text", "number"], [(text, number)]) == [
        [text, pytest.approx(number, rel=1e-15)]
    ]


def test_times_flags_missing_values_and_many_columns(tmp_path):
    time = datetime(2026, 3, 1, 23, 59, 58, 900_000, UTC)
    kinds = ["time", "flag", "number", "text", *["integer"] * 60]
    rows = [(time, True, float("nan"), "007", *range(60)), (None, False, None, None, *range(60))]
    assert round_trip(tmp_path / "book.xlsx", kinds, rows) == [
        [datetime(2026, 3, 1, 23, 59, 58), 1, "", "007", *range(60)],
        ["", 0, "", "", *range(60)],
    ]
