"""The errors that we raise on purpose. Each message is one line: what, why, and the remedy."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from eigenfaces.training.intake import Intake

# Reasons to skip a photo, for which the commands and the page each have their own remedy.
NO_FACE = "no face was found"
SEVERAL_FACES = "several faces, and it is not clear which is the person's"


class EigenfacesError(Exception):
    """Base of every error that the command prints as one line."""


class InputError(EigenfacesError, ValueError):
    """A file, an array or an option that cannot be used."""


class UnreadableImageError(InputError):
    """An image that cannot be decoded. A batch goes on without it."""

    def __init__(self, image: str, reason: str) -> None:
        super().__init__(image, reason)
        self.image = image
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.image}: {self.reason}"


class NoUsablePhotoError(InputError):
    """Not one of the photos could be learned. `intake` tells why, for each."""

    def __init__(self, intake: "Intake") -> None:
        super().__init__(intake)
        self.intake = intake

    def __str__(self) -> str:
        if not self.intake.photos:
            return "no photos were given"
        first, *others = self.intake.photos
        return f"{first.path}: {first.reason}" + "; nor could any other photo be used" * bool(
            others
        )


class ModelFileError(InputError):
    """A file that is not a model, is damaged, or is too new or too large."""


class NewerModelError(ModelFileError):
    """A model that only a later release can read."""


class ConvergenceError(EigenfacesError, ArithmeticError):
    """An iteration reached its limit."""
