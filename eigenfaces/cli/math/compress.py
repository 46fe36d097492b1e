"""Rebuild a grey or colour picture from its leading components.

Without an option, those that hold 99% of the variance are kept.

example:
  eigenfaces math compress photo.jpg -o rebuilt.png --components 20
"""

import argparse
import math

lazy from PIL import Image, PngImagePlugin

from eigenfaces.cli.components import add_component_options, component_choice
from eigenfaces.cli.output import print_json, print_table, remark
from eigenfaces.errors import InputError
from eigenfaces.pca.compression import compress
from eigenfaces.plots.signature import SIGNATURE, check_picture_path
from eigenfaces.system.files import atomic_write
lazy from eigenfaces.decoding.decode import decode_colour


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("image", metavar="IMAGE")
    parser.add_argument("-o", "--output", metavar="PNG", required=True, help="the rebuilt picture")
    add_component_options(parser)


def run(options: argparse.Namespace) -> None:
    check_picture_path(options.output, [options.image])
    if not options.output.lower().endswith(".png"):
        raise InputError(f"{options.output}: the name must end in .png, which adds no further loss")
    pixels = decode_colour(options.image)
    result = compress(pixels, **component_choice(options))
    if result.components < (options.components or 0):
        remark(f"kept {result.components}, not {options.components}: that is the numerical rank")
    metadata = PngImagePlugin.PngInfo()
    metadata.add_text("Software", SIGNATURE)
    with atomic_write(options.output) as file:
        Image.fromarray(result.pixels).save(file, "PNG", compress_level=3, pnginfo=metadata)
    remark(f"wrote {options.output}")
    stored, exact = result.numbers_stored, math.isinf(result.psnr)
    if options.json:
        print_json(
            {
                "components": result.components,
                "variance": result.variance,
                "numbers_stored": stored,
                "numbers_original": pixels.size,
                "psnr": None if exact else result.psnr,
            }
        )
        return
    print_table(
        [
            ("components", f"{result.components}, with {result.variance:.2%} of the variance"),
            ("numbers stored", f"{stored:,} of {pixels.size:,} ({stored / pixels.size:.1%})"),
            ("PSNR", "infinite: no pixel changed" if exact else f"{result.psnr:.2f} dB"),
        ]
    )
