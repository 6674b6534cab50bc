import random

from specdrift.code.parsed.file_set import FileSet, ParsedFiles
from specdrift.text.words import squash

PIECES = ["idle", "Time", "out", "30", "7", "é", "会话", " ", " ", "\n", "_", "-", ".", "/", '"']


def test_any_number_of_searches_rank_files_as_a_plain_scan_would(repo, codebase):
    """A set builds an index once it has been searched often."""
    pick = random.Random(1)

    def text(most):
        return "".join(pick.choices(PIECES, k=pick.randint(1, most)))

    files = {f"{folder}/f{n}.txt": text(60) for folder in "abc" for n in range(9)}
    file_set = FileSet(ParsedFiles(codebase(files)), list(files))
    files = {path: repo.read(path) for path in files}
    for _ in range(600):
        needles = {squash(text(4)[pick.randint(0, 2) :][:9]) for _ in range(3)}
        counts = {path: sum(n in squash(files[path]) for n in needles) for path in files}
        others = [path for path in files if counts[path] and path != "b/f3.txt"]
        others.sort(key=lambda path: (-counts[path], not path.startswith("b/")))
        found = [file.path for file in file_set.likeliest(needles, "b/f3.txt", 12)]
        assert found == ["b/f3.txt", *others[:12]]
        for needle in needles:
            assert file_set.count(needle) == sum(needle in squash(t) for t in files.values())
