"""Our own cascade of local binary patterns (Viola and Jones, 2001; Liao et al., 2007), as text that
OpenCV runs. It is coarse, quick and generous, since alignment and the face test come after it.

A stump lays 3×3 blocks on the window and compares the outer eight with the middle one, which gives
a code from 0 to 255 whatever the brightness. It scores by whether faces often have that code there.
A window must reach each stage's threshold with the sum of that stage's stumps.
"""

import json
from collections.abc import Mapping

import numpy as np

WINDOW = 20  # pixels to a side


def cascade_text(arrays: Mapping[str, np.ndarray]) -> str:
    """OpenCV's JSON for the cascade. For each stump, the arrays hold `blocks` (x, y, width and
    height of the first block), `codes` (a bit for each of the 256) and `scores` (if the bit is
    set, and if not); for each stage, `ends` (the stumps so far) and `thresholds`."""
    codes = np.ascontiguousarray(arrays["codes"]).view("<i4").tolist()
    stumps = [
        {"internalNodes": [0, -1, index, *codes[index]], "leafValues": scores}
        for index, scores in enumerate(arrays["scores"].tolist())
    ]
    ends = arrays["ends"].tolist()
    stages = [
        {"stageThreshold": threshold, "weakClassifiers": stumps[start:end]}
        for start, end, threshold in zip([0, *ends], ends, arrays["thresholds"].tolist())  # noqa: B905
    ]
    cascade = {
        "stageType": "BOOST",
        "featureType": "LBP",
        "height": WINDOW,
        "width": WINDOW,
        "featureParams": {"maxCatCount": 256},
        "stages": stages,
        "features": [{"rect": block} for block in arrays["blocks"].tolist()],
    }
    return json.dumps({"cascade": cascade}, indent=0)
