"""How a request changes the model: one at a time, through the file, as the commands do."""

from collections.abc import Callable
from functools import wraps

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from eigenfaces.errors import InputError
from eigenfaces.model import Model, editing
from eigenfaces.web import parameters
from eigenfaces.web.undo import Difference

UNDO = "undo"  # the parameter that gives a change a key, by which it can be undone


async def edit(request: Request, change: Callable[[Model], dict]) -> Response:
    """The caller holds the lock `changing`."""
    key, undoable = request.query_params.get(UNDO), request.app.state.undoable

    def run() -> tuple[dict, Difference | None]:
        with editing(request.app.state.served.path, create=True) as model:
            before = model.state
            answer = change(model)
            is_wanted = key and model.state is not before
            return answer, Difference.between(before, model.state) if is_wanted else None

    answer, difference = await run_in_threadpool(run)
    if difference:
        undoable[key] = undoable[key].followed_by(difference) if key in undoable else difference
    return JSONResponse(answer | {"undoable": key in undoable} if key else answer)


def with_query(*names: str, **kinds: type) -> Callable:
    """Make an endpoint of a function of the model, these parameters and these optional ones."""

    def decorate(change: Callable[..., dict]) -> Callable:
        @wraps(change)
        async def endpoint(request: Request) -> Response:
            values = await _only(request, *names, optional=(*kinds, UNDO))
            options = parameters.optional(request, **kinds)
            async with request.app.state.changing:
                return await edit(request, lambda model: change(model, *values, **options))

        return endpoint

    return decorate


async def undo(request: Request) -> Response:
    [key], undoable = await _only(request, "key", optional=(UNDO,)), request.app.state.undoable
    if key == request.query_params.get(UNDO):
        raise InputError("an undo is a change of its own; give it another key")

    def take_back(model: Model) -> dict:
        if not undoable[key].can_be_undone(model.state):
            raise HTTPException(409, "a later change has touched the same photos or person")
        model.restore(undoable[key].undone(model.state))
        return {"undone": key}

    async with request.app.state.changing:
        if key not in undoable:
            raise HTTPException(404, "the server does not remember that change")
        response = await edit(request, take_back)
        del undoable[key]
    return response


async def forget(request: Request) -> Response:
    [prefix], undoable = await _only(request, "prefix"), request.app.state.undoable
    async with request.app.state.changing:
        keys = [key for key in undoable if key.startswith(prefix)]
        for key in keys:
            del undoable[key]
    return JSONResponse({"forgotten": len(keys)})


async def _only(request: Request, *names: str, optional: tuple[str, ...] = ()) -> list[str]:
    """The values of these query parameters, in a request that holds nothing else."""
    parameters.refuse_others(request.query_params, names + optional)
    values = [parameters.required(request, name) for name in names]
    if await anext(request.stream()):
        raise InputError("this request takes no body; put its parameters in the address")
    return values


ROUTES = [
    Route("/api/undo", undo, methods=["POST"]),
    Route("/api/undo", forget, methods=["DELETE"]),
]
