"""Write face tags beside an album, and learn from them as if a person had made them."""

import re
import shutil
from collections.abc import Iterator

from scripts.benchmarks.bench import Bench
from scripts.benchmarks.report import line
from scripts.benchmarks.timing import Run, run
from scripts.benchmarks.tools import EIGENFACES, ROBUST


def write_and_learn(bench: Bench) -> Iterator[str]:
    photos = bench.protocol("lfw-test-photos", "train")
    bench.train(ROBUST, photos)
    (album := bench.scratch / "album").mkdir()
    for path in photos.paths:
        shutil.copy(path, album)

    def write() -> Run:
        for sidecar in album.glob("*.xmp"):
            sidecar.unlink()
        return run([EIGENFACES, "identify", bench.model(ROBUST), album, "--xmp"])

    def learn() -> Run:
        model = bench.scratch / "tags.model"
        return run([EIGENFACES, "train", album, "--names-from=tags", "-o", model])

    [written] = bench.in_turns({"write": write}).values()
    sidecars = list(album.glob("*.xmp"))
    yield line(f"`identify --xmp` {photos.total} LFW photos", written, f"{len(sidecars)} sidecars")
    for sidecar in sidecars:  # under another name, our marks no longer count
        sidecar.write_bytes(sidecar.read_bytes().replace(b"eigenfaces:Guessed", b"eigenfaces:Was"))
    [learned] = bench.in_turns({"learn": learn}).values()
    result = "".join(re.findall(r"[\d,]+ people, [\d,]+ photos", learned.output))
    yield line(f"`train --names-from tags` {photos.total} LFW photos", learned, result)
