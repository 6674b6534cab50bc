import json

from tests.support.shop import GENERATED, WRITTEN, break_refunds, shop


def listed(repo, *argv):
    return json.loads(repo.specdrift("list", "--json", *argv).stdout)


def test_list_says_how_each_requirement_is_checked_and_what_is_not(repo):
    more = """\
    [targets.shop.rubrics.REQ-77]
    noul = "Is it gone?"
    [targets.gifts]
    spec = "docs/gifts.md"
    code = ["gifts/**"]
    planned = true
    """
    repo.commit(shop(WRITTEN.replace("generate = false", "") + more))
    repo.write({"docs/gifts.md": "- G-1: It MUST wrap.", "docs/specs/new.md": "- N-1: It MUST go."})
    repo.specdrift("waive", "REQ-02", "--reason", "Later")
    document = listed(repo)
    hows = {r["id"]: r["how"] for r in document["requirements"]}
    assert hows == {
        "REQ-01": "written",
        "REQ-02": "waived",
        "REQ-03": "generated",
        "G-1": "planned",
    }
    assert document["requirements"][0]["code"] == ["src/shop.py"]
    assert document["orphaned_rubrics"] == ["shop:docs/shop.md#REQ-77"]
    assert document["unclaimed_specs"] == ["docs/specs/new.md"]
    assert "docs/specs/new.md looks like a spec" in repo.specdrift("list").stdout


def test_list_with_a_path_says_what_governs_it(repo):
    repo.commit(
        {
            "docs/specs/a.md": "- A-1: A parcel MUST be weighed.\n"
            "- A-2: An invoice MUST be signed.\n",
            "parcels.py": "def weigh_parcel(parcel): ...\n",
            "invoices.py": "def sign_invoice(invoice): ...\n",
        }
    )
    assert [(r["id"], r["code"]) for r in listed(repo, "invoices.py")["requirements"]] == [
        ("A-2", ["invoices.py"])
    ]


def test_explain_shows_question_evidence_answers_and_rule(repo, judge):
    break_refunds(repo.commit(shop(GENERATED))).stage()
    shown = repo.specdrift("explain", "REQ-01", "--staged").stdout
    for part in ("A cancelled order", "src/shop.py:1-10", "answers: 0.05", "before: 0.96", "falls"):
        assert part in shown
    [check] = json.loads(repo.specdrift("explain", "REQ-01", "--json").stdout)["checks"]
    assert check["trials"][0]["answers"][0] == {"type": "noul", "probability": 0.05}
    assert "Did you mean 'REQ-0" in repo.specdrift("explain", "REQ-0").stdout


def test_explain_says_why_there_is_nothing_to_show(repo):
    repo.commit({**shop(GENERATED), "docs/shop.md": "- REQ-01: It MAY log.\n"})
    for scope in ([], ["--staged"]):
        done = repo.specdrift("explain", "REQ-01", *scope)
        assert (done.returncode, "does not check REQ-01" in done.stdout) == (2, True)
    repo.replace("specdrift.toml", "src/", "scr/")
    assert "'scr/**' matches no file" in repo.specdrift("explain", "REQ-01").stdout


def test_a_spec_that_is_added_after_init_is_checked(repo):
    repo.commit({"docs/specs/a.md": "- A-1: A parcel MUST be weighed.\n", "a.py": "parcel = 1\n"})
    repo.specdrift("init", "--yes", "--no-hook")
    repo.commit().stage({"docs/specs/b.md": "- B-1: An invoice MUST be signed.\n"})
    assert list(repo.check("--staged").statuses) == ["B-1"]
    report = repo.commit().replace("specdrift.toml", "discover = true", "").check("--diff")
    assert report["warnings"] == ["This change removes B-1 of docs/specs/b.md."]
    assert list(repo.check().statuses) == ["A-1"]
