"""Write a lesson: one page that shows each step of the classic method at work on your photos.

example:
  eigenfaces explain faces/ -o lesson.html
  eigenfaces explain faces/ -o lesson.html --query me.jpg --data lesson.npz
  eigenfaces explain faces/ -o lesson.html --figures figures/ --format pdf
"""

import argparse

from eigenfaces.cli.components import positive_integer
from eigenfaces.cli.output import remark
from eigenfaces.cli.progress import progress_bars
from eigenfaces.cli.skipped import add_skipped_option, remark_on_skipped
from eigenfaces.cli.training import SOURCE_HELP, add_naming_options, add_size_option
from eigenfaces.system.files import check_distinct
lazy from eigenfaces.lesson.data import check_data_path
lazy from eigenfaces.lesson.run import check_lesson_path, checked_figure_paths, explain


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help=SOURCE_HELP)
    parser.add_argument("-o", "--output", metavar="HTML", required=True, help="the page to write")
    parser.add_argument(
        "--query", metavar="PHOTO", help="rebuild and match this photo, in place of a held-out one"
    )
    parser.add_argument(
        "--data", metavar="FILE.npz", help="also write the matrices and the answers, for NumPy"
    )
    parser.add_argument("--figures", metavar="FOLDER", help="also write each figure as a file here")
    parser.add_argument(
        "--format",
        choices=("png", "pdf", "svg"),
        default="png",
        help="of those files (default: png)",
    )
    add_size_option(parser)
    parser.add_argument(
        "--detect",
        action=argparse.BooleanOptionalAction,
        help="find and align the face, or take the whole image (default: whole for close-ups)",
    )
    parser.add_argument(
        "--components", type=positive_integer, metavar="K", help="keep at most K eigenfaces"
    )
    add_naming_options(parser)
    add_skipped_option(parser)


def run(options: argparse.Namespace) -> int:
    _check_outputs(options)
    chosen = ("query", "size", "detect", "components", "name", "names_from")
    with progress_bars() as progress:
        keywords = {name: getattr(options, name) for name in chosen}
        lesson = explain(options.sources, progress=progress, **keywords)
        if options.data is not None:
            progress("Saving", 0, 0)
            lesson.save_data(options.data)
        progress("Drawing", 0, 0)
        lesson.save(options.output)
        if options.figures:
            lesson.save_figures(options.figures, options.format)
    remark_on_skipped(lesson.skipped, options.list_skipped)
    for note in lesson.notes:
        remark(note)
    figures = f", and {len(lesson.figures)} figures in {options.figures}" if options.figures else ""
    remark(f"Wrote {options.output}, a lesson on {lesson.summary}{figures}")
    if options.data is not None:
        remark(f"Wrote {options.data}, with its matrices and answers")
    return 0


def _check_outputs(options: argparse.Namespace) -> None:
    check_distinct(options.output, options.data, options.figures)
    check_lesson_path(options.output)
    if options.data is not None:
        check_data_path(options.data)
    if options.figures:
        inputs = [options.query] if options.query else []
        figures = checked_figure_paths(options.figures, options.format, inputs)
        check_distinct(options.output, options.data, *figures)
