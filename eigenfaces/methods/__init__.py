"""The ways to recognise a crop. Each owns its vector, its matcher and its defaults."""

from eigenfaces.methods.classic import CLASSIC
from eigenfaces.methods.fisher import FISHER
from eigenfaces.methods.robust.matcher import ROBUST

METHODS = {method.name: method for method in (ROBUST, CLASSIC, FISHER)}
