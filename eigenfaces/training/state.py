"""Everything that a model knows, and how it is learned from a gallery."""

from dataclasses import dataclass, field, replace

from eigenfaces.errors import InputError
from eigenfaces.faces.framing import Framing
from eigenfaces.methods import METHODS
from eigenfaces.methods.matching import Matcher
from eigenfaces.methods.method import Method, Vectors
from eigenfaces.records import Estimate, Suspect
from eigenfaces.settings import Settings
from eigenfaces.system.parallel import Progress, no_progress
from eigenfaces.training.gallery import Gallery


@dataclass(frozen=True)
class State:
    settings: Settings
    gallery: Gallery
    matcher: Matcher | None = None  # None while nobody is enrolled
    threshold: float = 0.0  # may be infinite in a model from OpenCV
    verify_threshold: float = 0.0
    estimate: Estimate = field(default_factory=Estimate)
    suspects: list[Suspect] = field(default_factory=list)

    @property
    def method(self) -> Method:
        return METHODS[self.settings.method]

    @property
    def framing(self) -> Framing:
        """How this model's photos are cut, in training and after it."""
        return self.settings.framing()

    def require_matcher(self) -> Matcher:
        """For work that an empty model cannot do."""
        if self.matcher is None:
            raise InputError("the model is empty; add a person first")
        return self.matcher


def learn(
    gallery: Gallery,
    settings: Settings,
    progress: Progress = no_progress,
    vectors: Vectors | None = None,
) -> State:
    """Fit and calibrate. Pass the gallery's `vectors` (n, d) if they are at hand already."""
    from eigenfaces.training.calibration import calibrate

    if len(gallery) == 0:
        return State(settings, gallery)
    height, width = gallery.crops.shape[1:]
    settings = replace(settings, size=(width, height))
    method = METHODS[settings.method]
    if vectors is None:
        vectors = method.all_vectors(gallery.crops, progress)
    progress("Finding the eigenfaces", 0, 0)
    matcher = method.matcher.fit(vectors, gallery.labels, settings.choice_of_k())
    if len(matcher.space.variances) == 0 and matcher.space.total_variance > 0:
        raise InputError("no component has a variance of at least --min-eigenvalue; lower it")
    return State(
        settings, gallery, matcher, *calibrate(matcher, gallery, vectors, settings, progress)
    )
