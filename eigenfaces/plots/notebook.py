"""How a model shows itself in a notebook, in the notebook's own style."""

from eigenfaces.plots.pages import embedded_face, render
from eigenfaces.training.state import State

MOST_PEOPLE = 24


def model_html(state: State) -> str:
    """Its settings, and one face of each of its first people."""
    gallery = state.gallery
    people = [
        {
            "name": name,
            "photos": gallery.names.count(name),
            "face": gallery.has_crops and embedded_face(gallery.crops[gallery.names.index(name)]),
        }
        for name in state.gallery.people[:MOST_PEOPLE]
    ]
    return render("plots/model.html", {"state": state, "people": people})
