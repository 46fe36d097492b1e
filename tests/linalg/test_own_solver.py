"""No eigen or singular decomposition in the product comes from another library."""

import ast
import html
import re
from pathlib import Path

import pytest

import eigenfaces

# Another library's solvers, and its functions that call one.
BORROWED = re.compile(
    r"(numpy|scipy)\.(.*\.)?(eig\w*|svd\w*|pinvh?|lstsq|lobpcg|hessenberg|r?schur|qz|polar|orth"
    r"|null_space|matrix_rank|cond|sqrtm|logm|procrustes|orthogonal_procrustes|polyfit|roots"
    r"|subspace_angles|lapack|lapack_lite|interpolative|_umath_linalg)(\..*)?"
    r"|cv2\.(eigen\w*|PCA\w*|SVD\w*|SVBackSubst|DECOMP_SVD|DECOMP_EIG|face\..*)"
    r"|sklearn\.(decomposition|discriminant_analysis|utils\.extmath).*"
)


def borrowed(source):
    nodes = list(ast.walk(ast.parse(source)))
    imported = {}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported |= {alias.asname or alias.name: prefix + alias.name for alias in node.names}
    names = set(imported.values())
    for node in nodes:
        if isinstance(node, ast.Attribute):
            head, _, tail = ast.unparse(node).partition(".")
            names.add(f"{imported.get(head, head)}.{tail}")
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("norm"):
            orders = node.args[1:2] + [word.value for word in node.keywords if word.arg == "ord"]
            if any(ast.unparse(order) in ("2", "-2", "'nuc'") for order in orders):
                names.add("numpy.linalg.svd")  # which is how these matrix norms are found
    return sorted(filter(BORROWED.fullmatch, names))


def test_the_package_names_no_borrowed_solver():
    paths = list(Path(eigenfaces.__file__).parent.rglob("*.py"))
    assert paths
    assert not {path: found for path in paths if (found := borrowed(path.read_text("utf-8")))}


def test_nor_do_the_solutions_of_the_lessons_exercises(patterns):
    page = eigenfaces.explain(*patterns(range(2)), detect=False).html
    blocks = re.findall(r'<pre class="card python"><code>(.*?)</code>', page, re.DOTALL)
    assert blocks and not borrowed(html.unescape("\n".join(blocks)))


@pytest.mark.parametrize(
    "source",
    [
        "import numpy as np; np.linalg.eigh(a)",
        "import numpy as np; np.linalg.norm(a, 2)",
        "from numpy import linalg as la; solve = la.lstsq",
        "from scipy.sparse.linalg import svds as quick",
        "import scipy.linalg; scipy.linalg.lapack.dsytrd(a)",
        "import cv2; cv2.PCACompute(a, None)",
    ],
)
def test_a_borrowed_solver_is_noticed(source):
    assert borrowed(source)
