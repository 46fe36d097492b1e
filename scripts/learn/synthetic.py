"""Made-up variations of a face, and made-up pictures of no face, for `prior.py`."""

from functools import cache

import cv2
import numpy as np

from eigenfaces.faces import head
from eigenfaces.faces.patch import Pose

SIDE, HALF_WIDTH = (
    144,
    1.8,
)  # an upright face is SIDE pixels square, and HALF_WIDTH face units to each side
UNIT = SIDE / 2 / HALF_WIDTH
_AXIS = (np.arange(SIDE) + 0.5) / UNIT - HALF_WIDTH
_X, _Y = np.meshgrid(_AXIS, _AXIS)
_ROWS = np.indices((SIDE, SIDE), np.float32)[0]
LIGHTS = 500
_FRONTAL, _LARGEST_TURN = np.radians(12), 45  # only a frontal face fits the plain head


def upright(photo: np.ndarray, pose: Pose) -> np.ndarray:
    """The face in the frame that `varied` takes."""
    step = pose.axis / UNIT
    corner = pose.centre - step * (SIDE - 1) / 2 * (1 + 1j) - (0.5 + 0.5j)
    matrix = np.array([[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(photo, matrix, (SIDE, SIDE), None, flags, cv2.BORDER_REPLICATE)


def varied(
    face: np.ndarray, yaw: float, random: np.random.Generator
) -> tuple[np.ndarray, Pose, float]:
    """An upright face, perhaps relit, turned, blurred, small, dim or cropped; its pose and yaw."""
    image: np.ndarray = face.astype(np.float32)
    if relit := abs(yaw) < _FRONTAL and random.random() < 0.5:
        image *= _misplaced(shading(int(random.integers(LIGHTS))), random) + 10 ** random.uniform(
            -2, -0.7
        )
    if abs(yaw) < _FRONTAL and random.random() < 0.2:
        degrees = int(random.integers(-_LARGEST_TURN, _LARGEST_TURN + 1))
        columns = (_unturned(degrees) + HALF_WIDTH) * UNIT - 0.5
        image = cv2.remap(image, columns, _ROWS, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
        yaw += np.radians(degrees)
    side = SIDE
    if random.random() < 0.15:
        image = cv2.GaussianBlur(image, (0, 0), random.uniform(0.4, 1.6))
    elif random.random() < 0.2:
        side = round(HALF_WIDTH * random.uniform(22, 56))
        image = cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA)
    image = 255 * (image / 255) ** random.uniform(0.7, 1.4)
    image += random.uniform(0, 1.5 if relit else 3) * random.standard_normal(image.shape, "f4")
    if not relit and random.random() < 0.1:
        image *= random.uniform(0.08, 0.4)
    unit = side / 2 / HALF_WIDTH
    left = top = 0
    right = bottom = side
    if random.random() < (0.6 if relit else 0.25):
        margins = random.uniform((0.6, 0.55, 0.6, 0.75), (0.85, 0.9, 0.85, 1.0))
        margins *= random.choice([1, 1, 1.4]) * np.array([-1, -1, 1, 1])
        left, top, right, bottom = np.rint(margins * unit + side / 2).astype(int)
    pixels = (image[top:bottom, left:right] + 0.5).clip(0, 255).astype(np.uint8)
    return pixels, Pose(complex(side / 2 - left, side / 2 - top), complex(unit)), yaw


def _misplaced(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """No real head casts its shadows just where the plain one does."""
    x, y, log_scale, tilt = random.normal(0, 0.04, 4)
    middle = Pose(complex(SIDE, SIDE) / 2, UNIT)
    return upright(image, middle.moved(complex(x, y), 1.5 * complex(log_scale, tilt)))


@cache
def _unturned(degrees: int) -> np.ndarray:
    """For each pixel of the turned face, how far across the frontal one it lies."""
    if degrees < 0:
        return -_unturned(-degrees)[:, ::-1]
    frontal = np.linspace(-3, 3, 241)
    appears_at = head.turned(frontal, head.depth(frontal, _AXIS[:, None]), np.radians(degrees))
    unhidden = np.maximum.accumulate(appears_at, axis=1)  # by the cheek or the nose
    return np.stack([np.interp(_AXIS, row, frontal) for row in unhidden]).astype(np.float32)


@cache
def shading(light: int) -> np.ndarray:
    """The plain head under one distant lamp: Lambert's law, with cast shadows."""
    random = np.random.default_rng(light)
    azimuth, elevation = np.radians(random.uniform((-120, -60), (120, 80)))
    lamp = (
        np.sin(azimuth) * np.cos(elevation),
        -np.sin(elevation),
        np.cos(azimuth) * np.cos(elevation),
    )
    # No two lamps shine on quite the same head.
    wide, tall, deep, brow, cheek, lips = random.uniform(0.8, 1.3, 6)
    x, y = _X * wide**0.5, _Y * tall**0.3
    relief = 0.05 * brow * head.bump(x, y, (0.3, -0.42), (0.28, 0.07))
    relief += 0.05 * cheek * head.bump(x, y, (0.42, 0.13), (0.16, 0.14))
    relief += 0.05 * lips * head.bump(x, y, (0, 0.92), (0.22, 0.12))
    relief += 0.04 * head.bump(x, y, (0.36, -0.21), (0.09, 0.05))  # the eyeballs
    height = (deep * head.depth(x, y) + relief).astype(np.float32)
    down, across = np.gradient(height, 1 / UNIT)
    lit = (lamp[2] - across * lamp[0] - down * lamp[1]) / np.sqrt(1 + across**2 + down**2)
    for along in np.arange(0.04, 0.8, 0.04):
        towards = np.array([[1, 0, -along * lamp[0] * UNIT], [0, 1, -along * lamp[1] * UNIT]])
        ahead = cv2.warpAffine(height, towards, (SIDE, SIDE), borderValue=(-9,))
        lit[ahead > height + along * lamp[2] + 0.01] = 0
    return cv2.GaussianBlur(lit.clip(0).astype(np.float32), (0, 0), 1.0)


def clutter(side: int, random: np.random.Generator) -> np.ndarray:
    """A square of overlapping shapes, strokes, letters or clouds, as uint8."""
    image: np.ndarray = np.full((side, side), random.integers(256), np.uint8)
    kind = random.choice(["shapes", "shapes", "shapes", "strokes", "letters", "clouds"])
    for _ in range(0 if kind == "clouds" else int(2 ** random.uniform(1, 7))):
        x, y, far_x, far_y = random.integers(0, side, 4).tolist()
        width, height = (side * 2 ** random.uniform(-6, -1.5, 2) + 1).astype(int).tolist()
        shade = (random.uniform(0, 255),)
        if kind == "letters":
            text = "".join(map(chr, random.integers(48, 123, 8)))
            cv2.putText(
                image, text, (x - side // 3, y), 0, width / 25 + 0.2, shade, 1 + height // 12
            )
        elif kind == "strokes":
            cv2.line(image, (x, y), (far_x, far_y), shade, 1 + width // 4)
        elif random.random() < 0.3:
            cv2.rectangle(image, (x - width, y - height), (x + width, y + height), shade, -1)
        else:
            cv2.ellipse(image, (x, y), (width, height), random.uniform(0, 180), 0, 360, shade, -1)
    strength, slope = random.uniform(0, 40 if kind == "clouds" else 12), random.uniform(0, 1.2)
    for cells in (4, 8, 16, 32, 64):
        noise = random.normal(0, strength * (4 / cells) ** slope, (cells, cells)).astype(np.float32)
        image = image + cv2.resize(noise, (side, side), interpolation=cv2.INTER_CUBIC)
    image = cv2.GaussianBlur(image, (0, 0), random.uniform(0.3, 2.5))
    return image.clip(0, 255).astype(np.uint8)


def masonry(side: int, random: np.random.Generator) -> np.ndarray:
    """A square of bricks, tiles or windows, seen a little askew, as uint8."""
    width, height = side * 2 ** random.uniform(-4.5, -2, 2)
    y, x = np.indices((side, side))
    skew = random.normal(0, 0.06, 2)
    rows = (y + skew[0] * x) / height
    columns = (x + skew[1] * y) / width + random.choice([0, 0.5]) * np.floor(rows)
    shades = random.normal(random.uniform(40, 200), random.uniform(3, 35), (64, 64))
    image = shades[np.floor(rows).astype(int) % 64, np.floor(columns).astype(int) % 64]
    joints = random.uniform(0.05, 0.4, 2)
    image[(rows % 1 < joints[0]) | (columns % 1 < joints[1])] = random.uniform(0, 255)
    image += random.uniform(0, 0.4) * (clutter(side, random) - 128.0)
    image += random.normal(0, random.uniform(0, 15), image.shape)
    return cv2.GaussianBlur(image, (0, 0), random.uniform(0.4, 1.5)).clip(0, 255).astype(np.uint8)


def speckle(side: int, random: np.random.Generator) -> np.ndarray:
    """A square of noise, from a sensor's on a bare wall to gravel's, as uint8."""
    noise = cv2.GaussianBlur(random.normal(0, 1, (side, side)), (0, 0), 2 ** random.uniform(-2, 2))
    image = random.uniform(10, 200) + 2 ** random.uniform(0, 6) * noise / noise.std()
    return image.clip(0, 255).astype(np.uint8)
