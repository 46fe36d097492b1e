import csv
import io
import os
import re

import numpy as np
import pytest
from hypothesis import given, note
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from eigenfaces.errors import InputError
from eigenfaces.tables import reading
from eigenfaces.tables.reading import read_table

MATRIX = [[1.5, -2, 3], [4, 5.25, 1600]]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "matrix.txt"

    def read(content, **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "1.5 -2 3\n4 5.25 1600",
        "  1.5    -2   3  \n\n  4  5.25  1.6e3\n\n",
        "1.5\t-2\t3\n4\t5.25\t1600\n",
        "1.5 \t-2\t3\n4\t5.25 \t1600\n",
        "1.5 -2\t3\n4\t5.25 1600\n",
        "1.5,-2,3\r\n4,5.25,1600\r\n\x1a",
        "1.5, -2, 3,\r4, 5.25, 1600,\r",
        "1.5 -2 3;\n4 5.25 1600;\n",
        "1.5,-2,3;\n4,5.25,1600\n",
        "1,5;-2;3\n4;5,25;1600\n",
        "1,5;-2;3;\n4;5,25;1.600,0;\n;;;\n",
        "1,5;-2;3\n4;5,25;1\xa0600\n",
        "1,5 -2 3\n4 5,25 1600\n",
        "1,5\t-2\t3\n4\t5,25\t1,6E+03\n",
        '"1,5",-2,3\n4,"5,25",1600\n',
        '1.5,-2,3\n4,5.25,"1,600"\n',
        "sep=;\n1.5;-2;3\n4;5.25;1'600\n",
        "+1.5\xa0−2\xa03.\n4\xa05.25\xa01.6D+03\n",
        "3/2 -2 3\n4 21/4 1600\n",
        "１．５ -2 3\n4 5.25 1600\n",
        "My matrix\n1.5 -2 3\n4 5.25 1600\n",
        "Matrix 1\n\n1.5 -2 3\n4 5.25 1600\n",
        "Matrix of 2 x 3\n1.5 -2 3\n4 5.25 1600\n",
        "Results,,\nExported,2024,\n,,\na,b,c\n1.5,-2,3\n4,5.25,1600\n",
        "Results, as measured\n\na;b;c\n1,5;-2;3\n4;5,25;1600\n",
        "a,b,c\n1.5,-2,3\n\ufeffa,b,c\n4,5.25,1600\n",
        '"a\n(cm)",b,c\n1.5,-2,3\n4,5.25,1600\n',
        "# a b c\n1.5 -2 3\n% 7 8 9\n4 5.25 1600\n",
        "#a,b,c\n1.5,-2,3\n4,5.25,1600\n",
        "```\n| a | b | c |\n|---|---|---|\n| 1.5 | -2 | 3 |\n| 4 | 5.25 | 1600 |\n```\n",
        "[[1.5, -2, 3], [4, 5.25, 1600]]",
        "array([[1.5, -2,\n 3],\n [4, 5.25, 1600]])\n",
        "[[ 1.5 -2.  3. ]\n [ 4.  5.25 1600. ]]",
        "[1.5, -2, 3]\n[4, 5.25, 1600]\n",
        "A = [1.5 -2 3; 4 5.25 1600];",
        ",0,1,2\n0,1.5,-2,3\n1,4,5.25,1600\n",
        '"a" "b" "c"\n"ada" 1.5 -2 3\n"bo" 4 5.25 1600\n',
        ",a,b,c\n0,1.5,-2,3\n1,4,5.25,1600\n",
        "ID,a,b,c\n7,1.5,-2,3\n8,4,5.25,1600\n",
        "date,a,b,c\n45293,1.5,-2,3\n45294,4,5.25,1600\n",
        "Item 1\t1.5\t-2\t3\nItem 2\t4\t5.25\t1600\n",
        "1.2.2024;1,5;-2;3\n12.11.2024;4;5,25;1600\n",
        "2024-01-02 10:00,1.5,-2,3\n2024-01-02 11:00,4,5.25,1600\n",
        '1.5,-2,3,5" disk\n4,5.25,1600,"two\nlines"\n',
        "1.5,-2,3\n4,5.25,1600\n".encode("utf-8-sig"),
        "1.5\t-2\t3\n4\t5.25\t1600\n".encode("utf-16"),
        npy(np.array(MATRIX)),
        npy(np.asfortranarray(MATRIX, ">f4")),
    ],
)
def test_every_spelling_gives_the_same_matrix(read, content):
    assert read(content).values.tolist() == MATRIX


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("7", [[7]]),
        ("x\n1\n2", [[1], [2]]),
        ("2,1\n1,2", [[2, 1], [1, 2]]),
        ("1,200\n3,400", [[1, 200], [3, 400]]),
        ("1,2,3\n4,5,6\n7,8,10", [[1, 2, 3], [4, 5, 6], [7, 8, 10]]),
        ("0,1,2\n1,0,1\n2,1,0", [[0, 1, 2], [1, 0, 1], [2, 1, 0]]),
        ("1.234 2.345\n3.456 4.567", [[1.234, 2.345], [3.456, 4.567]]),
        ("1,234;2,345\n0,456;4,567", [[1.234, 2.345], [0.456, 4.567]]),
        ("1,600E+03;2", [[1600, 2]]),
        ("ada;1,5\nbo;2,5", [[1.5], [2.5]]),
        ("1\t\t2\n3\t\t4", [[1, 2], [3, 4]]),
        ("1e308 1e308\n1 2", [[1e308, 1e308], [1, 2]]),
        ("x,y\n1,2\n3,4,", [[1, 2], [3, 4]]),
    ],
)
def test_small_files_that_look_like_something_else(read, content, values):
    assert read(content).values.tolist() == values


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no numbers"),
        ("1 2 3\n4 5\n7 8 9", "line 2: 2 cells where other rows have 3"),
        ("1 2\n3 4 5\n7 8 9", "line 1: 2 cells"),
        ("3\n1 2 3\n4 5 6\n7 8 9", "line 1:"),
        ("1 2\n3 NaN", "line 2: 'NaN' in column 2 is missing, NaN or infinite"),
        ("nan nan\n3 4", "line 1: 'nan'"),
        ("1,nan\n3,nan", "line 1: 'nan' in column 2"),
        ("1 2\n3 1e999", "line 2: .* too large"),
        ("1,2\n#N/A,4", "line 2: '#N/A'"),
        ("1 2\n#3 4", "line 2: '#3'"),
        ("1,,3\n4,5,6", "line 1: '' in column 2"),
        ("1\t\t3\n4\t5\t\n", "line 1: '' in column 2"),
        ("x,y\n1,2\n3,4O", r"line 3: '4O' in column 2 \(y\) is not a number"),
        ("1 2\n3 1_0", "line 2: '1_0'"),
        ("l 2\n3 4", "line 1: part text"),
        ("name,x,y\nada,1,\nbo,1,2", "line 2: '' in column 3"),
        ("name,x,y\nada,,\nbo,1,2", "line 2: '' in column 2"),
        ("x,y\n1,5%\n2,6%", "line 2: '5%'"),
        ("1+2j 1\n1-2j 3", "line 1: '1\\+2j'"),
        ("x,day\n1,1/2\n2,3/4", "line 2: '1/2'"),
        ("1,5;2\n3;1.600E+03", "line 2: .* does not fit the decimal comma"),
        ("1,5;2\n3;4.5", "line 2: '4.5' in column 2 does not fit the decimal comma"),
        ("1,234;2\n3;4,567", "line 1: does '1,234' have decimals or thousands"),
        ("1;2\n3;4.567", "line 2: does '4.567' have decimals or thousands"),
        ("1 234\t5\n2 345\t6", "line 1: '1 234' in column 1 may be one number or several"),
        ("1\xa0234 5\n2\xa0345 6", "line 1: .* may be one number or several"),
        ("a,b\n1,5,2,5\n3,5,4,5", "line 1: 2 names for 4 columns"),
        ("a,b\n1,234.5,2\n3,456.5,4", "line 1: 2 names for 3 columns"),
        ("land,2019,2020\nChad,5,7\nPeru,9,8", "line 1: column names or data"),
        ('"a" "b"\n"1" 5 7\n"2" 9 8', "line 1: a title or column names"),
        ("ada 1,5\nbo 2,5", "line 1: is the comma inside a number"),
        ('"Ng, Z" -173 3,4\n"Ng, Z" 219 7,6', "line 1: is the comma inside a number"),
        ("1;-2;3\n4 5 6\n7 8 9", "line 1: not separated like"),
        ("0,1\n0.5,1.5\n1,2", "line 1: column names or data"),
        ("0,1,2\n5,3,8\n1,9,3\n4,4,2", "line 1: column names or data"),
        ("0,1,2\n0.5,1.5,0.25\n1,2,3", "line 1: column names or data"),
        ("name,x\nada,1\nbo,2\nTotal,3", "line 4: the row 'Total'"),
        ('1,2,"ada\n3,4,bo\n5,6,"cy', "line 1: a quotation mark is not closed"),
        ("[[1, 2],\n [3, , 4]]", "line 2: a number is missing"),
        ("[1,5 2,5; 3,5 4,5]", "line 1: between brackets"),
        ("[[1 2 ... 8 9]\n [1 2 ... 8 9]]", "line 1: '...'"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 5", "Matrix Market"),
        ("name,x,y\nada,1.1,2\nbo,2.2,5\n,3.3,7", "line 4: this row is the sum"),
        (b"PK\x03\x04rest", "workbook"),
        (b"\0\0\0\x18ftypmp42\xff\xfe", "a video, not a matrix"),
        (b"\x89PNG\r\n\x1a\n", "an image, not a matrix"),
        (bytes(range(256)), "a binary file"),
        (b"caf\xe9,1\n", "line 1: not UTF-8"),
        (npy(np.eye(3))[:-8], "cut short"),
        (npy(np.array([{}])), "not numbers"),
        (npy(np.zeros((2, 2, 2))), "not a matrix"),
        (npy(np.array([[1, np.nan]])), "NaN"),
        (npy(np.array([[1j]])), "complex"),
        (npy(np.eye(3)).replace(b"(3, 3), }" + b" " * 12, b"(3000000, 3000000), }"), "cut short"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(read, content, message):
    with pytest.raises(InputError, match=message) as caught:
        read(content)
    assert "matrix.txt" in str(caught.value)


def test_options_settle_what_the_file_leaves_open(read):
    assert read("1,234;2", decimal=",").values.tolist() == [[1.234, 2]]
    assert read("1,234;2", decimal=".").values.tolist() == [[1234, 2]]
    assert read("1 234\t5", decimal=",").values.tolist() == [[1234, 5]]
    assert read("Item 1,5", decimal=",").values.tolist() == [[1.5]]
    assert read("Item 1,5", decimal=".").values.tolist() == [[5]]
    numbered = "a b\n1 5 7\n2 9 8"
    assert read(numbered, header=True).values.tolist() == [[5, 7], [9, 8]]
    assert read(numbered, header=False).values.tolist() == [[1, 5, 7], [2, 9, 8]]
    years = "land,2019,2020\nChad,5,7\nPeru,9,8"
    assert read(years, header=True).names == ["2019", "2020"]
    assert read(years, header=False).values.tolist() == [[2019, 2020], [5, 7], [9, 8]]
    assert read("x,y,2020\n1,2,3\n4,5,6", header=True).values.tolist() == [[1, 2, 3], [4, 5, 6]]
    for column in "room", "1":
        table = read("room,x\n007,1\n12b,2", labels=[column])
        assert (table.labels, table.values.tolist()) == ([("room", ["007", "12b"])], [[1], [2]])
    with pytest.raises(InputError, match="no column 'z'"):
        read("x,y\n1,2", labels=["z"])


def test_all_that_is_not_read_as_numbers_is_reported(read):
    table = read('Survey\nname,x,kind,\n"Ng, Zoë",1,a,\nbo,2,b,\n')
    assert table.labels == [("name", ["Ng, Zoë", "bo"]), ("kind", ["a", "b"])]
    assert (table.names, list(table.lines)) == (["x"], [3, 4])
    assert table.remarks == [
        "line 1 is a title, skipped",
        "line 2 names the columns",
        "read as labels, not as numbers: column 1 (name), 3 (kind)",
        "empty, skipped: column 4",
    ]


def test_a_thousands_mark_is_reported(read):
    assert read("1,5;2\n1.234;3").remarks == ["'.' sets thousands apart, first on line 2"]


def test_rows_far_below_the_first_are_checked_too(read):
    assert read("1;2,345\n" * 500 + "1;0,5").values[0, 1] == 2.345
    with pytest.raises(InputError, match="line 501"):
        read("1,2,\n" * 500 + "1,2,3")


def test_limits(read, monkeypatch):
    monkeypatch.setattr(reading, "MAX_ENTRIES", 6)
    assert read("x y\n" + "1 2\n" * 3).values.shape == (3, 2)
    for content in "1 2\n" * 4, npy(np.eye(3)):
        with pytest.raises(InputError, match="past the limit"):
            read(content)


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs /dev/fd")
def test_a_pipe():
    out, into = os.pipe()
    os.write(into, b"1 2\n3 4\n")
    os.close(into)
    assert read_table(f"/dev/fd/{out}").values.tolist() == [[1, 2], [3, 4]]
    os.close(out)


NUMBERS = st.one_of(
    st.integers(-3000, 3000).map(float),
    st.integers(-3_000_000, 3_000_000).map(lambda thousandths: thousandths / 1000),
    st.floats(allow_nan=False, allow_infinity=False),
)


@st.composite
def typed_tables(draw):
    """Numbers, their cells, and a function that types the cells in some style."""
    values = draw(arrays(float, array_shapes(min_dims=2, max_dims=2, min_side=2), elements=NUMBERS))
    separator, mark = draw(st.sampled_from(" \t,;|")), draw(st.sampled_from(".,"))
    cells = [[repr(x).removesuffix(".0").replace(".", mark) for x in r] for r in values.tolist()]
    label = draw(st.sampled_from([[], ["ada"], ["Item 7"], ["Ng, Zoë"], ["2024-01-02"]]))
    header = draw(st.sampled_from([[], [[f"x{i}" for i in range(len(label + cells[0]))]]]))
    title = draw(st.sampled_from(["", "Results\n", "# note, 1; 2\n\n"]))

    def typed():
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(header + [label + row for row in cells])
        return title + text.getvalue()

    return values, cells, typed


@given(typed_tables())
def test_a_table_is_read_exactly_or_an_option_is_asked_for(read, table):
    values, _, typed = table
    note(text := typed())
    try:
        assert read(text).values.tolist() == values.tolist()
    except InputError as error:
        assert re.search("Give --(decimal|header)", str(error))


@given(typed_tables(), st.data(), st.sampled_from(["NaN", "x", "1O", "?", "#REF!", "1..2", "5%"]))
def test_one_damaged_cell_is_never_passed_over(read, table, data, damage):
    _, cells, typed = table
    row = cells[data.draw(st.integers(0, len(cells) - 1))]
    row[data.draw(st.integers(0, len(row) - 1))] = damage
    note(text := typed())
    with pytest.raises(InputError, match=r"line \d"):
        read(text)


PIECES = [
    *'0129 \t,;|."\n\n\n-e#[]/\xa0\0',
    "x",
    "nan",
    "id",
    "Total",
    "1,234",
    "1 2",
    "²",
    "1,2\n",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
    st.sampled_from([None, True, False]),
)
def test_any_text_gives_finite_numbers_or_one_line(read, text, header):
    try:
        table = read(text, header=header)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert table.values.size and np.isfinite(table.values).all()
        assert all(len(cells) == len(table.values) for _, cells in table.labels)


@pytest.mark.parametrize("header", ["", "x,y\n"])
def test_a_last_row_that_is_a_sum_is_never_read_in_silence(read, header):
    table = read(header + "1.14,2\n2.23,5\n10,1\n13.4,8")
    assert len(table.values) == 4
    assert "is the sum of the rows above" in table.remarks[-1]
    assert not any("sum" in remark for remark in read(header + "1.1,2\n2.2,5\n3.3,8").remarks)
