import numpy as np
import pytest

import eigenfaces
from eigenfaces.albums.leftovers import with_leftovers

ADA, BO = [0, 1, 2, 3, 4], [5, 6, 7, 8, 9]


@pytest.fixture(scope="module")
def embeddings(orl):
    """Five photos each of two people, a further one of each, and a stranger's."""
    paths = orl([1, 2])[0] + orl([1, 2, 3], [7])[0]
    return np.array([eigenfaces.find_faces(path)[0].embedding for path in paths], np.float16)


def test_leftover_faces_join_their_people_and_a_stranger_stays_apart(embeddings):
    clusters = with_leftovers(
        [[*ADA], [*BO], [10], [11], [12]], embeddings, [[n] for n in range(13)]
    )
    assert clusters == [[*ADA, 10], [*BO, 11], [12]]


def test_a_face_does_not_join_someone_who_is_in_its_photo_already(embeddings):
    photos = [[0 if row == 10 else row] for row in range(13)]
    assert with_leftovers([[*ADA], [*BO], [10]], embeddings, photos) == [ADA, BO, [10]]
