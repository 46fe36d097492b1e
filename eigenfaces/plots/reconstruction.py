"""A face rebuilt from more and more eigenfaces."""

import math

import numpy as np
from matplotlib.figure import Figure

from eigenfaces.decoding.decode import ImageInput
from eigenfaces.pca.principal import Subspace
from eigenfaces.plots.canvas import MUTED, drawing
from eigenfaces.plots.tiles import show_face, tallness
from eigenfaces.recognition.projection import coordinates, face_in, pixel_space, rebuilt
from eigenfaces.training.state import State, Trained

MOST_COMPONENTS = 200  # where they must be worked out for the figure
_WIDTH = 10.0  # inches


def component_counts(k: int) -> list[int]:
    """0, 1, 2, 5, 10, 20, 50, ... and k itself."""
    round_counts = (first * 10**power for power in range(len(str(k))) for first in (1, 2, 5))
    return sorted({0, k, *(count for count in round_counts if count < k)})


def rebuilt_faces(space: Subspace, crop: np.ndarray) -> list[tuple[int, np.ndarray, float]]:
    """For each of the `component_counts`: k, the crop rebuilt, and its root mean square error."""
    weights = coordinates(space, crop)
    counts = component_counts(len(weights))
    faces = [rebuilt(space, weights[:k]).reshape(crop.shape) for k in counts]
    errors = [float(np.sqrt(np.mean((face - crop) ** 2))) for face in faces]
    return list(zip(counts, faces, errors, strict=True))


def draw_reconstruction(model: Trained, image: ImageInput) -> Figure:
    """The most prominent face of an image, rebuilt from 0, 1, 2, 5, ... eigenfaces."""
    return draw_rebuilt_crop(model.state, face_in(model.state, image))


def draw_rebuilt_crop(state: State, crop: np.ndarray) -> Figure:
    """The same for a crop (height, width) that `model.crops` gave."""
    faces = rebuilt_faces(pixel_space(state, MOST_COMPONENTS), crop)
    rows = math.ceil((len(faces) + 1) / 6)
    columns = math.ceil((len(faces) + 1) / rows)
    height = rows * (_WIDTH / max(columns, 5) * 0.94 * tallness(state) + 0.45) + 0.7

    with drawing(_WIDTH, height) as figure:
        figure.suptitle("The mean face plus a weighted sum of eigenfaces", fontsize=13)
        grid = figure.add_gridspec(rows, columns)
        for place, (count, face, error) in enumerate(faces):
            title = f"{count} eigenface{'s' * (count > 1)}" if count else "Mean face"
            show_face(figure.add_subplot(grid[place]), face, title, f"error {error:.1f}")
        show_face(figure.add_subplot(grid[len(faces)]), crop, "Original")
        note = "Errors are root mean squares, in grey levels from 0 to 255."
        figure.supxlabel(f"{note}\n{state.method.space_note}".strip(), fontsize=9, color=MUTED)
    return figure
