"""Prints an SPSS file as JSON. It is run as a process of its own, because a damaged file can crash the C library."""

import sys

import orjson
import pyreadstat


def main(path: str, encoding: str, most_cells: str) -> None:
    options = {"encoding": encoding or None, "output_format": "dict"}
    _, about = pyreadstat.read_sav(path, metadataonly=True, **options)
    most_rows = int(most_cells) // max(about.number_columns, 1)
    rows, cells = about.number_rows or 0, {}
    if rows <= most_rows:  # a file need not state its number of rows
        cells, _ = pyreadstat.read_sav(path, row_limit=0 if rows else most_rows + 1, **options)
    contents = {
        "shape": [max([rows, *map(len, cells.values())]), about.number_columns],
        "cells": cells,
        "questions": about.column_names_to_labels,
        "answers": {name: list(labels.items()) for name, labels in about.variable_value_labels.items()},
    }
    options_of_json = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_PASSTHROUGH_DATETIME
    sys.stdout.buffer.write(orjson.dumps(contents, default=str, option=options_of_json))


if __name__ == "__main__":
    main(*sys.argv[1:])
