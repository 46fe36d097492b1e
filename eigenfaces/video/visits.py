"""What a watch reports: visits, and the events that begin and end them."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Literal


@dataclass(frozen=True)
class Visit:
    """One person's time in view."""

    name: str | None  # None for a stranger
    start: float  # the times of its first and last frames, in seconds
    end: float
    frames: int  # in which the face was seen
    distance: float | None  # from the nearest person, on average; None if nobody is enrolled
    start_time: datetime | None = None  # the same by the clock, before a camera
    end_time: datetime | None = None

    def to_json(self) -> dict[str, Any]:
        times = {key: iso_time(getattr(self, key)) for key in ("start_time", "end_time")}
        record = {key: value for key, value in asdict(self).items() if key not in times}
        return record | times if self.start_time else record


@dataclass(frozen=True)
class Event:
    """Someone has arrived or left. It is timed by their first frame or their last."""

    kind: Literal["arrive", "leave"]
    id: int  # of the visit
    visit: Visit  # so far

    @property
    def name(self) -> str | None:
        return self.visit.name

    @property
    def seconds(self) -> float:
        return self.visit.start if self.kind == "arrive" else self.visit.end

    @property
    def time(self) -> datetime | None:
        return self.visit.start_time if self.kind == "arrive" else self.visit.end_time

    def to_json(self) -> dict[str, Any]:
        return {
            "event": self.kind,
            "visit": self.id,
            "name": self.name,
            "seconds": self.seconds,
            "time": iso_time(self.time),
        }


def iso_time(time: datetime | None) -> str | None:
    return time.isoformat(timespec="milliseconds") if time else None
