"""The same table, saved in every form, gives the same groups."""

import csv
import gzip
import io
import json
from datetime import date

import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest

import podium

HEADER = ["id", "name", "city", "age", "height", "smoker", "income", "pets", "joined"]
CITIES = ["Zürich", "São Paulo", "Besançon"]
INCOMES = ["$0 - $24,999", "$25,000 - $49,999", "$100,000+"]
PETS = ["Cat", "Dog", "Cat, Dog", "Dog, Fish", "Fish"]
ROWS = [
    [
        f"{n:03}",
        f"Zoë {chr(65 + n)}öller",
        CITIES[n % 3],
        None if n == 4 else 18 + n * 7 % 53,
        round(1.5 + n * 13 % 47 / 100, 2),
        "yes" if n % 4 else "no",
        INCOMES[n * n % 7 % 3],
        PETS[n % 5],
        date(2000 + n, 1 + n % 12, 1 + n),
    ]
    for n in range(24)
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def text(rows=None, *, delimiter=",", lineterminator="\n", **dialect):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator=lineterminator, **dialect).writerows(rows or [HEADER, *ROWS])
    return out.getvalue()


def with_column(position, change):
    return [HEADER, *([*row[:position], change(row[position]), *row[position + 1 :]] for row in ROWS)]


def workbook(rows, corner=(1, 1)):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            book.active.cell(corner[0] + down, corner[1] + across, cell)
    book.save(out)
    return out.getvalue()


def parquet():
    out = io.BytesIO()
    pl.DataFrame(RECORDS).write_parquet(out)
    return out.getvalue()


QUESTIONS = [f"What is your {name}?" for name in HEADER]
FORMS = {
    "tabs": lambda: text(delimiter="\t"),
    "semicolons": lambda: text(delimiter=";"),
    "bars": lambda: text(delimiter="|"),
    "crlf": lambda: text(lineterminator="\r\n"),
    "cr": lambda: text(lineterminator="\r"),
    "all quoted": lambda: text(quoting=csv.QUOTE_ALL),
    "space after separator": lambda: text(delimiter="\x01", quoting=csv.QUOTE_ALL).replace("\x01", ", "),
    "spare separator": lambda: text(lineterminator=",\n"),
    "spare separator in rows only": lambda: text([HEADER]) + text(ROWS, lineterminator=",\n"),
    "decimal commas": lambda: text(with_column(4, lambda height: str(height).replace(".", ",")), delimiter=";"),
    "day first": lambda: text(with_column(8, lambda day: day.strftime("%d/%m/%Y"))),
    "month first": lambda: text(with_column(8, lambda day: day.strftime("%m/%d/%y"))),
    "month names": lambda: text(with_column(8, lambda day: day.strftime("%d %b %Y"))),
    "day counts": lambda: text(with_column(8, lambda day: (day - date(1899, 12, 30)).days)),
    "missing marker": lambda: text(with_column(3, lambda age: age or "N/A")),
    "byte-order mark": lambda: text().encode("utf-8-sig"),
    "utf-16": lambda: text(delimiter="\t").encode("utf-16"),
    "cp1252": lambda: text().encode("cp1252"),
    "gzip": lambda: gzip.compress(text().encode()),
    "sep line": lambda: "sep=;\n" + text(delimiter=";"),
    "title": lambda: "Members, spring 2024\n\n" + text(delimiter=";"),
    "title with comma": lambda: "Members, spring 2024\n" + text(),
    "notes": lambda: "Exported,2024-05-01\nBy,Office\n\n" + text(),
    "headings": lambda: "Person,,,Body,,,Other,,\n" + text(),
    "empty rows": lambda: text([[], HEADER, [], *ROWS[:5], [""] * 9, ["  "], *ROWS[5:], [], []]),
    "repeated header": lambda: text([HEADER, *ROWS[:5], HEADER, *ROWS[5:]]),
    "totals": lambda: text([HEADER, *ROWS, ["Total", "", "", 900, 41.2, "", "", "", ""]]),
    "units": lambda: text([HEADER, ["", "", "", "years", "-", "", "", "", ""], *ROWS]),
    "one unit": lambda: text([HEADER, ["", "", "", "", "m", "", "", "", ""], *ROWS]),
    "SurveyMonkey": lambda: text([HEADER, ["", "Open-Ended Response", *["Response"] * 7], *ROWS]),
    "Qualtrics": lambda: text([HEADER, QUESTIONS, [json.dumps({"ImportId": name}) for name in HEADER], *ROWS]),
    "questions": lambda: text([HEADER, QUESTIONS, *ROWS]),
    "xlsx": lambda: workbook([HEADER, *ROWS]),
    "xlsx with title": lambda: workbook([["Members"], [], HEADER, *ROWS], corner=(2, 3)),
    "parquet": parquet,
    "json": lambda: json.dumps(RECORDS, default=str),
}


def groups(source):
    result = podium.load(source).inspect()
    return result["population"], [(group["property"], group["bucket"], group["size"]) for group in result["groups"]]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    path = tmp_path_factory.mktemp("clean") / "people.csv"
    path.write_text(text(), encoding="utf-8")
    return groups(path)


def test_the_clean_file_gives_the_groups_that_can_be_counted(expected):
    population, found = expected
    assert population == 24
    assert {("city", "Zürich", 8), ("smoker", "no", 6), ("pets: Dog", "yes", 15), ("pets: Fish", "no", 15)} < set(found)
    assert [bucket for name, bucket, _ in found if name == "income"] == INCOMES
    assert sum(size for name, _, size in found if name == "age") == 23
    assert not {"id", "name"} & {name for name, _, _ in found}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_groups(form, expected, tmp_path):
    contents = FORMS[form]()
    path = tmp_path / ("people.json" if form == "json" else "people")
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    assert groups(path) == expected
    assert sorted(podium.load(path).ids) == [row[0] for row in ROWS]


@pytest.mark.parametrize(
    "make", [pl.DataFrame, pl.LazyFrame, pd.DataFrame, lambda rows: pd.DataFrame(rows).set_index("id")]
)
def test_frames_give_the_same_groups(make, expected):
    assert groups(make(RECORDS)) == expected


def test_spss_with_value_labels_gives_the_same_groups(expected, tmp_path):
    frame = pd.DataFrame(RECORDS)
    frame["income"] = frame["income"].map(INCOMES.index)
    frame["age"] = frame["age"].fillna(-9)
    pyreadstat.write_sav(
        frame,
        tmp_path / "people.sav",
        variable_value_labels={"income": dict(enumerate(INCOMES)), "age": {-9: "Refused"}},
        missing_ranges={"age": [-9]},
    )
    assert groups(tmp_path / "people.sav") == expected
