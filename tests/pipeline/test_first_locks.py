"""LOCK was written by 0.1.0, which masked each of these requirements otherwise. Never edit it."""

import pytest

from tests.support.shop import GENERATED, shop

SPEC = """\
    # Shop

    - REQ-01: A cancelled order MUST be refunded with `sshpass -p hunter2 ssh bank`.
    - REQ-02: An order MUST be confirmed through `smtp.login("shop", "hunter3")`.
    - REQ-03: Stock MUST be reserved with `password = "hunter4"` and `mysql -phunter5`.
    - REQ-04: An order MUST be stamped with `has_password = "maybe"`.
    """
FILES = {**shop(GENERATED), "docs/shop.md": SPEC, "src/shop.py": "def cancel(order): ...\n"}
LOCK = """\
{"specdrift_lock": 1}
{"key": "shop:docs/shop.md#REQ-01", "target": "shop", "path": "docs/shop.md", "wording": "221fc1f4791d7f92", "waived": true, "reason": "By hand"}
{"key": "shop:docs/shop.md#REQ-02", "target": "shop", "path": "docs/shop.md", "wording": "77ce96f374b0286e", "model": "mock-jev-1.13.0", "answers": {"a83f4ad6177f": [0.05]}, "failing": true, "reason": "Later"}
{"key": "shop:docs/shop.md#REQ-03", "target": "shop", "path": "docs/shop.md", "wording": "054558f6b730e7b1", "model": "mock-jev-1.13.0", "answers": {"cecba945c4ce": [0.96]}}
{"key": "shop:docs/shop.md#REQ-04", "target": "shop", "path": "docs/shop.md", "wording": "9953649dae330648", "model": "mock-jev-1.13.0", "answers": {"af48579b67ce": [0.05]}, "failing": true, "reason": "Later"}
"""  # noqa: E501


def as_recorded(state, question):
    return 0.96 if "reserved" in question["instructions"] else 0.05


@pytest.fixture
def recorded(repo, judge):
    judge.answer(as_recorded)
    return repo.commit({**FILES, "specdrift.lock": LOCK})


def reasons(report):
    return {check["id"]: check["reason"] for check in report["checks"]}


def test_waivers_and_known_drift_still_apply_and_survive_a_new_baseline(recorded):
    for _ in range(2):
        report = recorded.check()
        assert (report.exit_code, report["warnings"]) == (0, [])
        found = reasons(report)
        assert [found[f"REQ-0{n}"] for n in (1, 2, 4)] == ["waived", "known", "known"]
        assert recorded.specdrift("baseline").returncode == 0


def test_a_recorded_answer_is_still_the_reference(recorded, judge):
    judge.answer(lambda state, question: min(0.6, as_recorded(state, question)))
    check = recorded.check().only("REQ-03")
    assert (check["reason"], check["reference"]) == ("fall", 0.96)


def test_a_real_rewording_still_ends_a_waiver(recorded):
    recorded.replace("docs/shop.md", "A cancelled", "Any cancelled")
    assert reasons(recorded.check())["REQ-01"] != "waived"


def test_what_the_first_mask_missed_is_not_sent_shown_or_cached(recorded, judge):
    shown = recorded.specdrift("check", "--json", "--verbose").stdout
    cached = [path.read_bytes() for path in recorded.root.glob(".git/specdrift/**/*.*")]
    assert cached
    assert judge.requests
    assert "hunter" not in shown + repr(judge.requests) + repr(cached)


STRICTDOC = """\
# Sessions

## Idle timeout

**UID**: REQ-1 \\
**Status**: Active

**Statement**: An idle session shall expire after 30 minutes.

## Logout

**UID**: REQ-2 \\
**Status**: Active

**Statement**: Logging out shall revoke the token.
"""
STRICTDOC_LOCK = """\
{"specdrift_lock": 1}
{"key": "sessions:docs/specs/sessions.md#idle-timeout/expire-after-minutes", "target": "sessions", "path": "docs/specs/sessions.md", "wording": "75cc468969fb1fe8", "facts": ["30 minutes"], "reason": "Later"}
{"key": "sessions:docs/specs/sessions.md#logout/revoke-token", "target": "sessions", "path": "docs/specs/sessions.md", "wording": "1bc379253083d77a", "waived": true, "reason": "By hand"}
"""  # noqa: E501


def test_entries_follow_items_that_are_now_named_by_their_uid(repo):
    code = {"src/session.py": "IDLE_TIMEOUT = timedelta(minutes=60)\n"}
    repo.commit({"docs/specs/sessions.md": STRICTDOC, "specdrift.lock": STRICTDOC_LOCK, **code})
    assert reasons(repo.check("--offline")) == {"REQ-1": "known", "REQ-2": "waived"}


DOORSTOP = """\
---
active: true
level: 1.0
normative: true
---

# Logout

Logging out shall revoke the token.

The server shall then clear the cookie.
"""
DOORSTOP_LOCK = """\
{"specdrift_lock": 1}
{"key": "req001:reqs/REQ001.md#logout/then-clear-cookie", "target": "req001", "path": "reqs/REQ001.md", "wording": "9f26bf2616232811", "waived": true, "reason": "By hand"}
"""  # noqa: E501


def test_an_item_takes_the_entry_of_any_sentence_that_was_a_requirement(repo):
    repo.commit(
        {"reqs/REQ001.md": DOORSTOP, "specdrift.lock": DOORSTOP_LOCK, "src/a.py": "x = 1\n"}
    )
    assert reasons(repo.check("--offline")) == {"REQ001": "waived"}


LOSSY = """\
- REQ-1: A late order MUST get:
  - status: 409

| ID | Text |
|-|-|
| REQ-2 | It MUST take `a|b` |
"""
LOSSY_LOCK = """\
{"specdrift_lock": 1}
{"key": "s:specs/s.md#REQ-1", "target": "s", "path": "specs/s.md", "wording": "a4a8b13d6291e4e6", "waived": true, "reason": "By hand"}
{"key": "s:specs/s.md#REQ-2", "target": "s", "path": "specs/s.md", "wording": "2871fdfa6925a8c8", "waived": true, "reason": "By hand"}
"""  # noqa: E501


def test_entries_follow_requirements_of_which_more_is_read(repo):
    repo.commit({"specs/s.md": LOSSY, "specdrift.lock": LOSSY_LOCK, "src/a.py": "x = 1\n"})
    assert reasons(repo.check("--offline")) == {"REQ-1": "waived", "REQ-2": "waived"}
