"""The singular value decomposition A = U diag(s) V' of any matrix.

example:
  eigenfaces math svd matrix.txt --components 2
"""

import argparse

from eigenfaces.cli.components import positive_integer
from eigenfaces.cli.math.display import print_matrix, print_values
from eigenfaces.cli.math.files import add_table_arguments, naming, table_from
from eigenfaces.cli.output import print_json, remark
from eigenfaces.linalg import svd


def configure(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    parser.add_argument(
        "--components", type=positive_integer, metavar="K", help="keep the K largest values"
    )


def run(options: argparse.Namespace) -> None:
    matrix = table_from(options).values
    k = min(*matrix.shape, options.components or len(matrix))
    if k < (options.components or 0):
        remark(f"kept {k}, not {options.components}: the matrix has no more singular values")
    with naming(options.file):
        u, s, vt = svd(matrix, k)
    if options.json:
        print_json({"values": s.tolist(), "u": u.tolist(), "vt": vt.tolist()})
        return
    print_values("Singular values, largest first", s)
    print_matrix("U: left singular vectors, in columns", u)
    print_matrix("V': right singular vectors, in rows", vt)
