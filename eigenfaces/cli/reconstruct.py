"""Draw a face rebuilt from the mean face and 1, 2, 5, ... eigenfaces.

example:
  eigenfaces reconstruct team.model new.jpg -o rebuilt.png
"""

import argparse

from eigenfaces.cli.figures import FIGURE_HELP, check_figure_path
from eigenfaces.cli.output import remark
from eigenfaces.cli.progress import progress_bars
from eigenfaces.model import load
from eigenfaces.plots.canvas import save
from eigenfaces.plots.reconstruction import draw_rebuilt_crop


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("image", metavar="IMAGE", help="its most prominent face is rebuilt")
    parser.add_argument("-o", "--output", metavar="PNG", required=True, help=FIGURE_HELP)


def run(options: argparse.Namespace) -> int:
    model = load(options.model)
    check_figure_path(options.output, [options.model, options.image])
    with progress_bars() as progress:
        progress("Drawing", 0, 0)
        crop = model.crops(options.image)[0]
        save(draw_rebuilt_crop(model.state, crop.pixels), options.output)
    if crop.box is None:
        remark(f"{options.image}: no face was found, so the middle of the picture was rebuilt")
    remark(f"Wrote {options.output}")
    return 0
