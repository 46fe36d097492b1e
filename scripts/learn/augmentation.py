"""Synthetic changes to a crop: those of cameras, lamps, glasses and hats, for `face_space.py`.

A condition is drawn once and can then be applied to many crops, as one camera would be.
"""

from collections.abc import Callable

import cv2
import numpy as np

from eigenfaces.faces import head
from eigenfaces.faces.framing import HEAD_HALF_WIDTH, HEAD_SIZE
from scripts.learn import synthetic

Augmentation = Callable[[np.ndarray], np.ndarray]  # float32 (height, width); 0 or less is not seen

UNIT = HEAD_SIZE[0] / 2 / HEAD_HALF_WIDTH  # pixels to a face unit
_ROWS, _COLUMNS = np.indices(HEAD_SIZE[::-1], np.float32)
_X, _Y = (_COLUMNS + 0.5 - HEAD_SIZE[0] / 2) / UNIT, (_ROWS + 0.5 - HEAD_SIZE[1] / 2) / UNIT


def each_alike(
    crops: np.ndarray, rows: np.ndarray, random: np.random.Generator, chances: dict | None = None
) -> np.ndarray:
    """The crops of rows (conditions, photos), in order, each line under a condition of its own."""
    conditions = [condition(random, chances or CHANCES) for _ in rows]
    lines = zip(conditions, rows, strict=True)
    return np.stack([augment(crops[row]) for augment, line in lines for row in line])


def condition(random: np.random.Generator, chances: dict) -> Augmentation:
    """A few of the augmentations below, one after the other, from bytes to bytes."""
    chosen = [make(random) for make, chance in chances.items() if random.random() < chance]

    def augment(crop: np.ndarray) -> np.ndarray:
        image = crop.astype(np.float32)
        for change in chosen:
            image = change(image)
        return np.ceil(image.clip(0, 255)).astype(np.uint8)

    return augment


def pose(random: np.random.Generator) -> Augmentation:
    """The head nods or turns a little, and is aligned a little wrongly."""
    turn, nod = random.normal(0, 0.12, 2) * UNIT
    (a, b, c), (d, e, f) = random.normal(0, 0.02, (2, 3)) * UNIT
    depth = head.depth(_X, _Y)
    columns = (_COLUMNS + turn * depth + a * _X + b * _Y + c).astype(np.float32)
    rows = (_ROWS + nod * depth + d * _X + e * _Y + f).astype(np.float32)
    return lambda image: cv2.remap(image, columns, rows, cv2.INTER_CUBIC, None, cv2.BORDER_REFLECT)


def glasses(random: np.random.Generator) -> Augmentation:
    wide, tall, drop, rim = random.uniform((0.24, 0.13, -0.22, 0.015), (0.32, 0.24, -0.14, 0.065))
    squareness, shade = 2 ** random.uniform(1, 3.5), random.choice([15, 15, 50, 200])
    x, y = np.abs(_X) - wide - 0.07, _Y - drop
    radius = (np.abs(x / wide) ** squareness + np.abs(y / tall) ** squareness) ** (1 / squareness)
    to_bar = np.where((np.abs(x) > wide) & (np.abs(_X) < 0.85), np.abs(y + tall / 3), 1)
    to_frame = np.minimum(np.abs(radius - 1) * (wide * tall) ** 0.5, to_bar)
    cover = ((rim - to_frame) * UNIT + 0.5).clip(0, 1).astype(np.float32)
    cover = np.maximum(cover, (radius < 1) * random.choice([0, 0, 0, 0.8]), dtype=np.float32)
    return lambda image: image + (shade - image) * cover * (image > 0)


def hat(random: np.random.Generator) -> Augmentation:
    """A cap or a brimmed hat, which shades what lies under it."""
    brim, droop, thickness, shadow = random.uniform((-0.85, -0.1, 0.05, 0), (-0.5, 0.3, 0.25, 0.7))
    below = _Y - brim - droop * _X**2
    cloth = synthetic.clutter(max(HEAD_SIZE), random)[:, : HEAD_SIZE[0]] * random.uniform(0, 0.4)
    cloth = 1 + np.where(
        below > -thickness, random.uniform(10, 90), cloth + random.uniform(10, 190)
    )
    cover = (0.5 - below * UNIT).clip(0, 1).astype(np.float32)
    light = (1 - shadow * np.exp(-below.clip(0) / 0.3)).astype(np.float32)
    cloth = cloth.astype(np.float32)
    return lambda image: (image * light * (1 - cover) + cloth * cover) * (image > 0)


def overexposure(random: np.random.Generator) -> Augmentation:
    gain = random.uniform(1.1, 1.9)
    return lambda image: np.minimum(image * gain, 255)


def wall(random: np.random.Generator) -> Augmentation:
    """A plain or cluttered wall behind the head."""
    behind = synthetic.clutter(max(HEAD_SIZE), random)[:, : HEAD_SIZE[0]].astype(np.float32)
    behind = 1 + behind.mean() + (behind - behind.mean()) * random.choice([0.05, 1])
    outside = ((np.abs(_X / 0.88) ** 2.4 + np.abs(_Y / 1.25) ** 3 - 1) * 6).clip(0, 1)
    return lambda image: image + (behind - image) * outside.astype(np.float32) * (image > 0)


def lamp(random: np.random.Generator) -> Augmentation:
    shading = synthetic.shading(int(random.integers(synthetic.LIGHTS)))
    maps = [
        ((axis + synthetic.HALF_WIDTH) * synthetic.UNIT - 0.5).astype("f4") for axis in (_X, _Y)
    ]
    light = cv2.remap(shading, maps[0], maps[1], cv2.INTER_LINEAR) + 10 ** random.uniform(-1.7, 0)
    gain = (light / light.max()) ** random.uniform(0.45, 0.8)
    return lambda image: image * gain


def lens(random: np.random.Generator) -> Augmentation:
    """Blur or sharpening."""
    across, down = 2 ** random.uniform(-1, 1.4) * 2 ** random.normal(0, 0.4, 2)
    amount = float(random.choice([1, 1, 1, -0.7]))
    return _smeared(lambda image: cv2.GaussianBlur(image, (0, 0), across, None, down), amount)


def shake(random: np.random.Generator) -> Augmentation:
    """The camera or the head moves along a line, most often a level one."""
    reach, angle = random.uniform(2, 7), random.normal(0, 0.6)
    line = np.zeros((15, 15), np.float32)
    half = reach * np.array([np.cos(angle), np.sin(angle)])
    start, end = np.rint([7 + half, 7 - half]).astype(int).tolist()
    cv2.line(line, start, end, (1.0,))
    return _smeared(lambda image: cv2.filter2D(image, -1, line))


def _smeared(smear: Augmentation, amount: float = 1) -> Augmentation:
    """Only what is seen takes part."""

    def augment(image: np.ndarray) -> np.ndarray:
        seen = (image > 0).astype(np.float32)
        return np.maximum(image + amount * (smear(image) / (smear(seen) + 1e-6) - image), 1) * seen

    return augment


def distance(random: np.random.Generator) -> Augmentation:
    """A face of few pixels, enlarged."""
    small = tuple(np.rint(np.array(HEAD_SIZE) * random.uniform(0.22, 0.6)).astype(int).tolist())
    return lambda image: cv2.resize(
        cv2.resize(image, small, interpolation=cv2.INTER_AREA), HEAD_SIZE
    )


def sensor(random: np.random.Generator) -> Augmentation:
    """Another contrast, and noise of fine or coarse grain."""
    gamma, strength, grain = 2 ** random.uniform((-0.7, 0, -1.7), (1.2, 4, 0.3))

    def augment(image: np.ndarray) -> np.ndarray:
        noise = cv2.GaussianBlur(random.standard_normal(image.shape, np.float32), (0, 0), grain)
        exposed = 255 * (image.clip(0) / 255) ** gamma
        return np.maximum(exposed + noise * strength / noise.std(), 1) * (image > 0)

    return augment


def random_crop(random: np.random.Generator) -> Augmentation:
    """Cut anywhere from the brows and the chin outwards."""
    tightest, loosest = np.array([0.58, 0.5, 0.58, 0.72]), np.array([1.0, 1.25, 1.0, 1.2])
    reach = tightest + (loosest - tightest) * (random.random() + random.normal(0, 0.1, 4))
    kept = (-reach[0] < _X) & (-reach[1] < _Y) & (reach[2] > _X) & (reach[3] > _Y)
    return lambda image: image * kept


# In the order in which they happen to a photo.
CHANCES = {
    pose: 0.5,
    glasses: 0.2,
    hat: 0.1,
    wall: 0.25,
    lamp: 0.35,
    lens: 0.3,
    shake: 0.1,
    distance: 0.2,
    sensor: 0.4,
    overexposure: 0.15,
    random_crop: 0.35,
}
