"""``python -m eigenfaces`` is the ``eigenfaces`` command."""

from eigenfaces.cli import main

raise SystemExit(main())
