import csv
import io
import unicodedata

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.errors import Refusal
from annotation.readers import limits
from annotation.readers.cells import flags, numbers
from annotation.readers.tables import read_table
from exports.spreadsheet import write_csv

CLEAN = "id,name,score\n007,José,1.5\nNA,王芳,-2\n1e3,O'Neil,10\n"
COLUMNS = {"id": ["007", "NA", "1e3"], "name": ["José", "王芳", "O'Neil"]}
FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "header case and spaces": CLEAN.replace("id,name,score", " ID ,Name, SCORE"),
    "another order": "score,notes,name,id\n1.5,x,José,007\n-2,,王芳,NA\n10,,O'Neil,1e3",
    "a title": '"Pilot", spring\n\nid,2024-117\n' + CLEAN,
    "a separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\nNA", "\n\n,,\n  \nNA") + ",,,,\n\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "spaces after separators": CLEAN.replace(",José", ', "José"').replace(",-2", ", -2 "),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "table.csv"


def read(path, text=None):
    if text is not None:
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_table(path, ("id",), ("name", "score"))


def assert_like_clean(table):
    assert {name: table[name] for name in COLUMNS} == COLUMNS
    assert numbers(table, "score", []) == [1.5, -2, 10]


@pytest.mark.parametrize("form", FORMS)
def test_an_ordinary_csv_reads_like_the_clean_one(file, form):
    assert_like_clean(read(file, FORMS[form]))


def test_a_workbook_reads_like_the_clean_csv_from_the_sheet_that_has_the_columns(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.XLSX") as book:
        book.add_worksheet("Notes").write("A1", "Read me")
        sheet = book.add_worksheet()
        sheet.write("B2", "A title")
        rows = [["ID", "Name", "Score"], ["007", "José", 1.5], [], ["NA", "王芳", -2], ["1e3", "O'Neil", 10]]
        for number, row in enumerate(rows, start=3):
            sheet.write_row(number, 1, row)
    table = read(tmp_path / "book.XLSX")
    assert_like_clean(table)
    assert table["score"][2] == "10"
    assert table.where(1) == "book.XLSX, row 7"


def test_a_cell_merged_down_a_column_counts_in_each_row(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("C3", ["id", "a", "b", "c"])
        sheet.write("D3", "name")
        sheet.merge_range("D4:D5", "twins")
    assert read(tmp_path / "book.xlsx")["name"] == ["twins", "twins", ""]


def test_rows_are_numbered_as_in_the_file_however_far_down(file):
    table = read(file, "Title\n\nid\n" + "a\n\n" * 400 + "last\n")
    assert (len(table), table.where(400)) == (401, "table.csv, row 804")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("王芳", "x").encode("cp1252"), "table.csv, row 2: the encoding is not UTF-8"),
        (CLEAN.encode("utf-16"), "row 1: the encoding is not UTF-8"),
        ("id\na\0\n", "row 2: a NUL"),
        ("id,name\n1,Li\n2,Smith, Jo\n", "row 3: 3 cells under 2 headers"),
        ('id,name\n1,Li\n2,"Smith\n3,Jo\n', "row 3: check its quotation marks"),
        ("id,name,Name\n1,a,b\n", "row 1: two columns are named “name”"),
        ("key;name\n1;a\n", "no column named “id”.*row 1 has: key, name"),
        ("", "is empty"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_row_and_cause(file, text, message):
    with pytest.raises(Refusal, match=message):
        read(file, text)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["1,234", "5"], "ambiguous"),
        (["1,5", "2.5"], "ambiguous"),
        (["1.234,5"], "ambiguous"),
        (["nan"], "not a number"),
        (["1_0"], "not a number"),
        ([""], "empty"),
    ],
)
def test_a_doubtful_number_is_never_guessed(file, cells, cause):
    problems = []
    numbers(read(file, "id,score\n" + "".join(f'a,"{cell}"\n' for cell in cells)), "score", problems)
    assert len(problems) == 1
    assert "row 2" in problems[0]
    assert cause in problems[0]


def test_flags_are_read_in_their_usual_spellings(file):
    problems = []
    table = read(file, "id,name\na,TRUE\nb,\nc,0\nd,yes\ne,maybe\n")
    assert flags(table, "name", problems) == [True, False, False, True, False]
    assert problems == ["table.csv, row 6: “name” must be true or false, not “maybe”."]


def test_tables_past_a_limit_are_refused(file, tmp_path, monkeypatch):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "id")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(Refusal, match="reaches cell XFD1048576"):
        read(tmp_path / "far.xlsx")
    monkeypatch.setattr(limits, "TABLE_ROWS", 2)
    with pytest.raises(Refusal, match="the limit is 2"):
        read(file, CLEAN)
    monkeypatch.setattr(limits, "TABLE_BYTES", 10)
    with pytest.raises(Refusal, match="MB; the limit is"):
        read(file, CLEAN)


def test_a_damaged_workbook_is_named(tmp_path):
    with pytest.raises(Refusal, match=r"book\.xlsx is damaged"):
        read(tmp_path / "book.xlsx", b"PK\x03\x04 cut short")


cells = st.text("a7é王 ,;\t\n\"'=-.@", min_size=1, max_size=6).map(str.strip).filter(bool)
rows = st.lists(st.tuples(cells, cells), min_size=1, max_size=8)


@settings(max_examples=60)
@given(
    rows=rows.filter(lambda rows: not any(cell.startswith("'") for row in rows for cell in row)),
    separator=st.sampled_from(",;\t"),
    ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    above=st.sampled_from(["", "\ufeff", "A title\n\n"]),
)
def test_any_text_comes_back_from_any_dialect(file, rows, separator, ending, quoting, above):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(
        [("id", "name"), *rows]
    )
    table = read(file, above + text.getvalue())
    assert list(zip(table["id"], table["name"], strict=True)) == rows


@settings(max_examples=40)
@given(rows=rows)
def test_text_that_an_export_guards_against_spreadsheets_comes_back(file, rows):
    text = io.StringIO()
    write_csv(text, ["id", "name"], rows)
    table = read(file, text.getvalue())
    assert list(zip(table["id"], table["name"], strict=True)) == rows


@settings(max_examples=80)
@given(st.binary(max_size=30) | st.text('id,;"\n\r\t\0a', max_size=30).map(lambda text: f"id,name\n{text}"))
def test_any_bytes_give_a_rectangular_table_or_a_refusal(file, data):
    try:
        table = read(file, data)
    except Refusal as refusal:
        assert "table.csv" in str(refusal)
    else:
        assert {len(column) for column in table.columns.values()} == {len(table)}
