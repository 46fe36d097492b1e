import numpy as np

from eigenfaces.albums.cutouts import Photo, write_cutouts


def test_the_draft_of_a_killed_run_is_cleared(tmp_path):
    (tmp_path / ".partial/ada").mkdir(parents=True)
    (tmp_path / ".partial/ada/1.jpg").touch()
    write_cutouts([Photo(1, np.zeros((50, 50), np.uint8), [((9, 9, 20, 20), "bo")])], tmp_path)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["00001.jpg", "bo"]
