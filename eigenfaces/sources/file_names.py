"""The person in a file name: ``ada.jpg``, ``ada_2.jpg``, ``subject01.happy``, ``User.7.23.jpg``."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from eigenfaces.decoding.formats import without_image_extension

# Compiled on first use: most runs never read a file name, and start-up counts.
_WORD = r"[^\s_.,#()\[\]-]+"
_ROLE = r"(?i)user|person|subject|student|employee|member|patient|actor|class|id|[a-z]"
_REMARK = (
    r"(?i)copy|edited|crop(?:ped)?|img|image|photo|pic|face|front(?:al)?|left|right|side|profile"
    r"|smile|smiling|happy|sad|neutral|normal|(?:no)?glasses"
)
_CAMERA = (
    r"(?i)(?:img|mvimg|dsc[nf]?|pxl|gopr|dji|imgp|cimg|pict|fb[ _]img|image|photo|foto"
    r"|picture|pic|frame|face|capture|snapshot|screen ?shot|whatsapp|signal|scan|untitled|download"
    r"|selfie)s?(?![^\W\d_]).*|(?:p|win_)\d{7}.*|[\da-f-]{16,}|\W*_?\d.*|_(?:mg|dsc).*"
)
_DOTTED_ID = r"([^.]+\.\d{1,3})\.\d+"  # name.id.sample, of many OpenCV tutorials
_GLUED_NUMBER = r"(\D{2,})(\d+)"
_TWO_NUMBERS = r"[\W_]+(?!(?:19|20)\d\d)(\d+)[\W_]+\d+"


class UnclearNames(Exception):
    """Why a layout does not say who is who, and the option that settles it."""


def first_word(file_name: str) -> str:
    word = re.search(_WORD, without_image_extension(file_name))
    return word[0] if word else ""


def person_in_file_name(file_name: str) -> str:
    """The words before the first number or remark. A role keeps its number: ``User.7``."""
    stem = without_image_extension(file_name)
    words = list(re.finditer(_WORD, stem))
    if not words:
        return ""
    if dotted := re.fullmatch(_DOTTED_ID, stem):
        return dotted[1]
    last = words[0]
    if len(words) > 1 and re.fullmatch(_ROLE, last[0]) and words[1][0][0].isdigit():
        return stem[last.start() : words[1].end()]
    for word in words[1:]:
        if last[0][-1].isdigit() or word[0][0].isdigit() or re.fullmatch(_REMARK, word[0]):
            break
        last = word
    return stem[words[0].start() : last.end()]


def people_in_file_names(file_names: Sequence[str]) -> list[str]:
    """The person in each file of one folder, or "" for the odd file that a camera named."""
    stems = [without_image_extension(name) for name in file_names]
    people = ["" if re.fullmatch(_CAMERA, stem) else person_in_file_name(stem) for stem in stems]
    if 2 * people.count("") > len(people):
        raise UnclearNames(
            f"a file name such as {file_names[people.index('')]} does not say who is in it; use "
            "--name for one person, a folder for each person, or --names-from folder, file or stem"
        )
    _check_for_hidden_ids(stems, people)
    people = _one_spelling(_without_glued_counters(stems, people))
    _check_for_remarks(set(people) - {""})
    return people


def _check_for_hidden_ids(stems: Sequence[str], people: Sequence[str]) -> None:
    """In ``emp_12_1`` and ``emp_13_1`` the first number may be the person."""
    seen: dict[str, tuple[str, str]] = {}
    for stem, person in zip(stems, people, strict=True):
        if (
            person
            and not person[-1].isdigit()
            and (tail := re.match(_TWO_NUMBERS, stem[len(person) :]))
        ):
            number, other = seen.setdefault(person, (tail[1], stem))
            if number != tail[1]:
                raise UnclearNames(
                    f"{other} and {stem} may or may not be one person; use --names-from file if "
                    "they are, and otherwise a folder for each person or a list"
                )


def _without_glued_counters(stems: Sequence[str], people: Sequence[str]) -> list[str]:
    """``ada1``, ``ada2`` and ``bo1`` are two people; ``emp001`` and ``emp002`` are unclear."""
    # More text after the number, as in `cam01_2`, shows that the number is part of the name.
    whole = {
        person
        for stem, person in zip(stems, people, strict=True)
        if stem != person and not stem[len(person) :].lstrip(" -").lower().startswith(("(", "copy"))
    }
    glued = {
        person: found
        for person in sorted(set(people) - whole)
        if (found := re.fullmatch(_GLUED_NUMBER, person))
        and not re.fullmatch(_ROLE, found[1].strip(" ._-"))
    }
    shortened = [glued[person][1] if person in glued else person for person in people]
    alone = len({person.casefold() for person in shortened if person}) == 1
    for person, found in glued.items():
        if (alone and found[1] not in people) or int(found[2][-9:]) >= 100:
            raise UnclearNames(
                f"the number in {person} may count photos or tell people apart; use --names-from "
                f"file if it is part of the name, and otherwise --name or a name like {found[1]}_1"
            )
    return shortened


def _one_spelling(people: Sequence[str]) -> list[str]:
    """``Ada_King`` and ``ada king`` are one person, under the commoner spelling."""
    counts = Counter(people)
    chosen: dict[tuple[str, ...], str] = {}
    spelling = {
        person: chosen.setdefault(_words(person), person)
        for person in sorted(counts, key=lambda person: (-counts[person], person))
    }
    return [spelling[person] for person in people]


def _check_for_remarks(people: Iterable[str]) -> None:
    """``ada`` beside ``ada_beach``, or the same endings after each name, may not be surnames."""
    names = {_words(person): person for person in sorted(people)}
    by_start = defaultdict(list)
    for words in names:
        if not words[-1].isdigit():
            by_start[words[0]].append(words)
    endings = Counter(words[1:] for words in names)
    groups = [group for group in by_start.values() if len(group) > 1]
    repeated = sum(endings[words[1:]] > 1 for group in groups for words in group)
    everyone_repeats = len(groups) == len(by_start) > 1 or repeated > 0.9 * len(names)
    for group in groups:
        if everyone_repeats or any(len(words) == 1 for words in group):
            first, second = (names[words] for words in sorted(group, key=len)[:2])
            raise UnclearNames(
                f"{first} and {second} may or may not be one person; use --names-from first-word "
                "if they are, or --names-from file if they are two"
            )


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(_WORD, name.casefold()))
