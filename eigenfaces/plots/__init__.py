"""Figures and pages. Each `draw_` call gives a Matplotlib figure, which a notebook displays."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eigenfaces.plots.crops import draw_crops
    from eigenfaces.plots.evaluation import draw_curves
    from eigenfaces.plots.face_space import draw_face_space
    from eigenfaces.plots.matches import draw_matches
    from eigenfaces.plots.reconstruction import draw_reconstruction
    from eigenfaces.plots.solver import draw_convergence

__all__ = [
    "draw_convergence",
    "draw_crops",
    "draw_curves",
    "draw_face_space",
    "draw_matches",
    "draw_reconstruction",
]

# Imported on first use: a figure of a matrix need not load what faces need.
_MODULES = {
    "draw_convergence": "solver",
    "draw_crops": "crops",
    "draw_curves": "evaluation",
    "draw_face_space": "face_space",
    "draw_matches": "matches",
    "draw_reconstruction": "reconstruction",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'eigenfaces.plots' has no attribute {name!r}")
    return getattr(import_module(f"eigenfaces.plots.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
