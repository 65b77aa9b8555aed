"""SPSS files, read with their labels."""

from dataclasses import replace
from pathlib import Path

import polars as pl
import pyreadstat

from podium.errors import InputError
from podium.tables.cells import as_text, one_line
from podium.tables.frames import frame_table
from podium.tables.limits import check_shape
from podium.tables.table import Table


def read_spss(source: str, path: Path, encoding: str | None) -> Table:
    """Codes become their labels, in the order of the codes. Values that the file declares missing are empty."""
    try:
        _, about = pyreadstat.read_sav(path, metadataonly=True, encoding=encoding, output_format="dict")
        check_shape(source, about.number_rows or 0, about.number_columns)
        frame, about = pyreadstat.read_sav(path, encoding=encoding, output_format="polars")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError):
        raise InputError(f"{source} is a damaged SPSS file, or needs its `encoding` named. Save it again.") from None

    orders = {}
    for name, labels in about.variable_value_labels.items():
        if name not in frame.columns:
            continue
        codes = frame[name]
        held = codes.drop_nulls().unique().sort()
        unlabelled = sum(code not in labels for code in held)
        if codes.dtype.is_numeric() and unlabelled > 12:
            continue  # a quantity, such as age with a label on 99
        answers = [one_line(labels.get(code, "")) or text for code, text in zip(held, as_text(held), strict=True)]
        frame = frame.with_columns(codes.replace_strict(held, answers, default=None, return_dtype=pl.String))
        orders[name] = list(dict.fromkeys(answers))
    questions = {name: label for name, label in about.column_names_to_labels.items() if label}
    return replace(frame_table(source, frame), labels=questions, orders=orders)
