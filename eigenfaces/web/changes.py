"""The routes that mend the gallery: remove, move, rename, merge and confirm."""

from starlette.exceptions import HTTPException
from starlette.routing import Route

from eigenfaces.model import Model
from eigenfaces.system.printable import counted
from eigenfaces.web.edits import with_query


@with_query("name", photos=int)
def remove_person(model: Model, name: str, photos: int | None = None) -> dict:
    """`photos` is how many the user agreed to lose."""
    name = _person(model, name)
    if photos not in (None, count := len(model.photos(name))):
        raise HTTPException(409, f"{name!r} has {counted(count, 'photo')} now, not {photos:,}")
    return {"name": name, "removed": model.remove(name)}


@with_query("name", "example")
def remove_photo(model: Model, name: str, example: str) -> dict:
    name = _owner(model, name, example)
    return {"name": name, "removed": model.remove_photos(example, name=name)}


@with_query("name", "example", "to")
def move_photo(model: Model, name: str, example: str, to: str) -> dict:
    return {"name": model.rename(_owner(model, name, example), to, photos=[example])}


@with_query("name", example=str)
def confirm(model: Model, name: str, example: str | None = None) -> dict:
    """One photo, or else all of the person's."""
    if example is None:
        name = _person(model, name)
        return {"name": name, "confirmed": model.confirm_photos(name=name)}
    name = _owner(model, name, example)
    return {"name": name, "confirmed": model.confirm_photos(example, name=name)}


@with_query("name", "to")
def rename(model: Model, name: str, to: str) -> dict:
    """A slip of the keys must not merge two people."""
    name, other = _person(model, name), model.enrolled_as(to)
    if other not in (None, name):
        raise HTTPException(409, f"{other!r} is enrolled already; /api/merge makes the two one")
    return {"name": model.rename(name, to)}


@with_query("name", "to")
def merge(model: Model, name: str, to: str) -> dict:
    return {"name": model.rename(_person(model, name), _person(model, to))}


def _person(model: Model, typed: str) -> str:
    if (name := model.enrolled_as(typed)) is None:
        raise HTTPException(404, f"nobody is enrolled as {typed!r}")
    return name


def _owner(model: Model, typed: str, example: str) -> str:
    name = _person(model, typed)
    if all(photo.example != example for photo in model.photos(name)):
        raise HTTPException(404, f"{name!r} has no photo {example!r}")
    return name


ROUTES = [
    Route("/api/people", remove_person, methods=["DELETE"]),
    Route("/api/photo", remove_photo, methods=["DELETE"]),
    Route("/api/move", move_photo, methods=["POST"]),
    Route("/api/confirm", confirm, methods=["POST"]),
    Route("/api/rename", rename, methods=["POST"]),
    Route("/api/merge", merge, methods=["POST"]),
]
