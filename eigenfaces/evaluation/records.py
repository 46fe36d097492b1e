"""What an evaluation found."""

from dataclasses import asdict, dataclass
from typing import Any

from eigenfaces.evaluation.rates import Rate
from eigenfaces.records import Curves
from eigenfaces.settings import Settings
from eigenfaces.sources.listing import Skipped
lazy from eigenfaces.plots.pages import render

# Each rate's title and meaning.
MEASURES = {
    "rank1": ("Rank-1", "the nearest person is the right one"),
    "rank5": ("Rank-5", "the right person is among the five nearest"),
    "known_accepted": ("Known accepted", "a known face gets the right name"),
    "misnamed": ("Misnamed", "a known face gets a wrong name"),
    "false_accept": ("False accepts", "a stranger gets a name"),
}
# Each kind of mistake, the worst first.
MISTAKES = {
    "wrong_name": "Known faces that got a wrong name",
    "stranger_named": "Strangers who got a name",
    "wrong_nearest": "Known faces called unknown, with someone else nearest",
    "rejected": "Known faces called unknown, though the right person was nearest",
    "no_face": "Known people's photos in which no face was found",
}


@dataclass(frozen=True)
class Mistake:
    kind: str  # a key of MISTAKES
    image: str
    person: str | None  # who it really is; None for a stranger without a label
    nearest: str | None  # the nearest person; None if nobody could be enrolled
    example: str | None  # that person's nearest photo
    distance: float | None
    threshold: float | None


@dataclass(frozen=True)
class Evaluation:
    """Rates run from 0 to 1. One that the photos cannot measure is None, and a note says why."""

    settings: Settings
    seed: int | None  # None if the test photos were given
    folds: int
    people: int  # in SOURCE
    photos: int  # of SOURCE that were used
    threshold: float  # the median over the folds
    rates: dict[str, Rate | None]  # by the keys of MEASURES, with counts and intervals
    mistakes: list[Mistake]  # the worst first
    skipped: list[Skipped]  # files that took no part, each with its reason
    notes: list[str]
    curves: Curves | None = None  # by the keys of CURVES, if they were asked for

    @property
    def rank1(self) -> float | None:
        return self._value("rank1")

    @property
    def rank5(self) -> float | None:
        return self._value("rank5")

    @property
    def known_accepted(self) -> float | None:
        return self._value("known_accepted")

    @property
    def misnamed(self) -> float | None:
        return self._value("misnamed")

    @property
    def false_accept(self) -> float | None:
        return self._value("false_accept")

    def _value(self, measure: str) -> float | None:
        return rate.value if (rate := self.rates[measure]) else None

    @property
    def summary(self) -> str:
        """What was tested, in one line."""
        photos = f"{self.photos:,} photo{'s' * (self.photos != 1)}"
        data = f"{photos} of {self.people:,} {'person' if self.people == 1 else 'people'}"
        if self.seed is None:
            return f"Method {self.settings.method}, trained on {data}"
        return f"Method {self.settings.method}, cross-validated on {data} (seed {self.seed})"

    def table(self) -> list[tuple[str, ...]]:
        """For each rate, in words: its title, value, interval, photos and meaning."""
        return [_row(*MEASURES[measure], rate) for measure, rate in self.rates.items()]

    def to_json(self) -> dict[str, Any]:
        record = asdict(self) | {"skipped": [file._asdict() for file in self.skipped]}
        if self.curves is None:
            del record["curves"]
        return {measure: self._value(measure) for measure in MEASURES} | record

    def __repr__(self) -> str:
        rates = ", ".join(f"{name}={r.value:.3f}" for name, r in self.rates.items() if r)
        return f"<eigenfaces.Evaluation: {rates}>"

    def _repr_html_(self) -> str:
        return render("evaluation/notebook.html", {"evaluation": self})


def _row(title: str, meaning: str, rate: Rate | None) -> tuple[str, ...]:
    if rate is None:
        return title, "-", "-", "-", meaning
    interval = f"{percent(rate.low)} to {percent(rate.high)}"
    return title, percent(rate.value), interval, f"{rate.count:,}/{rate.photos:,}", meaning


def percent(share: float) -> str:
    """To a tenth of a per cent, but never rounded to none or to all."""
    return f"{share if share in (0, 1) else min(max(share, 0.001), 0.999):.1%}"
