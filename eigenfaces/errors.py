"""The errors that we raise on purpose. Each message is one line: what, why, and the remedy."""

# Reasons to skip a photo, for which the commands and the page each have their own remedy.
BLANK = "blank: every pixel is the same"
NO_FACE = "no face was found"
SEVERAL_FACES = "several faces, and it is not clear which is the person's"
REMOVED = "it was removed from this model; add it on its own to have it back"
MAYBE_REMOVED = "it may be one that was removed from this older model; add it on its own"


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


class ModelFileError(InputError):
    """A file that is not a model, is damaged, or is too new or too large."""


class NewerModelError(ModelFileError):
    """A model that only a later release can read."""


class ConvergenceError(EigenfacesError, ArithmeticError):
    """An iteration reached its limit."""
