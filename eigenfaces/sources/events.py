"""Whether a source's folders name events rather than people, going by the photos' face tags."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from eigenfaces.sources.names import person_key
from eigenfaces.sources.tags import tags_if_usable

_MOST_FOLDERS, _MOST_PHOTOS = 40, 8  # that are looked into, so that a large source starts as fast


def tagged_people(photos: Iterable[tuple[str, str]]) -> dict[str, list[set[str]]]:
    """Of photos, each a path and its folder's name: who is tagged in some of each folder's."""
    paths = defaultdict(list)
    for path, folder in photos:
        paths[folder].append(path)
    people = defaultdict(list)
    for folder in _spread(sorted(paths), _MOST_FOLDERS):
        for path in _spread(paths[folder], _MOST_PHOTOS):
            if tags := tags_if_usable(path):
                people[folder].append({person_key(tag.name) for tag in tags})
    return people


def event_among(people: dict[str, list[set[str]]]) -> str | None:
    """A folder that looks like an event, if most do.

    A person's folder shares a word with a tag, or else has one person in all its photos who is not
    also another folder's: "Mum" need not be her name.
    """
    in_all = {folder: frozenset(set.intersection(*each)) for folder, each in people.items()}
    counts = Counter(in_all.values())
    events = [
        folder
        for folder, each in people.items()
        if set(person_key(folder).split()).isdisjoint(" ".join(set.union(*each)).split())
        and (len(in_all[folder]) != 1 or counts[in_all[folder]] > 1)
    ]
    return events[0] if 2 * len(events) > len(people) else None


def _spread[T](items: Sequence[T], most: int) -> Sequence[T]:
    return items[:: -(-len(items) // most)]
