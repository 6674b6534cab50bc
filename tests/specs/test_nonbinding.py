"""What binds nobody stays out, and a requirement about the same subject stays in."""

import pytest

from specdrift.specs.formats.nonbinding import why_document, why_item
from specdrift.specs.formats.sections import why_section
from specdrift.specs.markdown.document import Document
from specdrift.text.patterns import phrases
from tests.specs.samples import only, parse, statements


def reason(text):
    return why_section(Document("spec.md", f"# Shop\n\n{text}\n").parts[-1])


HEADINGS = {
    "deferred": "Future Enhancements|Deferred to a later release|4. Export (Post-MVP)|Later"
    "|Someday / maybe|Beyond the MVP|Phase 2 (not yet scheduled)|Not implemented yet"
    "|Phase 3: Future work|Export — deferred to v2|后续版本需求"
    "|今後の拡張|향후 계획|Mejoras futuras"
    "|Requisitos adiados|Évolutions futures|Zukünftige Erweiterungen|Отложенные требования",
    "out of scope": "Explicitly Out of Scope (MVP)|What we are not building|Won't have|三、非目标"
    "|What this does not cover|Outside the scope|スコープ外|범위 외|Fuera de alcance|Fora do escopo"
    "|Hors périmètre|Nicht-Ziele|Вне рамок проекта",
    "withdrawn": "Deprecated requirements|Inactive Requirements|Old export [DEPRECATED]|已废弃需求"
    "|廃止された要件|폐기된 요구사항|Requisitos obsoletos"
    "|Veraltete Anforderungen|Устаревшие требования",
    "background": "Background and Motivation|项目背景|배경|Introducción|Hintergrund|Введение",
    "risk": "Risks & Mitigations|风险与应对|リスクと対策|Riesgos|Riscos|Risques|Risiken|Риски",
    "metric": "Success Metrics|KPIs|成功指标|Métricas de éxito|Метрики успеха",
    "sign-off": "Sign-off|Approvers",
    "task": "Tasks / Subtasks|Next steps|Nächste Schritte",
    "log": "Dev Agent Record|QA Results|Senior Developer Review (AI)|作業ログ",
}


@pytest.mark.parametrize(
    ("title", "why"), [(t, why) for why, titles in HEADINGS.items() for t in titles.split("|")]
)
def test_a_heading_gives_its_reason(title, why):
    assert reason(f"## {title}\n\n- Orders are exported every night") == why


@pytest.mark.parametrize(
    "title",
    [
        *("Deprecation", "Deprecated endpoints", "Deferred loading", "Future dates", "v2 API"),
        *("Background Tasks", "Task metrics"),
        *("Risk scoring", "Metrics", "Audit log", "Tasks", "Background jobs", "Cancelled"),
        *("Deleted items", "Approval", "Token format (v2)", "Goals / Non-Goals", "Status"),
        *("In scope and out of scope", "Requirement: Deferred", "Scenario: Rejected", "v2"),
        *("Risk requirements", "Background and requirements", "Requirement 3: Version history"),
        *("风险评分", "删除功能", "削除機能", "삭제 기능", "任务列表", "Gestión de riesgos"),
    ],
)
def test_a_feature_with_such_a_name_binds(title):
    assert reason(f"## {title}\n\n- Orders are exported every night") is None


@pytest.mark.parametrize(
    "text",
    [
        "## Requirements\n\n## Overview\n\n`serve` listens on port 80.",
        "## v1 Requirements\n\n## Later\n\n## v2 Requirements\n\n- Orders are exported",
        "## v1 Requirements\n\n## v2 Requirements\n\n- [x] **A-1**: Orders are exported",
        "## Risks\n\nA risk MUST have an owner.",
        "## Reviewers\n\n- A paper has at most 3 reviewers.",
        "## References\n\n- A paper MUST cite at most 200 works.",
        "## Requirements\n\n## On hold\n\n- **FR-9**: An order on hold MUST keep its stock.",
        "## Requirements\n\n## Cancelled\n\n- **FR-9**: Cancelling MUST refund the order.",
        "## Paid\n\n## Rejected\n\n- **FR-9**: The buyer MUST be told why.",
        "## Background\n\n- **FR-1**: A job runs every night",
        "## Functional requirements\n\n### Risks\n\n- A risk has an owner",
        "## Requirements\n\n## Metrics\n\n- `cpu_used` is a share from 0 to 100%",
        "## Acknowledgments\n\nr[frame.ack]\nEach frame is acknowledged.",
        "## v1 Requirements\n\n## v2 Requirements\n\n- `/v2/orders` gives pages of 50",
        "## Export\n\nOut of scope:\n\n- PDF\n\nCSV is written every night.",
    ],
)
def test_what_a_section_holds_can_show_that_it_binds(text):
    assert reason(text) is None


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("## v1 Requirements\n\n## v2 Requirements\n\n- **A-1**: Export", "deferred"),
        ("## Export\n\nDeferred to a future release. Not on the roadmap.", "deferred"),
        ("## Export\n\nThis section is non-normative.", "not normative"),
        ("## Requirements\n\n## Metrics\n\n- Retention rises by 5%", "metric"),
        ("## Requirements\n\n## Tasks\n\n- [ ] Write the exporter", "task"),
        ("## Approval\n\n| Role | Date |\n|---|---|\n| Owner | 2026-01-02 |", "sign-off"),
        ("## Status\n\nSuperseded by 7\n\n## Decision\n\nWe export.", "withdrawn"),
        ("## Requirements\n\n### Risks and mitigations\n\n- Few may sign up", "risk"),
        ("## Requirements\n\n## On hold\n\n- **FR-9**: Orders MUST be exported.", "deferred"),
        ("## Active\n\n## Inactive\n\n- **FR-9**: Orders MUST be exported.", "withdrawn"),
        ("## References\n\n- [Clients MUST retry](retry.md)\n- RFC 2119 (MUST)", "reference"),
        ("# Out of scope\n\n- Export", "out of scope"),
    ],
)
def test_what_a_section_holds_can_show_that_it_does_not(text, why):
    assert reason(text) == why


@pytest.mark.parametrize(
    ("statement", "why"),
    [
        ("[Post-MVP] Orders MUST be exported.", "deferred"),
        ("Orders MUST be exported. (Deferred to v2)", "deferred"),
        ("Requirement: Export; Priority: Won't have", "out of scope"),
        ("Requirement: Export; Status: Inactive", "withdrawn"),
        ("需求: 导出; 状态: 已废弃", "withdrawn"),
        ("(Устарело) Заказы выгружаются.", "withdrawn"),
        ("Objective: As a seller, I want to sign in.", "user story"),
        ("Deprecated flags MUST print a warning.", None),
        ("The tool MUST accept `--old` (deprecated)", None),
        ("Status: cancelled; Meaning: The order is refunded", None),
        ("Requests to /v2 are paged.", None),
    ],
)
def test_an_item_carries_its_own_standing(statement, why):
    assert why_item(statement) == why


@pytest.mark.parametrize(
    ("text", "binds"),
    [
        ("## Orders\n\n- **Cancelled**: The buyer is refunded", True),
        ("## Orders\n\n- Cancelled: The buyer MUST be refunded", True),
        ("## Order status\n\n- Rejected: The buyer is refunded", True),
        ("## Orders\n\n- Paid: It is sent out\n- Rejected: The buyer is refunded", True),
        ("## Orders\n\n- It is sent out at once\n- Rejected: The buyer is refunded", False),
        ("## Order status\n\n- (Cancelled) The buyer is refunded", False),
        ("## Order status\n\n- FR-3: Cancelled: The buyer is refunded", False),
    ],
)
def test_a_state_of_the_product_is_no_withdrawal(text, binds):
    spec = parse(f"# Shop\n\n{text}\n\n## More\n\n- FR-1: It MUST run.\n- FR-2: It MUST stop.")
    assert any("refunded" in r.statement for r in spec.checked) == binds


def test_a_status_in_any_language_retires_a_file():
    assert why_document("# Export\n\n**Estado**: Obsoleto") == "withdrawn"
    assert why_document("# Export\n\n**Status**: Draft") is None


def test_strictdoc_is_read_by_its_fields():
    text = """
        # Sessions

        **UID**: DOC-1

        ## Expiry

        **UID**: SES-1 \\
        **Status**: Active
        **Relations**:
        - **Type**: `Parent` \\
          **ID**: `SYS-1`

        **Statement**: A session shall expire.

        **Rationale**: A lost laptop must not stay signed in.

        ## Export

        **UID**: SES-2 \\
        **Status**: Backlog

        **Statement**: Sessions shall be exported.

        ## Logout

        **UID**: SES-3

        Logging out shall revoke the token.
        """
    assert statements(text) == {
        "SES-1": "Statement: A session shall expire.",
        "SES-3": "Logging out shall revoke the token.",
    }


def doorstop(active="true", normative="true"):
    fields = f"active: {active}\nderived: false\nlevel: 1.1\nlinks: []\nnormative: {normative}"
    return f"---\n{fields}\n---\n\n# Expiry\n\nA session shall expire.\n\n## Rationale\n\nTheft.\n"


def test_a_doorstop_item_is_named_by_its_file():
    item = only(doorstop(), "reqs/SES001.md")
    assert (item.id, item.statement) == ("SES001", "A session shall expire.")


@pytest.mark.parametrize("field", ["active", "normative"])
def test_a_doorstop_item_can_be_switched_off(field):
    assert statements(doorstop(**{field: "false"}), "reqs/SES001.md") == {}


def is_read(section):
    spec = parse(f"# Shop\n\n## Requirements\n\n- FR-1: It MUST run.\n\n## {section}")
    return len(spec.checked) > 1


@pytest.mark.parametrize(
    "title",
    phrases("""Wishlist, Cut from v1, Dropped from the MVP, Phase 2 (not committed), Not included
        Legacy (no longer supported), Not yet supported, Won't be implemented, Upcoming versions
        Not planned, Unsupported, 二期规划, 不包含, 暂不支持, 本期不实现, 后续版本, 非対応
        対応しない
        含まない機能, サポート外, 미포함, 지원하지 않음, Nicht enthalten, Nicht geplant, No incluye
        Entfallene Anforderungen, Gestrichene Funktionen, Spätere Ausbaustufen, Próximas versiones
        Não incluído, Non inclus, Ne comprend pas, Prochaines versions, Не реализовано"""),
)
def test_an_item_that_is_set_aside_stays_out_however_the_heading_is_worded(title):
    assert not is_read(f"{title}\n\n- FR-2: Sessions MUST expire after 30 minutes.")


@pytest.mark.parametrize(
    "title",
    phrases("""Included, Incluído no MVP, Supported, Included and not included, Not deferred, Next
        Cut, Phase 2, No version, Next page, Not found, Removed from the cart, 二期, 包含, 対応"""),
)
def test_a_part_of_such_a_heading_sets_nothing_aside(title):
    assert is_read(f"{title}\n\n- FR-2: Sessions MUST expire after 30 minutes.")


@pytest.mark.parametrize(
    "section",
    [
        "Unsupported file types\n\n- FR-2: A ZIP file MUST be refused with 415.",
        "Not supported\n\n- FR-2: A ZIP file MUST be refused with 415.",
        "Not yet supported\n\n- FR-2: A ZIP file MUST be refused with 415.",
        "Unsupported\n\n- A ZIP file is refused with 415.",
        "Old API (no longer supported)\n\n- FR-2: `/v1` MUST return 410.",
        "Not included\n\n- FR-2: An export MUST NOT hold passwords.",
        "非対応\n\n- FR-2: ZIP はエラーを返す (MUST)。",
        "Wishlist\n\n- A wishlist holds at most 50 items.\n- The newest comes first.",
    ],
)
def test_such_a_section_binds_if_it_says_what_the_product_does(section):
    assert is_read(section)


AMBIGUOUS = phrases("Tasks, Subtasks, Status, Timeline, Version History, 任务, Aufgaben, 変更履歴")


@pytest.mark.parametrize("title", AMBIGUOUS)
@pytest.mark.parametrize(
    "text",
    [
        "- A task title is at most 200 characters.",
        "- `GET /tasks` returns 50 tasks per page.",
        "- Completed tasks are hidden after 30 days.",
        "- FR-2: The last 50 versions MUST be kept.",
        "- 任务标题最多 200 个字符。",
        "- Ein Titel hat höchstens 200 Zeichen.",
        "| Field | Limit |\n|---|---|\n| `title` | 200 characters |",
    ],
)
def test_a_heading_that_may_name_a_feature_keeps_what_describes_the_product(title, text):
    assert is_read(f"{title}\n\n{text}")


@pytest.mark.parametrize("title", AMBIGUOUS)
@pytest.mark.parametrize(
    "text",
    [
        "- [ ] `GET /tasks` returns 50 tasks per page",
        "- [x] Paging\n  - A page holds at most 50 tasks",
        "- Add a `GET /tasks` route that returns 50 tasks",
        "- Ensure titles are at most 200 characters",
        "- Export 50 tasks to `tasks.csv`",
        "- 实现任务接口，最多返回 50 条",
        "- Limit von 200 Zeichen umsetzen",
        "- 2025-01-02: A title is at most 200 characters",
        "- v1.2: A title is at most 200 characters",
        "- Raised the limit to 200 characters",
        "- The limit is now 200 characters",
        "- 3 of 5 tasks are done.",
        "| Version | Change |\n|---|---|\n| 1.1 | A title is at most 200 characters |",
        "| Task | Notes |\n|---|---|\n| Titles | At most 200 characters |",
        "Draft",
    ],
)
def test_such_a_heading_leaves_out_the_records_of_a_project(title, text):
    assert not is_read(f"{title}\n\n{text}")


@pytest.mark.parametrize(
    "section",
    [
        "Changelog\n\n### 1.2.0\n\n- A title MUST be at most 200 characters",
        "Tasks\n\n### Task 1: Titles\n\n- A title is at most 200 characters",
        "Tasks\n\n- [ ] Titles\n- [ ] Paging\n\n### Dependencies\n\n- Paging requires `titles`",
        "Phase 3 Milestones\n\n- Every correction can be replayed",
        "Dev Agent Record\n\n### Status\n\n- A title is at most 200 characters",
        "Implementation Plan\n\n### Tasks\n\n- A title is at most 200 characters",
    ],
)
def test_a_statement_within_a_record_stays_out(section):
    assert not is_read(section)


def test_a_task_among_statements_is_left_out_alone():
    text = "## Requirements\n\n- FR-1: It MUST run.\n\n## Tasks\n\n- [ ] A title is at most 9 words"
    [found] = parse(f"{text}\n\n### 2.1 Limits\n\n- A list holds 50 tasks").unmarked
    assert found.statement == "A list holds 50 tasks"


@pytest.mark.parametrize(
    ("status", "why"),
    [
        ("Merged", None),
        ("Merged in #12", None),
        ("Merged into `main`", None),
        ("Superseded in part by 007", None),
        ("Superseded (partially) by 007", None),
        ("Merged into 007-export", "withdrawn"),
        ("Deprecated since 2.0", "withdrawn"),
    ],
)
def test_a_file_that_is_built_or_partly_superseded_still_binds(status, why):
    assert why_document(f"# Export\n\n**Status**: {status}") == why


@pytest.mark.parametrize(
    ("text", "binds"),
    [
        ("- FR-2: deleted_at MUST be set.", True),
        ("- FR-2: Deleted (soft) rows MUST be hidden.", True),
        ("- FR-2: Cancelled - or refunded - orders MUST NOT ship.", True),
        ("- FR-2: A late order MUST get:\n  - code: 409\n  - status: rejected", True),
        ("### FR-2: Cancel\nIt MUST stop.\n\n**Result:**\n- Status: Cancelled", True),
        ("- FR-2: Removed (2.0) It MUST beep.", False),
        ("- FR-2: Removed (2.0) in favour of FR-1", False),
        ("- FR-2: It MUST beep.\n  - Status: Rejected", False),
        ("- FR-2: It MUST have:\n  - a bell\n\n  Status: Rejected", False),
        ("### FR-2: Beep\nIt MUST beep.\n\n**Tracking:**\n- Status: Cancelled", False),
    ],
)
def test_a_word_of_withdrawal_may_be_part_of_what_is_required(text, binds):
    assert ("FR-2" in statements(f"- FR-1: It MUST run.\n\n{text}")) == binds


def test_a_status_that_must_be_returned_is_part_of_the_statement():
    text = "- FR-2: A late order MUST get:\n  - status: 409\n  - Note: as in v1"
    assert only(text).statement == "A late order MUST get:\n- status: 409"
