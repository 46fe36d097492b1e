"""The ORL protocols that the tests make for themselves are the published ones."""

from pathlib import Path

from eigenfaces.sources.listing import find_photos


def test_each_made_list_equals_the_published_one(shared, protocol):
    published = sorted(shared.glob("protocols/orl-*/*.csv"))
    assert published
    for path in published:
        expected = [(Path(photo.path).resolve(), photo.name) for photo in find_photos(path).photos]
        paths, names = protocol(path.parent.name, path.stem)
        assert list(zip((Path(path).resolve() for path in paths), names, strict=True)) == expected
