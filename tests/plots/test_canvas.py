import matplotlib
import pytest

from eigenfaces.errors import InputError
from eigenfaces.plots.canvas import drawing, save, to_bytes
from eigenfaces.plots.fonts import families_for


def titled(title):
    with drawing(2, 1) as figure:
        figure.suptitle(title)
    return figure


@pytest.mark.parametrize(
    ("name", "signature"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF"), ("a.svg", b"<?xml")]
)
@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_any_name_is_saved_in_the_format_of_the_extension(tmp_path, caplog, name, signature):
    save(titled("$\\nonsense{$ 李雷 אב नम \U0001f600 \x1b\udcff"), tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(signature)
    assert not caplog.records


def test_an_unknown_extension_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"a\.txt.*\.png, \.pdf or \.svg"):
        save(titled("x"), tmp_path / "a.txt")
    assert not list(tmp_path.iterdir())


def test_dollars_are_not_a_formula():
    assert titled("$x$").texts[0].get_window_extent().width > 2 * (
        titled("x").texts[0].get_window_extent().width
    )


def test_log_axes_have_plain_numbers():
    with drawing(3, 2) as figure:
        axes = figure.subplots()
        axes.semilogy([0.01, 100])
    assert "0.01" in [label.get_text() for label in axes.get_yticklabels()]


def test_chinese_is_drawn_with_an_installed_font():
    if not families_for("李王"):
        pytest.skip("no Chinese font is installed")
    assert to_bytes(titled("李")) != to_bytes(titled("王"))


def test_the_style_neither_reads_nor_changes_the_callers_settings():
    plain = to_bytes(titled("x"), "svg")
    with matplotlib.rc_context({"figure.facecolor": "red"}):
        assert to_bytes(titled("x"), "svg") == plain
        assert matplotlib.rcParams["text.parse_math"]


def test_a_new_figure_is_private_unless_it_shows_nobody(tmp_path):
    save(titled("x"), tmp_path / "face.png")
    save(titled("x"), tmp_path / "curve.png", private=False)
    (tmp_path / "plain").touch()
    assert (tmp_path / "face.png").stat().st_mode & 0o777 == 0o600
    assert (tmp_path / "curve.png").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_a_notebook_gets_a_picture():
    assert titled("x")._repr_png_().startswith(b"\x89PNG")
