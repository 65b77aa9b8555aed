import csv
import io
import json

import openpyxl
import polars as pl
import pytest

from podium.errors import ConfigurationError, LimitError
from podium.tables.write import format_of, write_table

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "+4930123456", "-"]


def csv_rows(frame):
    data = write_table(frame, "csv")
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def sheet_rows(frame):
    sheet = openpyxl.load_workbook(io.BytesIO(write_table(frame, "xlsx"))).active
    assert not any(cell.data_type == "f" or cell.hyperlink for row in sheet for cell in row)
    return [list(row) for row in sheet.values]


def test_csv_keeps_formulas_as_text_and_numbers_as_numbers():
    numbers = ["-5", "+3", "-0.5", "-1,5", "-1e-3", "-5%"]
    rows = csv_rows(pl.DataFrame({"=header": FORMULAS + numbers}))
    assert [cell for (cell,) in rows] == ["'=header", *("'" + formula for formula in FORMULAS), *numbers]


def test_csv_hides_no_formula_from_an_excel_that_splits_at_semicolons():
    line = write_table(pl.DataFrame({"id": ["1"], "note": ["a;=1+1"]}), "csv").decode().splitlines()[1]
    assert not any(cell.startswith("=") for cell in next(csv.reader([line], delimiter=";")))


def test_csv_holds_every_type():
    frame = pl.DataFrame({"é": ['a,"b"\nc', None], "n": [7.0, -0.5], "ok": [True, None], "tags": [["x", "y"], []]})
    assert csv_rows(frame) == [["é", "n", "ok", "tags"], ['a,"b"\nc', "7", "true", "x|y"], ["", "-0.5", "", ""]]
    assert csv_rows(frame.clear()) == [frame.columns]


def test_xlsx_keeps_formulas_and_links_as_text():
    cells = [*FORMULAS, "{=1+1}", "https://example.org"]
    assert sheet_rows(pl.DataFrame({"=header": cells})) == [["=header"], *([cell] for cell in cells)]


def test_xlsx_keeps_ids_whole_and_numbers_numeric():
    frame = pl.DataFrame(
        {
            "zeros": ["007", "12"],
            "long": ["12345678901234567890", "123456789012"],
            "typed": [2**60 + 1, 1],
            "age": ["34", "-1.5"],
            "share": [1e-9, None],
            "ok": [True, False],
        }
    )
    assert sheet_rows(frame)[1:] == [
        ["007", "12345678901234567890", str(2**60 + 1), 34, 1e-9, True],
        ["12", "123456789012", "1", -1.5, None, False],
    ]


def test_xlsx_never_cuts_a_cell_short():
    with pytest.raises(LimitError, match="Write CSV"):
        write_table(pl.DataFrame({"a": ["x" * 40_000]}), "xlsx")


def test_json_is_unchanged():
    rows = [{"id": "007", "note": "=1", "n": 1.5, "tags": ["a"]}, {"id": "8", "note": None, "n": None, "tags": []}]
    assert json.loads(write_table(pl.DataFrame(rows), "json")) == rows


def test_the_format_comes_from_the_name():
    assert format_of("out/Panel.XLSX") == "xlsx"
    with pytest.raises(ConfigurationError, match=r"\.csv, \.xlsx or \.json"):
        format_of("panel.xls")
