"""Say who is in each photo: one line for each face.

A face is named when its distance to the nearest person is under the
threshold, and is "unknown" otherwise.

example:
  eigenfaces identify team.model new.jpg --plot why.png
  eigenfaces identify team.model faces/ --json
  eigenfaces identify team.model holiday/ --sort-into people/ --csv holiday.csv
  eigenfaces identify team.model holiday/ --xmp
"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain

from eigenfaces.cli.components import non_negative, positive_integer
from eigenfaces.cli.face_table import print_faces, remark_on_who_was_seen
from eigenfaces.cli.output import print_json, remark
from eigenfaces.cli.progress import progress_bars
from eigenfaces.cli.queries import QUERY_HELP, add_min_face_option, images_of, remark_on_unreadable
from eigenfaces.cli.skipped import add_skipped_option, remark_on_skipped
from eigenfaces.model import Model, load
from eigenfaces.recognition.wording import legend
from eigenfaces.records import Face
from eigenfaces.system.files import check_distinct
from eigenfaces.system.parallel import no_progress
from eigenfaces.system.printable import counted
lazy from eigenfaces.albums.annotation import annotate
lazy from eigenfaces.albums.folders import check_folder
lazy from eigenfaces.albums.sorting import sort_into, without_copies
lazy from eigenfaces.albums.tagging import write_tags
lazy from eigenfaces.cli.face_csv import check_faces_path, write_faces
lazy from eigenfaces.cli.figures import check_figure_path
lazy from eigenfaces.plots.canvas import save
lazy from eigenfaces.plots.matches import MOST_FACES, draw_matches


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("queries", nargs="+", metavar="QUERY", help=QUERY_HELP)
    parser.add_argument(
        "--top",
        type=positive_integer,
        default=3,
        metavar="N",
        help="list the N nearest people (default: %(default)s)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON record for each face")
    parser.add_argument(
        "--csv", metavar="FILE", help="write a row for each face, beside those that it has"
    )
    parser.add_argument(
        "--annotate", metavar="FOLDER", help="write copies of the photos with boxes and names"
    )
    parser.add_argument(
        "--sort-into", metavar="FOLDER", help="copy each photo to FOLDER/NAME for each person in it"
    )
    parser.add_argument(
        "--xmp", action="store_true", help="write the names to PHOTO.ext.xmp, for photo managers"
    )
    parser.add_argument(
        "--plot", metavar="PNG", help="draw each face beside its nearest (.png, .pdf or .svg)"
    )
    parser.add_argument(
        "--threshold",
        type=non_negative,
        metavar="D",
        help="name a face if its distance is below D (default: set at training)",
    )
    add_min_face_option(parser)
    add_skipped_option(parser)


def run(options: argparse.Namespace) -> int:
    model = load(options.model)
    folders = [folder for folder in (options.annotate, options.sort_into) if folder]
    images, all_found = images_of(options.queries, options.list_skipped)
    if options.sort_into:
        images = without_copies(images, options.sort_into, model.people)
    _check_outputs(options, folders, [options.model, *options.queries, *images])
    if options.min_face and not model.settings.detect:
        remark("--min-face has no effect: this model takes whole images (see train --detect)")

    answers, unreadable = [], []
    for faces in _identify(model, images, options):
        unreadable += [(face.image, face.error) for face in faces if face.error]
        for face in faces if options.json else ():
            print_json(face.to_json())
        if not options.json or options.plot or options.csv or options.xmp or folders:
            answers.append(faces)
    any_read = len(unreadable) < len(images)
    if any_read:  # before the table, whose reader may leave early
        _write_outputs(model, answers, options)
    all_tagged = not (any_read and options.xmp) or _write_tags(answers, options.list_skipped)
    if any_read and not options.json:
        _print_answers(model, answers, options.threshold)
    remark_on_unreadable(unreadable, options.list_skipped)
    return 0 if all_found and all_tagged and not unreadable else 1


def _check_outputs(options: argparse.Namespace, folders: list[str], inputs: list[str]) -> None:
    for folder in options.annotate, options.sort_into:  # these two may be one
        check_distinct(options.csv, options.plot, folder)
    if options.plot:
        check_figure_path(options.plot, inputs)
    if options.csv:
        check_faces_path(options.csv, inputs)
    for folder in folders:
        check_folder(folder)


def _identify(model: Model, images: list[str], options: argparse.Namespace) -> Iterator[list[Face]]:
    answers = model.identify_many(
        images, top=options.top, threshold=options.threshold, min_face=options.min_face
    )
    # Records that scroll past are progress enough, and a bar would break into them.
    scrolling = options.json and sys.stdout.isatty()
    with nullcontext(no_progress) if scrolling else progress_bars() as progress:
        for done, faces in enumerate(answers, 1):
            progress("Identifying", done, len(images))
            yield faces


def _print_answers(model: Model, answers: list[list[Face]], chosen: float | None) -> None:
    print_faces(answers)
    remark_on_who_was_seen(answers)
    calibrated = model.threshold if chosen is None else None
    for line in legend(chain.from_iterable(answers), model.settings.method, calibrated):
        remark(line)


def _write_outputs(model: Model, answers: list[list[Face]], options: argparse.Namespace) -> None:
    if options.csv:
        _write_csv(answers, options.csv)
    if options.sort_into:
        with progress_bars() as progress:
            copies = sort_into(answers, options.sort_into, progress)
        remark(f"Made {counted(len(copies), 'new copy', 'new copies')} in {options.sort_into}")
    if options.annotate:
        with progress_bars() as progress:
            copies = annotate(answers, options.annotate, progress)
        remark(f"Wrote {counted(len(copies), 'annotated photo')} in {options.annotate}")
    if options.plot:
        _plot(model, answers, options)


def _write_csv(answers: list[list[Face]], path: str) -> None:
    others, contrary = write_faces(path, chain.from_iterable(answers))
    remark(f"Wrote {path}" + f", and kept its {counted(others, 'other row')}" * bool(others))
    if contrary:
        remark(
            f"It had another answer for {counted(contrary, 'face')}, which is kept, as you may "
            "have corrected it. Delete a row, or the file, to have it made again."
        )


def _write_tags(answers: list[list[Face]], list_skipped: bool) -> bool:
    with progress_bars() as progress:
        tagging = write_tags(answers, progress)
    remark(f"Wrote new names to {counted(len(tagging.written), 'sidecar')}")
    remark_on_skipped(tagging.skipped, list_skipped, "Left alone, without new names,")
    return not tagging.skipped


def _plot(model: Model, answers: list[list[Face]], options: argparse.Namespace) -> None:
    figure = draw_matches(model, answers, min_face=options.min_face, chosen=options.threshold)
    save(figure, options.plot)
    faces = sum(len(faces) for faces in answers if not faces[0].error)
    part = f", with the first {MOST_FACES} of {counted(faces, 'face')}" * (faces > MOST_FACES)
    remark(f"Wrote {options.plot}{part}")
    if model.people and not model.gallery.has_crops:
        remark("An imported model holds no photos: retrain to see pictures of the matches.")
