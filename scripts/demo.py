"""Train on half of the ORL faces, identify the other half, draw the eigenfaces, and write a lesson.

Needs only Python 3.15+ and pip: it makes its own environment and downloads the photos (5 MB).
"""

from __future__ import annotations  # so that an old Python gets as far as the message

import argparse
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # nothing is installed yet
from scripts import environment

TRAINING_PHOTOS = 5  # of each person's ten


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=environment.ROOT / "demo-output",
        help="the folder for the model, figures and lesson (default: demo-output)",
    )
    output = parser.parse_args().output.resolve()
    program = environment.prepare() / "eigenfaces"

    from datasets import orl  # only now, since an old Python cannot read it

    try:
        faces = orl.fetch()
    except orl.DownloadError as error:
        sys.exit(str(error))
    demonstrate(program, faces, output)


def demonstrate(program: Path, faces: Path, output: Path) -> None:
    """Run the commands in ``output``, on a folder laid out as ORL is."""

    def eigenfaces(*arguments: str, capture: bool = False) -> str:
        print(f"\n$ eigenfaces {shlex.join(arguments)}", flush=True)
        stdout = subprocess.PIPE if capture else None
        done = subprocess.run([program, *arguments], cwd=output, stdout=stdout, encoding="utf-8")
        if done.returncode:
            sys.exit(f"The demo stopped, because `eigenfaces {arguments[0]}` failed")
        return done.stdout

    output.mkdir(parents=True, exist_ok=True)
    photos = [Path(os.path.relpath(path, output)) for path in sorted(faces.glob("s*/*.pgm"))]
    gallery = [photo for photo in photos if int(photo.stem) <= TRAINING_PHOTOS]
    probes = [photo for photo in photos if int(photo.stem) > TRAINING_PHOTOS]
    write_list(output / "train.csv", gallery)
    write_list(output / "test.csv", probes)

    eigenfaces("train", "train.csv", "-o", "orl.model")
    eigenfaces("identify", "orl.model", str(probes[0]), "--plot", "match.png")
    eigenfaces("show", "orl.model", "-o", "eigenfaces.png")
    eigenfaces("reconstruct", "orl.model", str(probes[0]), "-o", "reconstruction.png")
    eigenfaces("explain", "train.csv", "test.csv", "-o", "lesson.html")
    answers = eigenfaces("identify", "orl.model", "test.csv", "--json", capture=True)

    print(f"\nTrained on {len(gallery)} photos, and tested on {len(probes)} others.")
    print(summarise(answers))
    print("\nFigures:")
    for figure in "eigenfaces.png", "match.png", "reconstruction.png":
        print(f"  {output / figure}")
    print(f"\nThe method step by step, to open in a browser:\n  {output / 'lesson.html'}")
    print(f"\nFor your own photos: {program} train --help")
    print("Photos: the ORL Database of Faces, Olivetti Research Laboratory.")


def write_list(path: Path, photos: list[Path]) -> None:
    lines = [f"{photo.as_posix()};{photo.parent.name}\n" for photo in photos]
    path.write_text("".join(lines), encoding="utf-8")


def summarise(answers: str) -> str:
    """Score the lines of `identify --json`, by the most prominent face of each photo."""
    faces: dict[str, dict] = {}
    for face in map(json.loads, answers.splitlines()):
        faces.setdefault(face["image"], face)
    nearest = right = wrong = 0
    for image, face in faces.items():
        person = Path(image).parent.name
        nearest += bool(face["candidates"]) and face["candidates"][0]["name"] == person
        right += face["name"] == person
        wrong += face["name"] not in (person, None)
    return (
        f"Accuracy: {nearest / len(faces):.1%} (the nearest person is the right one for {nearest} "
        f"of {len(faces)}).\nWith the threshold that keeps strangers out: {right} named rightly, "
        f"{wrong} wrongly, {len(faces) - right - wrong} not named."
    )


if __name__ == "__main__":
    main()
