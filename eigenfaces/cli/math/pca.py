"""Principal components of a table with one sample a row.

Columns of text are labels: they are kept in the output, and colour or name the points of the plot.

example:
  eigenfaces math pca table.csv --scale --components 2 -o reduced.csv --plot reduced.png
"""

import argparse
import os
import warnings

import numpy as np

from eigenfaces.cli.components import add_component_options
from eigenfaces.cli.math.display import print_matrix
from eigenfaces.cli.math.files import add_table_arguments, naming, table_from
from eigenfaces.cli.output import print_json, print_table, remark
from eigenfaces.errors import InputError
from eigenfaces.estimators.pca import PCA, RankWarning
from eigenfaces.system.files import check_distinct
from eigenfaces.system.printable import counted
from eigenfaces.tables.reading import Table
from eigenfaces.tables.writing import check_table_path, write_table
lazy from eigenfaces.cli.figures import check_figure_path
lazy from eigenfaces.plots import canvas
lazy from eigenfaces.plots.table import draw_reduced_table


def configure(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser, "TABLE")
    parser.add_argument("-o", "--output", metavar="CSV", help="write the reduced table")
    parser.add_argument("--plot", metavar="PNG", help="draw the rows, the variance and the weights")
    parser.add_argument(
        "--scale", action="store_true", help="give each column unit variance, as mixed units need"
    )
    parser.add_argument("--whiten", action="store_true", help="give each score unit variance")
    add_component_options(parser)


def run(options: argparse.Namespace) -> None:
    check_distinct(options.output, options.plot)
    if options.output:
        check_table_path(options.output, options.file)
    if options.plot:
        check_figure_path(options.plot, [options.file])
        if options.output and os.path.realpath(options.output) == os.path.realpath(options.plot):
            raise InputError(f"{options.plot}: is named for two outputs; give each its own file")
    table = table_from(options)
    with naming(options.file):
        pca, scores = _fit(table.values, options)
    columns = [name or f"column {at}" for at, name in enumerate(table.names, 1)]
    reduced = Table(scores, [f"PC{i + 1}" for i in range(pca.n_components_)], table.labels)
    if options.output:
        write_table(reduced, options.output)
        remark(f"wrote {options.output}")
    if options.plot:
        figure = draw_reduced_table(
            reduced, pca.explained_variance_ratio_, pca.components_, columns
        )
        canvas.save(figure, options.plot, private=False)
        remark(f"wrote {options.plot}")
    if options.json:
        print_json(_record(pca, reduced, columns))
        return
    _print_variances(pca, reduced.names)
    print_matrix("Weight of each column", pca.components_.T, reduced.names, columns)
    if not options.output:
        labels = table.labels[0][1] if table.labels else ()
        print_matrix("Reduced table (-o writes it)", scores, reduced.names, labels)


def _fit(values: np.ndarray, options: argparse.Namespace) -> tuple[PCA, np.ndarray]:
    if np.all(values == values[0]):
        raise InputError("nothing varies; PCA needs at least two rows that differ")
    pca = PCA(
        options.components,
        options.variance,
        min_eigenvalue=options.min_eigenvalue,
        scale=options.scale,
        whiten=options.whiten,
    )
    with warnings.catch_warnings(record=True, action="always", category=RankWarning) as caught:
        scores = pca.fit_transform(values)
    for warning in caught or ():
        remark(str(warning.message))
    if pca.n_components_ == 0:
        remedy = "lower --min-eigenvalue" if options.min_eigenvalue else "rescale the numbers"
        raise InputError(f"no component has enough variance to keep; {remedy}")
    return pca, scores


def _record(pca: PCA, reduced: Table, columns: list[str]) -> dict[str, object]:
    return {
        "columns": columns,
        "mean": pca.mean_.tolist(),
        "scale": pca.scale_.tolist(),
        "explained_variance": pca.explained_variance_.tolist(),
        "explained_variance_ratio": pca.explained_variance_ratio_.tolist(),
        "components": pca.components_.tolist(),
        "scores": reduced.values.tolist(),
        "labels": [{"name": name, "values": cells} for name, cells in reduced.labels],
    }


def _print_variances(pca: PCA, names: list[str]) -> None:
    shares = pca.explained_variance_ratio_
    print(
        f"{counted(pca.n_samples_, 'row')}, {counted(pca.n_features_in_, 'column')}, "
        f"{counted(len(names), 'component')} kept\n"
    )
    rows = zip(names, pca.explained_variance_, shares, shares.cumsum(), strict=True)
    print_table(
        [
            (name, f"{value:.6g}", f"{share:.2%}", f"{sum_:.2%}")
            for name, value, share, sum_ in rows
        ],
        ("component", "variance", "share", "cumulative"),
        right=(1, 2, 3),
    )
    print()
