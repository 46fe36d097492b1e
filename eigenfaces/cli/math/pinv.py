"""The Moore-Penrose pseudoinverse of any matrix.

example:
  eigenfaces math pinv matrix.txt -o inverse.csv
"""

import argparse

from eigenfaces.cli.math.display import print_matrix
from eigenfaces.cli.math.files import add_table_arguments, naming, table_from
from eigenfaces.cli.output import print_json, remark
from eigenfaces.linalg import pinv
from eigenfaces.tables.reading import Table
from eigenfaces.tables.writing import check_table_path, write_table


def configure(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    parser.add_argument("-o", "--output", metavar="CSV", help="write it to this file")


def run(options: argparse.Namespace) -> None:
    if options.output:
        check_table_path(options.output, options.file)
    matrix = table_from(options).values
    with naming(options.file):
        inverse = pinv(matrix)
    if options.output:
        write_table(Table(inverse, [""] * len(matrix)), options.output)
        remark(f"wrote {options.output}")
    if options.json:
        print_json({"pinv": inverse.tolist()})
    elif not options.output:
        print_matrix("Pseudoinverse", inverse)
