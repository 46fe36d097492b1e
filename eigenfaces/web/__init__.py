"""The local page of ``eigenfaces serve``, and its API. Needs the extra ``web``."""
