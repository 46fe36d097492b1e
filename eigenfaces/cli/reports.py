"""What the commands that make, change or describe a model say about it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from eigenfaces.cli.output import counted, print_table, remark
from eigenfaces.model import Model
from eigenfaces.recognition.wording import distance_text
from eigenfaces.records import Estimate, Suspect

if TYPE_CHECKING:
    from eigenfaces.sources.listing import Skipped
    from eigenfaces.training.intake import Intake


def people_and_photos(model: Model) -> str:
    people = counted(len(model.people), "person", "people")
    return f"{people}, {counted(len(model.gallery), 'photo')}"


def remark_on_skipped(skipped: "Sequence[Skipped]") -> None:
    if skipped:
        remark(f"Skipped {counted(len(skipped), 'file')}:")
    for path, reason in skipped:
        remark(f"  {path}: {reason}")


def remark_on_intake(intake: "Intake") -> None:
    """The files that were not learned, and the people who were lost with them."""
    remark_on_skipped(intake.skipped)
    if lost := ", ".join(intake.missing):
        remark(f"Not enrolled, because none of their photos could be used: {lost}")


def report_on(model: Model) -> None:
    """How the model was fitted and what to expect of it, and then what deserves a look."""
    facts = model.info()
    if not model.people:
        return
    width, height = facts["size"]
    cut = "faces found and aligned at" if facts["detect"] else "whole images at"
    kept = facts["variance_kept"]
    print_table(
        [
            ("method", f"{facts['method']}, on {cut} {width}x{height}"),
            (
                "components",
                f"{facts['components']:,}" + (f", with {kept:.1%} of the variance" if kept else ""),
            ),
            ("threshold", distance_text(facts["threshold"]) or "none"),
            *_expectations(model.estimate, facts["false_accept"], facts["has_crops"]),
        ]
    )
    if facts["components"] < (asked := model.settings.components or 0):
        remark(
            f"Kept {counted(facts['components'], 'component')}, not the {asked:,} asked for: "
            "that is the numerical rank of these photos."
        )
    _remark_on_suspects(model.suspects)


def _expectations(estimate: Estimate, target: float, trained: bool) -> list[tuple[str, str]]:
    if not trained:
        return [("expected accuracy", "not known: an imported model holds no photos")]
    accuracy = "not known: it takes two people, and a second photo of someone"
    if estimate.accuracy is not None:
        held_out = counted(estimate.known_photos, "held-out photo")
        accuracy = f"{estimate.accuracy:.1%} have the right person nearest ({held_out})"
    rows = [("expected accuracy", accuracy)]
    if estimate.known_accepted is not None:
        rows.append(("expected to be named", f"{estimate.known_accepted:.1%} of known faces"))

    strangers = f"{100 * target:.3g}% of strangers' photos is the aim; too few people to measure it"
    if estimate.false_accept is not None:
        held_out = counted(estimate.stranger_photos, "held-out photo")
        strangers = (
            f"{estimate.false_accept:.1%} of strangers' photos get a name "
            f"({held_out}; the aim is {100 * target:.3g}%)"
        )
    rows.append(("expected false accepts", strangers))
    if estimate.from_prior:
        rows.append(("", "with so few people, the threshold leans on a built-in prior"))
    return rows


def _remark_on_suspects(suspects: Sequence[Suspect]) -> None:
    if twice := [suspect for suspect in suspects if suspect.same_photo]:
        remark("The same photo is filed under two names; keep it under the right one:")
        for each in twice:
            remark(f"  {each.example}, filed under {each.name}, is also under {each.looks_like}")
    if odd := [suspect for suspect in suspects if not suspect.same_photo]:
        remark(f"{counted(len(odd), 'photo')} may be mislabelled:")
        for each in odd:
            remark(f"  {each.example}, filed under {each.name}, looks like {each.looks_like}")
