"""The model that a server answers from: always what its file holds now, whoever wrote it."""

import threading
from typing import NamedTuple

from eigenfaces.model import Model, load
from eigenfaces.system.files import FilePath, revision_of


class Version(NamedTuple):
    model: Model
    revision: str  # changes whenever the file does


class ServedModel:
    """Only reads. Changes go through `editing`, as the commands' do, and come back by the file."""

    def __init__(self, path: FilePath) -> None:
        self.path = path
        self._version: Version | None = None
        self._loading = threading.Lock()

    def current(self) -> Version:
        """Empty while there is no file. Raises ModelFileError while the file is damaged."""
        with self._loading:
            # Taken before the load, so that a save in between is noticed next time.
            revision = revision_of(self.path)
            if self._version is None or self._version.revision != revision:
                self._version = Version(load(self.path) if revision else Model.empty(), revision)
            return self._version
