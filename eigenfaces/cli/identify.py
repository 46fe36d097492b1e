"""Say who is in each photo: one line for each face.

A face is named when its distance to the nearest person is under the
threshold, and is "unknown" otherwise.

example:
  eigenfaces identify team.model new.jpg --plot why.png
  eigenfaces identify team.model faces/ --json
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext

from eigenfaces.cli.components import non_negative, positive_integer
from eigenfaces.cli.output import counted, print_json, print_table, remark
from eigenfaces.cli.progress import progress_bars
from eigenfaces.cli.reports import remark_on_skipped
from eigenfaces.errors import InputError
from eigenfaces.model import Model, load
from eigenfaces.recognition.wording import distance_text, explain, legend
from eigenfaces.records import Face
from eigenfaces.sources.listing import find_queries
from eigenfaces.system.parallel import no_progress


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("queries", nargs="+", metavar="QUERY", help="an image, a folder or a list")
    parser.add_argument(
        "--top",
        type=positive_integer,
        default=3,
        metavar="N",
        help="list the N nearest people (default: %(default)s)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON record for each face")
    parser.add_argument(
        "--plot", metavar="PNG", help="draw each face beside its nearest (.png, .pdf or .svg)"
    )
    parser.add_argument(
        "--threshold",
        type=non_negative,
        metavar="D",
        help="name a face if its distance is below D (default: set at training)",
    )
    parser.add_argument(
        "--min-face",
        type=positive_integer,
        metavar="PIXELS",
        help="look for faces down to this width (default: a tenth of the photo's shorter side)",
    )


def run(options: argparse.Namespace) -> int:
    model = load(options.model)
    images, all_found = _images_of(options.queries)
    if options.plot:
        from eigenfaces.cli.figures import check_figure_path

        check_figure_path(options.plot, [options.model, *options.queries, *images])
    if options.min_face and not model.settings.detect:
        remark("--min-face has no effect: this model takes whole images (see train --detect)")

    answers, unreadable = [], []
    for faces in _identify(model, images, options):
        unreadable += [face for face in faces if face.verdict == "unreadable"]
        for face in faces if options.json else ():
            print_json(face.to_json())
        if options.plot or not options.json:
            answers.append(faces)
    if len(unreadable) < len(images) and not options.json:
        _print_faces([face for faces in answers for face in faces], model, options.threshold)
    for face in unreadable:
        remark(f"eigenfaces: {face.image}: {face.error}")
    if options.plot and len(unreadable) < len(images):
        _plot(model, answers, options)
    return 0 if all_found and not unreadable else 1


def _images_of(queries: Sequence[str]) -> tuple[list[str], bool]:
    """The images, and whether every query gave some. One bad query does not stop the others."""
    images, skipped, all_found = [], [], True
    for query in queries:
        try:
            listing = find_queries(query)
        except InputError as error:
            remark(f"eigenfaces: {error}")
            all_found = False
        else:
            images += [photo.path for photo in listing.photos]
            skipped += listing.skipped
    remark_on_skipped(skipped)
    return images, all_found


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


def _print_faces(faces: list[Face], model: Model, chosen: float | None) -> None:
    several_faces = len({face.image for face in faces}) < len(faces) and model.settings.detect
    columns: dict[str, list[str]] = {
        "image": [face.image for face in faces],
        "box": [",".join(map(str, face.box or ())) for face in faces] if several_faces else [],
        "verdict": [face.verdict for face in faces],
        "name": [face.name or "" for face in faces],
        "distance": [distance_text(face.distance if face.box else None) for face in faces],
        "threshold": [distance_text(face.threshold if face.box else None) for face in faces],
        "why": [explain(face) if not face.error else "" for face in faces],
        "nearest people": [_nearest(face) if face.box else "" for face in faces],
    }
    columns = {title: cells for title, cells in columns.items() if any(cells)}
    numbers = [index for index, title in enumerate(columns) if title in ("distance", "threshold")]
    print_table(zip(*columns.values(), strict=True), list(columns), right=numbers)

    if len(faces) > 5:
        tally = Counter(face.verdict for face in faces).most_common()
        remark(", ".join(f"{count:,} {verdict}" for verdict, count in tally))
    for line in legend(faces, model.settings.method, model.threshold if chosen is None else None):
        remark(line)


def _nearest(face: Face) -> str:
    return ", ".join(f"{each.name} {distance_text(each.distance)}" for each in face.candidates)


def _plot(model: Model, answers: list[list[Face]], options: argparse.Namespace) -> None:
    from eigenfaces.plots.canvas import save
    from eigenfaces.plots.matches import MOST_FACES, draw_matches

    figure = draw_matches(model, answers, min_face=options.min_face, chosen=options.threshold)
    save(figure, options.plot)
    faces = sum(len(faces) for faces in answers if not faces[0].error)
    part = f", with the first {MOST_FACES} of {counted(faces, 'face')}" * (faces > MOST_FACES)
    remark(f"Wrote {options.plot}{part}")
    if model.people and not model.gallery.has_crops:
        remark("An imported model holds no photos: retrain to see pictures of the matches.")
