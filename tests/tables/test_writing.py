import csv

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from eigenfaces.tables.reading import Table, read_table
from eigenfaces.tables.records import cells_of, read_records, write_records
from eigenfaces.tables.writing import write_table


def test_what_is_written_is_read_back_exactly(tmp_path):
    values = np.random.default_rng(0).normal(size=(3, 2)) * [1e-20, 1e20]
    labels = [("who", ["Ng, Zoë", '# the "first"', "李"])]
    for table in Table(values, ["PC1", "PC2"], labels), Table(values, ["", ""]):
        write_table(table, tmp_path / "out.csv")
        back = read_table(tmp_path / "out.csv")
        assert np.array_equal(back.values, values)
        assert (back.names, back.labels) == (table.names, table.labels)


def test_text_never_becomes_a_formula(tmp_path):
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "＝1"]
    harmless = ["-1", "a=b", "007"]
    write_table(Table(np.full((9, 1), -0.5), ["=x"], [("@y", formulas + harmless)]), tmp_path / "o")
    header, *rows = csv.reader((tmp_path / "o").read_text("utf-8-sig").splitlines())
    assert header == ["'@y", "'=x"]
    assert rows == [[cell, "-0.5"] for cell in ["'" + cell for cell in formulas] + harmless]


@given(st.lists(st.lists(st.text('a=é", \n;', min_size=1) | st.none(), min_size=2, max_size=2)))
def test_records_come_back_as_they_were_written(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "records.csv"
    write_records(path, ["image", "name"], rows)
    assert read_records(path, 2) == list(map(cells_of, rows))
