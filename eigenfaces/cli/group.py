"""Find every face in an unsorted album, and make a folder of cut-outs for each person.

Rename, merge or delete the folders in your file manager, and `train` on what
is left. The photos themselves are only read.

example:
  eigenfaces group album/ -o people/
  eigenfaces group holiday/ -o more-people/ --model team.model
"""

import argparse

from eigenfaces.albums.cutouts import check_unused
from eigenfaces.albums.group import FEWEST_PHOTOS, Grouping, group
from eigenfaces.cli.components import positive_integer
from eigenfaces.cli.output import print_json, print_line, print_table, remark
from eigenfaces.cli.progress import progress_bars
from eigenfaces.cli.queries import QUERY_HELP, add_min_face_option, images_of, remark_on_unreadable
from eigenfaces.cli.skipped import add_skipped_option
from eigenfaces.model import load
from eigenfaces.system.printable import counted, quoted

_MOST_ROWS = 30


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help=QUERY_HELP)
    parser.add_argument(
        "-o", "--output", metavar="FOLDER", required=True, help="a new or empty folder"
    )
    parser.add_argument("--model", help="name the folders of the people whom this model knows")
    parser.add_argument("--json", action="store_true", help="print one JSON record for each face")
    parser.add_argument(
        "--min-photos",
        type=positive_integer,
        default=FEWEST_PHOTOS,
        metavar="N",
        help="make a folder only for those who are in N photos or more (default: %(default)s)",
    )
    add_min_face_option(parser)
    add_skipped_option(parser)


def run(options: argparse.Namespace) -> int:
    check_unused(options.output)
    model = load(options.model) if options.model else None
    images, all_found = images_of(options.sources, options.list_skipped)
    if not images:
        return 1
    with progress_bars() as progress:
        grouping = group(
            list(dict.fromkeys(images)),  # SOURCEs may overlap
            model=model,
            min_photos=options.min_photos,
            min_face=options.min_face,
            progress=progress,
        )
        if grouping.groups:
            grouping.save(options.output, progress)
    if options.json:
        for face in grouping.faces:
            print_json(face._asdict())
    else:
        _print_groups(grouping, options)
    remark_on_unreadable(grouping.skipped, options.list_skipped)
    return 0 if all_found and not grouping.skipped else 1


def _print_groups(grouping: Grouping, options: argparse.Namespace) -> None:
    sizes = [(name, len(faces)) for name, faces in grouping.groups.items()]
    found = f"{counted(len(grouping.faces), 'face')} in {counted(grouping.photos, 'photo')}"
    if not sizes:
        print_line(
            f"Found {found}, and nobody in {options.min_photos} or more. Nothing is written."
        )
        return
    print_table(sizes[:_MOST_ROWS], ("folder", "faces"), right=(1,))
    if len(sizes) > _MOST_ROWS:
        print_line(f"and {len(sizes) - _MOST_ROWS:,} more")
    placed = sum(size for _, size in sizes)
    print_line(f"Found {found}; {placed:,} are in {counted(len(sizes), 'folder')}.")
    folder = quoted(options.output)
    learn = f"train {folder} -o people.model"
    if options.model:
        learn = f"add {quoted(options.model)} {folder}"
    remark(f"Rename, merge or delete the folders in {folder}, and then: eigenfaces {learn}")
