import io
import json
import multiprocessing
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from numpy.lib import format as npy

from eigenfaces.errors import ModelFileError, NewerModelError
from eigenfaces.storage import archive
from eigenfaces.storage.archive import Archive, write_archive

HEADER = {"people": ["Zoë", "李", "<b>x</b>"], "threshold": float("inf")}
ARRAYS = {"mean": np.arange(6.0).reshape(2, 3), "crops": np.arange(9000).astype(np.uint8)}


@pytest.fixture
def path(tmp_path):
    write_archive(tmp_path / "équipe 团队.model", HEADER, ARRAYS)
    return tmp_path / "équipe 团队.model"


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("archive")


def content(path):
    model = Archive(path)
    return model.header, {name: model[name].tolist() for name in model.names}


EXPECTED = HEADER, {name: array.tolist() for name, array in ARRAYS.items()}


def repack(path, replacements, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path) as old:
        members = {name: old.read(name) for name in old.namelist()} | replacements
    with zipfile.ZipFile(path, "w", compression) as new:
        for name, data in members.items():
            new.writestr(name, data)


def as_npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@given(
    arrays.arrays(
        arrays.integer_dtypes() | arrays.floating_dtypes() | arrays.boolean_dtypes(),
        arrays.array_shapes(min_dims=0, min_side=0),
    ),
    st.sampled_from([np.asarray, np.transpose, np.flip]),
)
def test_any_array_comes_back_and_numpy_reads_it_too(scratch, array, view):
    array = np.asarray(view(array))
    write_archive(scratch / "any", {}, {"a": array})
    with np.load(scratch / "any", allow_pickle=False) as plain:
        for read in Archive(scratch / "any")["a"], plain["a"]:
            np.testing.assert_array_equal(read, array, strict=True)
            assert read.flags.writeable
            assert read.flags.aligned


def test_a_model_is_private_and_the_same_each_time(path):
    assert content(path) == EXPECTED
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    write_archive(path.with_name("again"), HEADER, dict(reversed(ARRAYS.items())))
    assert path.with_name("again").read_bytes() == path.read_bytes()


def test_an_open_model_outlives_its_replacement_and_serves_threads(path):
    model = Archive(path)
    write_archive(path, {}, {"crops": np.zeros(1)})
    with ThreadPoolExecutor(4) as pool:
        read = list(pool.map(model.__getitem__, ["crops", "mean"] * 50))
    assert [array.tolist() for array in read] == [EXPECTED[1]["crops"], EXPECTED[1]["mean"]] * 50


def test_a_model_that_was_compressed_still_opens(path):
    repack(path, {}, zipfile.ZIP_DEFLATED)
    assert content(path) == EXPECTED


def test_a_model_cut_anywhere_says_so_and_can_be_replaced(path):
    data = path.read_bytes()
    for length in *range(4, len(data), 97), len(data) - 1:
        path.write_bytes(data[:length])
        with pytest.raises(ModelFileError, match="damaged or cut short"):
            Archive(path)
    write_archive(path, HEADER, ARRAYS)
    assert content(path) == EXPECTED


@pytest.mark.filterwarnings("ignore")
@given(st.lists(st.tuples(st.integers(-600, 900), st.binary(max_size=4)), min_size=1, max_size=3))
def test_damage_never_changes_what_is_read(scratch, changes):
    path = scratch / "damaged"
    path.unlink(missing_ok=True)
    write_archive(path, HEADER, ARRAYS)
    data = bytearray(path.read_bytes())
    for at, new in changes:
        data[at : at + len(new)] = new
    path.write_bytes(data)
    try:
        assert content(path) == EXPECTED
    except ModelFileError as error:
        assert "\n" not in str(error)


def test_one_flipped_bit_is_found_on_reading_and_on_verifying(path):
    Archive(path).verify()
    data = bytearray(path.read_bytes())
    data[8000] ^= 1
    path.write_bytes(data)
    model = Archive(path)
    for read in model.verify, lambda: model["crops"]:
        with pytest.raises(ModelFileError, match="damaged"):
            read()


def test_a_newer_format_says_to_upgrade(path):
    envelope = json.dumps({"format": archive.FORMAT_NAME, "version": archive.FORMAT_VERSION + 1})
    repack(path, {"eigenfaces_header.npy": as_npy(envelope.encode())})
    with pytest.raises(NewerModelError, match=r"newer format.*upgrade"):
        Archive(path)


@pytest.mark.parametrize("member", ["crops.npy", "eigenfaces_header.npy"])
def test_a_claim_of_terabytes_is_refused_with_the_limit(path, member):
    layout = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    npy.write_array_header_1_0(file := io.BytesIO(), layout)
    repack(path, {member: file.getvalue()})
    with pytest.raises(ModelFileError, match=r"past the limit of [\d.]+ GiB"):
        Archive(path)


def test_objects_are_neither_saved_nor_unpickled(path):
    with pytest.raises(TypeError):
        write_archive(path, {}, {"a": np.array([{}])})
    assert content(path) == EXPECTED
    repack(path, {"crops.npy": as_npy(np.array([{}]))})
    with pytest.raises(ModelFileError, match="damaged"):
        content(path)


def test_a_model_past_the_limit_is_not_saved(path):
    with pytest.raises(ModelFileError, match="past the limit of 32 GiB"):
        write_archive(path, {}, {"a": np.broadcast_to(0.0, (2**33,))})
    assert content(path) == EXPECTED


@pytest.mark.parametrize("save", [np.save, np.savez, np.savetxt])
def test_another_file_is_not_a_model_and_is_never_replaced(path, save):
    with open(path, "wb") as file:
        save(file, np.eye(3))
    before = path.read_bytes()
    with pytest.raises(ModelFileError, match="not a model"):
        Archive(path)
    with pytest.raises(ModelFileError, match="left alone"):
        write_archive(path, HEADER, ARRAYS)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "cause"), [("gone", "no such file"), ("", "is a folder"), ("blank", "empty")]
)
def test_a_path_without_a_model_is_explained(tmp_path, name, cause):
    (tmp_path / "blank").touch()
    with pytest.raises(ModelFileError, match=f": {cause}"):
        Archive(tmp_path / name)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_forked_workers_read_one_open_model_side_by_side(path):
    crops = np.arange(100_000).astype(np.uint8)
    write_archive(path, {}, {"crops": crops})
    model = Archive(path)

    def read():
        for _ in range(300):
            assert np.array_equal(model["crops"], crops)

    workers = [multiprocessing.get_context("fork").Process(target=read) for _ in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert [worker.exitcode for worker in workers] == [0] * 4
