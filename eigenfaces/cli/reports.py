"""What the commands that make, change or describe a model say about it."""

from collections.abc import Mapping, Sequence

from eigenfaces.cli.output import print_table, remark
from eigenfaces.model import Model
from eigenfaces.recognition.wording import distance_text
from eigenfaces.records import Estimate, Suspect
from eigenfaces.system.printable import counted
from eigenfaces.training.state import State

_MOST_SUSPECTS = 20


def people_and_photos(model: Model) -> str:
    people = counted(len(model.people), "person", "people")
    return f"{people}, {counted(len(model.gallery), 'photo')}"


def report_on(model: Model) -> None:
    """How the model was fitted and what to expect of it, and then what deserves a look."""
    facts = model.info()
    if not model.people:
        return
    width, height = facts["size"]
    cut = "faces found and aligned at" if facts["detect"] else "whole images at"
    kept = facts["variance_kept"]
    components = f"{facts['components']:,}" + (f", with {kept:.1%} of the variance" if kept else "")
    if model.state.require_matcher().space.lanczos:
        components += "; found by block Lanczos, as they are few of many"
    print_table(
        [
            ("method", f"{facts['method']}, on {cut} {width}x{height}"),
            ("components", components),
            ("threshold", distance_text(facts["threshold"]) or "none"),
            *_expectations(model.estimate, facts["false_accept"], facts["has_crops"]),
        ]
    )
    if facts["components"] < (asked := model.settings.components or 0):
        remark(
            f"Kept {counted(facts['components'], 'component')}, not the {asked:,} asked for: "
            "that is the numerical rank of these photos."
        )
    if model.estimate.incoherent:
        remark(
            "These do not look like sets of people: the photos under one name are hardly more "
            "alike than any others. Do the folders name events or places? `eigenfaces group` sorts "
            "such an album by person, and --names-from tags learns from its face tags."
        )
    remark_on_doubts(model)


def remark_on_doubts(
    model: Model, before: State | None = None, renamed: Mapping[str, str] = {}
) -> None:
    """After a change, only those that the model did not have `before`, when some were `renamed`."""
    namesakes, mixed, suspects = model.namesakes, model.mixed, model.suspects
    if before:
        pairs = [{renamed.get(name, name) for name in pair} for pair in before.namesakes]
        namesakes = [pair for pair in namesakes if set(pair) not in pairs]
        mixed = sorted(set(mixed) - {renamed.get(name, name) for name in before.mixed})
        doubted = {_content(before, each) for each in before.suspects}
        suspects = [each for each in suspects if _content(model.state, each) not in doubted]
    for first, second in namesakes:
        remark(
            f"{first} and {second} look like one person. `rename` merges them; if they are two, "
            "`confirm` either name."
        )
    for name in mixed:
        remark(
            f"The photos of {name} look like two people. `show --crops` draws them, and "
            "`rename --photo` moves some; if they are one person, `confirm` the name."
        )
    _remark_on_suspects(suspects)


def _content(state: State, suspect: Suspect) -> bytes:
    return state.gallery.digests[state.gallery.index_of(suspect.name, suspect.example)]


def _expectations(estimate: Estimate, target: float, trained: bool) -> list[tuple[str, str]]:
    if not trained:
        return [("expected accuracy", "not known: an imported model holds no photos")]
    held_out = counted(estimate.known_photos, "held-out photo")
    accuracy = named = "cannot be measured: it takes more photos of each person"
    if estimate.accuracy is not None:
        accuracy = f"{estimate.accuracy:.0%} have the right person nearest ({held_out})"
    elif estimate.known_accepted is not None and estimate.stranger_photos == 0:
        accuracy = "cannot be measured: it takes two people"
    if estimate.known_accepted is not None:
        named = f"{estimate.known_accepted:.0%} of new photos that are like these"

    strangers = f"{100 * target:.3g}% of strangers' photos is the aim; too few people to measure it"
    if estimate.false_accept is not None:
        held_out = counted(estimate.stranger_photos, "held-out photo")
        strangers = (
            f"{estimate.false_accept:.1%} of strangers' photos get a name "
            f"({held_out}; the aim is {100 * target:.3g}%)"
        )
    return [
        ("expected accuracy", accuracy),
        ("expected to be named", named),
        ("expected false accepts", strangers),
    ]


def _remark_on_suspects(suspects: Sequence[Suspect]) -> None:
    twice = [suspect for suspect in suspects if suspect.same_photo]
    odd = [suspect for suspect in suspects if not suspect.same_photo]
    for title, listed in (
        ("The same photo is filed under two names; keep it under the right one:", twice),
        (f"{counted(len(odd), 'photo')} may be mislabelled:", odd),
    ):
        if listed:
            remark(title)
        for each in listed[:_MOST_SUSPECTS]:
            remark(f"  {each.example}, filed under {each.name}, {each.doubt}")
        if len(listed) > _MOST_SUSPECTS:
            remark(f"  and {len(listed) - _MOST_SUSPECTS:,} more, which `eigenfaces photos` marks")
    if suspects:
        remark(
            "`remove --photo LABEL` drops one, `rename OLD NEW --photo LABEL` moves it, and "
            "`confirm --photo LABEL` says that it is right."
        )
