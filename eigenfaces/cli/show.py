"""Draw a model's mean face, its leading eigenfaces and its variance curve.

These are eigenfaces of the learned faces' pixels. Only a model trained with
--method classic matches by them alone. With --crops, draw the faces that it
learned instead.

example:
  eigenfaces show team.model -o eigenfaces.png
  eigenfaces show team.model --crops -o crops.png
"""

import argparse

from eigenfaces.cli.figures import FIGURE_HELP, check_figure_path
from eigenfaces.cli.output import remark
from eigenfaces.cli.progress import progress_bars
from eigenfaces.model import load
from eigenfaces.plots.canvas import save
from eigenfaces.plots.crops import MOST_CROPS, draw_crops
from eigenfaces.plots.face_space import draw_face_space, what_is_shown


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("-o", "--output", metavar="PNG", required=True, help=FIGURE_HELP)
    parser.add_argument(
        "--crops",
        nargs="*",
        metavar="NAME",
        help="draw the faces that were learned: everyone's, or those of the people named",
    )


def run(options: argparse.Namespace) -> int:
    model = load(options.model)
    check_figure_path(options.output, [options.model])
    part = ""
    with progress_bars() as progress:
        progress("Drawing", 0, 0)
        if options.crops is None:
            figure = draw_face_space(model)
        else:
            figure = draw_crops(model, options.crops)
            if (count := len(model.photos(options.crops))) > MOST_CROPS:
                part = f", with the first {MOST_CROPS} of {count:,} faces; --crops NAME... chooses"
        save(figure, options.output)
    remark(f"Wrote {options.output}{part}")
    if options.crops is None and (sentences := what_is_shown(model.state)):
        remark(" ".join(sentences))
    return 0
