"""Read a request's parameters, and name the one that is missing, unknown or not a number."""

from collections.abc import Collection
from typing import Any

from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request

from eigenfaces.errors import InputError

LARGEST_WHOLE_NUMBER = 10**9


def required(request: Request, name: str) -> str:
    if name not in request.query_params:
        raise InputError(f"the parameter `{name}` is missing")
    return request.query_params[name]


def flag(request: Request, name: str) -> bool:
    text = request.query_params.get(name, "0")
    if text not in ("0", "1"):
        raise InputError(f"{name} must be 0 or 1, not {text[:30]!r}")
    return text == "1"


def optional(request: Request, **kinds: type) -> dict[str, Any]:
    """Those of the named query parameters that were given, each as its kind of value."""
    given = kinds.keys() & request.query_params.keys()
    return {name: parsed(name, request.query_params[name], kinds[name]) for name in given}


def parsed(name: str, text: str, kind: type) -> Any:
    """`text` as it is, as a float, or as an int that counts something."""
    what = f"a whole number from 1 to {LARGEST_WHOLE_NUMBER:,}" if kind is int else "a number"
    refusal = InputError(f"{name} must be {what}, not {text[:30]!r}")
    try:
        value = kind(text)
    except ValueError:
        raise refusal from None
    if kind is int and not 1 <= value <= LARGEST_WHOLE_NUMBER:
        raise refusal
    return value


def refuse_others(
    given: ImmutableMultiDict, once: Collection[str] = (), repeated: Collection[str] = ()
) -> None:
    """A change that ignored part of its request could do more than was meant."""
    for name in given:
        if name not in once and name not in repeated:
            known = ", ".join(f"`{each}`" for each in (*once, *repeated)) or "none"
            raise InputError(f"the parameter `{name}` is unknown; here this request takes {known}")
        if name in once and len(given.getlist(name)) > 1:
            raise InputError(f"the parameter `{name}` is given twice; send a request for each")
