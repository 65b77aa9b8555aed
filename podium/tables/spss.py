"""SPSS files, read with their labels."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import orjson
import polars as pl

from podium.errors import InputError
from podium.tables.cells import as_text, one_line
from podium.tables.frames import frame_table, series_of
from podium.tables.limits import check_shape, most_cells
from podium.tables.table import Table


def read_spss(source: str, path: Path, encoding: str | None) -> Table:
    """Codes become their labels, in the order of the codes. Values that the file declares missing are empty."""
    script = Path(__file__).with_name("spss_process.py")
    command = [sys.executable, "-P", str(script), str(path), encoding or "", str(most_cells())]
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    if done.returncode:
        raise InputError(f"{source} is a damaged SPSS file, or needs its `encoding` named. Save it again.")
    contents = orjson.loads(done.stdout)
    check_shape(source, *contents["shape"])
    frame = pl.DataFrame([series_of(name, cells) for name, cells in contents["cells"].items()])

    orders = {}
    for name, pairs in contents["answers"].items():
        if name not in frame.columns:
            continue
        labels = dict(pairs)
        codes = frame[name]
        held = codes.drop_nulls().unique().sort()
        unlabelled = sum(code not in labels for code in held)
        if codes.dtype.is_numeric() and unlabelled > 12:
            continue  # a quantity, such as age with a label on 99
        answers = [one_line(labels.get(code, "")) or text for code, text in zip(held, as_text(held), strict=True)]
        frame = frame.with_columns(codes.replace_strict(held, answers, default=None, return_dtype=pl.String))
        orders[name] = list(dict.fromkeys(answers))
    questions = {name: label for name, label in contents["questions"].items() if label}
    return replace(frame_table(source, frame), labels=questions, orders=orders)
