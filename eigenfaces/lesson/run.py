"""The library's `explain`, and the `Lesson` that it gives."""

import html
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path

from markupsafe import Markup
from matplotlib.figure import Figure

from eigenfaces.decoding.decode import ImageInput
from eigenfaces.decoding.streams import runs
from eigenfaces.errors import InputError
from eigenfaces.lesson.commands import MODEL, Commands, commands_for
from eigenfaces.lesson.data import check_data_path, write_data
from eigenfaces.lesson.figures import CORNER, FIGURES
from eigenfaces.lesson.photos import MOST_PHOTOS, choose_photos
from eigenfaces.lesson.workings import Workings, work_through
from eigenfaces.pca.choice import check_selectors
from eigenfaces.plots import canvas, pages
from eigenfaces.plots.signature import check_picture_path
from eigenfaces.recognition.wording import distance_text
from eigenfaces.settings import Settings
from eigenfaces.sources.gathering import Source, gather, is_file
from eigenfaces.sources.listing import Skipped
from eigenfaces.system.files import FilePath, check_writable, make_private_folder
from eigenfaces.system.parallel import Progress, no_progress
from eigenfaces.system.printable import quoted


class Lesson:
    """The classic method at work on some photos. In a notebook, it shows its page."""

    def __init__(
        self, workings: Workings, source: str, skipped: list[Skipped], commands: Commands | None
    ) -> None:
        self.workings = workings
        self.source = source
        self.skipped = skipped  # files that took no part, each with its reason
        self._commands = commands
        self._data_name = "lesson.npz"  # which the exercises load

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """In the page's order, by names such as "3a-gram"."""
        return {name: draw(self.workings) for name, draw in FIGURES.items()}

    @cached_property
    def _images(self) -> dict[str, str]:
        return {
            name: pages.embedded(canvas.to_bytes(figure, "svg"), "svg+xml")
            for name, figure in self.figures.items()
        }

    @property
    def html(self) -> str:
        """The whole page."""
        contents = {
            "source": self.source,
            "summary": self.summary,
            "notes": self.notes,
            "work": self.workings,
            "images": self._images,
            "corner": CORNER,
            "commands": self._commands,
            "model": MODEL,
            "data_name": self._data_name,
        }
        filters = {"number": _number, "distance": distance_text, "quoted": quoted, "repr": repr}
        return pages.render("lesson/lesson.html", contents, **filters)

    @property
    def summary(self) -> str:
        gallery, probes = self.workings.photos.gallery, self.workings.photos.probes
        people = len({*gallery.people, *probes.people})
        whom = f"{people:,} people" if people > 1 else "one person"
        return f"{len(gallery) + len(probes):,} photos of {whom}"

    @property
    def notes(self) -> list[str]:
        photos, notes = self.workings.photos, []
        if (given := photos.given) > MOST_PHOTOS:
            notes.append(
                f"A lesson takes at most {MOST_PHOTOS:,} photos, so these are some of {given:,}."
            )
        if len(photos.gallery) < 4:
            notes.append(
                "So few photos leave the solver little to do. A dozen would show much more."
            )
        if photos.query and photos.query.note:
            notes.append(photos.query.note)
        return notes

    def save(self, path: FilePath) -> None:
        """Write the page, for its owner only. It replaces no file but an earlier lesson."""
        check_lesson_path(path)
        pages.write_page(path, self.html)

    def save_data(self, path: FilePath) -> None:
        """Write the matrices and the answers as an .npz file, for its owner only.

        It replaces no file but an earlier one of its kind. A page that is saved afterwards calls
        the file by this name.
        """
        check_data_path(path)
        write_data(path, self.workings)
        self._data_name = os.path.basename(path)

    def save_figures(self, folder: FilePath, format: str = "png") -> None:
        """Write each figure as a "png", "pdf" or "svg" file, for its owner only."""
        paths = checked_figure_paths(folder, format)
        make_private_folder(folder)
        for path, figure in zip(paths, self.figures.values(), strict=True):
            canvas.save(figure, path)

    def __repr__(self) -> str:
        return f"<eigenfaces.Lesson: {self.summary}>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and the notebook's apart. Its links would load the latter.
        page = html.escape(self.html.replace("<nav>", "<nav hidden>"))
        return f'<iframe sandbox srcdoc="{page}" width="100%" height="640"></iframe>'


def explain(
    source: Source,
    labels: Iterable[object] | None = None,
    *,
    query: ImageInput | None = None,
    size: tuple[int, int] | None = None,
    detect: bool | None = None,
    components: int | None = None,
    name: str | None = None,
    names_from: str = "auto",
    progress: Progress = no_progress,
) -> Lesson:
    """Work the classic method through on a SOURCE, or on images with their `labels`.

    The settings are `train`'s, but faces are cut out by default unless the photos are close-ups.
    A `query` is an image for steps 7 and 8 to follow, in place of a held-out photo.
    """
    k = Settings("classic", size, components=components).choice_of_k(MOST_PHOTOS)["components"]
    check_selectors(k, None, None)
    if isinstance(source, Iterator):  # which is gone once it has been read
        source = list(chain.from_iterable(runs(source)))
    given, skipped = gather(source, labels, name=name, names_from=names_from)
    photos = choose_photos(given, query, size, detect, progress)
    progress("Finding the eigenfaces", 0, 0)
    work = work_through(photos, k)
    parts = list(chain.from_iterable(runs(source)))
    paths = parts if labels is None and all(map(is_file, parts)) else []
    commands = commands_for(work, paths, name, names_from)
    return Lesson(work, pages.source_name(source), sorted(skipped + photos.skipped), commands)


def check_lesson_path(path: FilePath) -> None:
    pages.check_page_path(path, "a lesson", "explain")


def checked_figure_paths(
    folder: FilePath, format: str, inputs: Sequence[FilePath] = ()
) -> list[str]:
    """Where the figures will go, once it is sure that they would replace only figures of ours."""
    paths = [os.path.join(folder, f"{name}.{format}") for name in FIGURES]
    canvas.format_of(paths[0])
    if os.path.isdir(folder):
        for path in paths:
            check_picture_path(path, inputs)
    elif os.path.lexists(folder):
        raise InputError(f"{folder}: is a file; name a folder for the figures")
    else:
        to_make = [each for each in (Path(folder), *Path(folder).parents) if not each.exists()]
        check_writable(to_make[-1])
    return paths


def _number(value: float, digits: int = 4) -> Markup:
    """As a textbook sets it: with a true minus sign, and a power of ten where that is shorter."""
    mantissa, _, power = f"{value:.{digits}g}".replace("-", "−").partition("e")
    if not power:
        return Markup(mantissa)
    sign = power[0].strip("+")
    return Markup(f"{mantissa}×10<sup>{sign}{power[1:].lstrip('0')}</sup>")
