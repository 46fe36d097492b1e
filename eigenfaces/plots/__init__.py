"""Figures and pages. Each `draw_` call gives a Matplotlib figure, which a notebook displays."""

lazy from eigenfaces.plots.crops import draw_crops
lazy from eigenfaces.plots.evaluation import draw_curves
lazy from eigenfaces.plots.face_space import draw_face_space
lazy from eigenfaces.plots.matches import draw_matches
lazy from eigenfaces.plots.reconstruction import draw_reconstruction
lazy from eigenfaces.plots.solver import draw_convergence

__all__ = [
    "draw_convergence",
    "draw_crops",
    "draw_curves",
    "draw_face_space",
    "draw_matches",
    "draw_reconstruction",
]
