"""How a model shows itself in a notebook, in the notebook's own style."""

from __future__ import annotations

from typing import TYPE_CHECKING

from eigenfaces.plots.pages import embedded_face, render

if TYPE_CHECKING:
    from eigenfaces.model import Model

MOST_PEOPLE = 24


def model_html(model: Model) -> str:
    """Its settings, and one face of each of its first people."""
    gallery = model.gallery
    people = [
        {
            "name": name,
            "photos": gallery.names.count(name),
            "face": gallery.has_crops and embedded_face(gallery.crops[gallery.names.index(name)]),
        }
        for name in model.people[:MOST_PEOPLE]
    ]
    return render("plots/model.html", {"model": model, "people": people})
