"""Which spellings are one person: capitals and width do not count, and "_" is a space."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from eigenfaces.errors import InputError
from eigenfaces.sources.naming import clean_name
from eigenfaces.system.path_names import safe_name


def person_key(name: str) -> str:
    """Equal for the spellings of one name."""
    plain = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(plain.replace("_", " ").split())


def enrolled_as(name: str, people: Sequence[str]) -> str | None:
    """The one of `people` that a typed name means, if any."""
    name = clean_name(name)
    if name in people:  # a model may hold both "Cy" and "cy", from before they were one person
        return name
    key = person_key(name)
    alike = [person for person in people if person_key(person) == key]
    if len(alike) > 1:
        raise InputError(
            f"{name!r} may be {alike[0]!r} or {alike[1]!r}, who are both enrolled; "
            "write it as one of them, or merge the two by renaming one"
        )
    return alike[0] if alike else None


def require_enrolled(name: str, people: Sequence[str]) -> str:
    if (person := enrolled_as(name, people)) is None:
        raise InputError(f"nobody is enrolled as {clean_name(name)!r}; `info` lists the people")
    return person


def one_spelling(names: Sequence[str], people: Sequence[str] = ()) -> list[str]:
    """Each name as it is spelled among `people`, or else as most of `names` spell it."""
    # A very long name comes back cut short from a folder that we named.
    whole = {safe_name(person): person for person in people} | {each: each for each in people}
    names = [whole.get(name, name) for name in names]
    counts, known = Counter(names), set(map(person_key, people))
    commonest: dict[str, str] = {}
    spelling = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        key = person_key(name)
        spelling[name] = (
            require_enrolled(name, people) if key in known else commonest.setdefault(key, name)
        )
    return [spelling[name] for name in names]
