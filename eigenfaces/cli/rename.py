"""Give a person another name. If that name is enrolled already, the two are merged.

With --photo, only those photos move to the other name.

example:
  eigenfaces rename team.model ada "Ada King"
  eigenfaces rename team.model ada bo --photo ada/3.jpg
"""

import argparse

from eigenfaces.cli.output import print_line, remark
from eigenfaces.cli.progress import progress_bars
from eigenfaces.cli.reports import people_and_photos, remark_on_doubts
from eigenfaces.model import editing
from eigenfaces.system.printable import counted
from eigenfaces.training.changes import look_like_strangers


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="the model to change")
    parser.add_argument("old", metavar="OLD", help="a person, as `info` lists them")
    parser.add_argument("new", metavar="NEW")
    parser.add_argument(
        "--photo",
        nargs="+",
        action="extend",
        metavar="LABEL",
        help="move only this photo, as `photos` lists them",
    )


def run(options: argparse.Namespace) -> int:
    with progress_bars() as progress, editing(options.model) as model:
        old, before = model.enrolled_as(options.old), model.state
        new = model.rename(options.old, options.new, photos=options.photo, progress=progress)
        progress("Saving", 0, 0)
    if new == old:
        print_line(f"That is {old}'s name already; {options.model} is unchanged.")
        return 0
    now_has = f"who now has {counted(len(model.photos(new)), 'photo')}"
    if options.photo:
        print_line(f"Moved from {old} to {new}, {now_has}.")
    elif new in before.gallery.people:
        print_line(f"Merged {old} into {new}, {now_has}.")
    else:
        print_line(f"Renamed {old} to {new}.")
    print_line(f"Saved {options.model}: {people_and_photos(model)}")
    is_merge = old and not options.photo and new in before.gallery.people
    if is_merge and look_like_strangers(before, str(old), new):
        remark(
            f"{old} and {new} look like two people. To part them again, list the photos with "
            "`photos`, and move some with `rename --photo`."
        )
    else:
        remark_on_doubts(model, before, {} if options.photo else {str(old): new})
    return 0
