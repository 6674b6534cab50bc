import os
import shutil

import pytest

from specdrift.model import VERSION, build
from specdrift.model.build import build_of


@pytest.fixture
def site(tmp_path):
    (tmp_path / "site/ours/data").mkdir(parents=True)
    (tmp_path / "site/ours/gate.py").write_text("PASS_AT = 0.85")
    (tmp_path / "site/ours/data/words.txt").write_text("cat")
    (tmp_path / "site/ast_grep_py-0.51.0.dist-info").mkdir()
    for path in (tmp_path / "site", *(tmp_path / "site").rglob("*")):
        os.utime(path, (1000, 1000))
    return tmp_path / "site"


def named(site):
    return build_of(str(site / "ours"), [str(site), str(site / "missing.zip")])


@pytest.mark.parametrize(
    ("name", "text"), [("gate.py", "PASS_AT = 0.95"), ("data/words.txt", "dog")]
)
def test_an_edit_of_the_same_size_is_another_build(site, name, text):
    first = named(site)
    (site / "ours" / name).write_text(text)
    assert named(site) != first


def test_only_a_library_whose_output_is_cached_makes_another_build(site):
    first = named(site)
    (site / "rich-15.0.0.dist-info").mkdir()
    assert named(site) == first
    (site / "ast_grep_py-0.51.0.dist-info").rename(site / "ast_grep_py-0.52.0.dist-info")
    os.utime(site, (2000, 2000))
    assert named(site) != first


def test_a_reinstall_elsewhere_is_the_same_build(site, tmp_path):
    copy = shutil.copytree(site, tmp_path / "other", copy_function=shutil.copy)
    (copy / "ours/__pycache__").touch()  # so that nothing can be noted
    assert named(copy) == named(site)


def test_an_untouched_install_is_not_read_again(site, monkeypatch):
    first = named(site)
    monkeypatch.delattr(build, "_content_digest")
    assert named(site) == first


def test_an_install_is_named_by_what_its_installer_recorded(site, monkeypatch):
    record = site / f"ours-{VERSION}.dist-info/RECORD"
    record.parent.mkdir()
    monkeypatch.delattr(build, "_files")
    record.write_text("ours/gate.py,sha256=a,14\n../bin/ours,sha256=b,9\n")
    first = named(site)
    record.write_text(
        "../bin/ours,sha256=c,7\nours/__pycache__/gate.pyc,,\nours/gate.py,sha256=a,14\n"
    )
    assert named(site) == first
    record.write_text("ours/gate.py,sha256=d,14\n")
    assert named(site) != first
