import pytest

from specdrift.model.problems import SpecdriftError
from specdrift.probes.patches.patching import patched_contents
from tests.probes.shop import CART

PATH = "shop/src/cart.py"
BROKEN = CART.replace("= 50", "= 90")
HUNK = "@@ -1,3 +1,3 @@\n-MAX_CART_ITEMS = 50\n+MAX_CART_ITEMS = 90\n \n \n"


@pytest.fixture
def shop(repo):
    return repo.commit({PATH: CART, "shop/src/old.py": "gone = True\n", "README.md": "Shop\n"})


def applied(repo, patch):
    repo.write({"shop/probes/p.patch": patch if isinstance(patch, bytes) else patch.encode()})
    contents = patched_contents(repo.view().after, "shop/probes/p.patch", "shop/")
    return {path: data and data.decode() for path, data in contents.items()}


def refusal(repo, patch):
    with pytest.raises(SpecdriftError) as raised:
        applied(repo, patch)
    assert raised.value.problem.message.startswith("shop/probes/p.patch ")
    assert raised.value.problem.hint
    return raised.value.problem.message


def headed(old, new=None, hunk=HUNK):
    return f"--- {old}\n+++ {new or old}\n{hunk}"


@pytest.mark.parametrize(
    ("cwd", "command"),
    [
        (".", "git diff"),
        ("shop", "git diff --relative"),
        ("shop/src", "git diff --relative"),
        (".", "git diff --no-prefix"),
        (".", "git diff -U0"),
        (".", "git -c diff.mnemonicPrefix=true diff"),
    ],
)
def test_a_git_diff_applies_wherever_it_was_made(shop, cwd, command):
    patch = shop.write({PATH: BROKEN}).run(*command.split(), cwd=cwd).stdout
    shop.git("restore", PATH)
    assert applied(shop, patch) == {PATH: BROKEN}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("src/cart.py.orig\t2026-01-01 10:00:00 +0000", "src/cart.py\t2026-01-01 10:01:00 +0000"),
        ("src/cart.py", "/tmp/elsewhere/broken.py"),
        ("./src/cart.py", "./src/cart.py.new"),
        ("intact/src/cart.py", "broken/src/cart.py"),
        ("src\\cart.py", "src\\cart.py"),
        ("{root}/shop/src/cart.py", "-"),
    ],
)
def test_a_plain_diff_means_the_file_and_not_its_copy(shop, old, new):
    shop.write({f"{PATH}.orig": CART, f"{PATH}.new": BROKEN})
    assert applied(shop, headed(old.format(root=shop.root), new)) == {PATH: BROKEN}


@pytest.mark.parametrize("command", ["format-patch --stdout -2", "log -p --reverse -2"])
def test_several_commits_apply_in_turn_with_new_deleted_and_renamed_files(shop, command):
    shop.commit({PATH: BROKEN, "shop/src/né w.py": "a = 1\n"}, "Break\n\n- one\n- two")
    shop.git("mv", "README.md", "shop/README.md")
    shop.commit({"shop/src/old.py": None, "shop/src/né w.py": "a = 2"})
    patch = shop.run("git", *command.split()).stdout
    shop.git("reset", "--hard", "HEAD~2")
    assert applied(shop, patch) == {
        PATH: BROKEN,
        "shop/src/né w.py": "a = 2",
        "shop/src/old.py": None,
        "README.md": None,
        "shop/README.md": "Shop\n",
    }


@pytest.mark.parametrize("old", ["/dev/null", "a/src/new.py\t1970-01-01 00:00:00 +0000"])
def test_a_new_file_goes_beside_the_folders_that_exist(shop, old):
    patch = headed(old, "b/src/new.py", "@@ -0,0 +1 @@\n+a = 1\n")
    assert applied(shop, patch) == {"shop/src/new.py": "a = 1\n"}


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n \n \n", "\n\n\n"),
        lambda text: text.replace("\n \n", "\n   \n"),
        lambda text: text.rstrip(),
        lambda text: f"Why: the limit moves.\n\n{text}\n\n",
        lambda text: text.replace("-1,3 +1,3", "-1,9 +1,1"),
    ],
    ids=["crlf", "bom", "trimmed", "padded", "no-last-newline", "remarks", "wrong-counts"],
)
def test_a_patch_as_editors_save_it(shop, saved):
    assert applied(shop, saved(headed("a/src/cart.py"))) == {PATH: BROKEN}


def test_code_with_crlf_a_bom_a_stray_byte_and_shifted_lines(shop):
    shop.write({PATH: b"\xef\xbb\xbf# caf\xe9\r\n\r\n" + CART.replace("\n", "\r\n").encode()})
    assert applied(shop, headed("a/src/cart.py"))[PATH].endswith(BROKEN)


def test_the_users_git_settings_and_a_hooks_variables_play_no_part(shop, monkeypatch):
    shop.git("config", "--global", "apply.whitespace", "error")
    shop.git("config", "--global", "core.autocrlf", "true")
    monkeypatch.setenv("GIT_DIR", str(shop.root / ".git"))
    patch = headed("a/src/cart.py", hunk=HUNK.replace("90", "90 "))
    assert applied(shop, patch) == {PATH: BROKEN.replace("90", "90 ")}


@pytest.mark.parametrize(
    ("patch", "cause"),
    [
        (headed("a/src/cart.py", hunk=HUNK.replace("50", "51")), "has changed around line 1"),
        (headed("a/src/basket.py"), "there is no file a/src/basket.py"),
        (headed("a/src/cart.py", hunk="@@ -1 +1 @@\n-MAX = 9\n+MAX_CART_ITEMS = 50\n"), "already"),
        (headed("a/src/cart.py", hunk=HUNK.replace("\n+", "\nstray\n+")), "malformed hunk"),
        (headed("/dev/null", "b/src/cart.py", "@@ -0,0 +1 @@\n+a\n"), "which exists"),
        (headed("a/src/cart.py", hunk=HUNK.replace("90", "50")), "changes nothing"),
        (headed("/dev/null"), "names no file"),
        ("", "no unified diff"),
        ("1c1\n< a\n---\n> b\n", "no unified diff"),
        ("diff --git a/x b/x\nBinary files a/x and b/x differ\n", "binary file"),
        (headed("a/src/cart.py").encode("utf-16"), "UTF-8"),
        (headed("a/src/cart.py") * 101, "the limit is 100"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_patch_that_cannot_be_used_says_why(shop, patch, cause):
    with pytest.raises(SpecdriftError, match=cause) as raised:
        applied(shop, patch)
    assert str(raised.value).startswith("shop/probes/p.patch ")


@pytest.mark.parametrize("name", ["b/../../../x.py", "{outside}/x.py", "b/.git/x", "b/link/x.py"])
def test_a_patch_stays_inside_the_repository(shop, tmp_path, name):
    outside = tmp_path / "outside"
    outside.mkdir()
    for folder in ("shop", "."):
        (shop.root / folder / "link").symlink_to(outside)
    patch = headed("/dev/null", name.format(outside=outside), "@@ -0,0 +1 @@\n+a = 1\n")
    assert "outside the repository" in refusal(shop, patch)
    assert not list(tmp_path.rglob("x*"))
