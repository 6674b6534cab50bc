import subprocess
import sys

import pytest

from specdrift.specs.assertion_files import assertion_files
from specdrift.specs.discovery import spec_candidates, target_name
from specdrift.specs.discovery.content import is_spec
from specdrift.specs.discovery.prefilter import may_hold_requirements
from specdrift.specs.parse import parse_spec
from specdrift.specs.proposals import proposal_files, proposed_changes
from tests.specs.samples import SAMPLES, parse


def discovered(path, text):
    return spec_candidates([path]) == [path] and is_spec(parse(text, path))


@pytest.mark.parametrize(
    ("path", "format"),
    [
        (".kiro/specs/auth/requirements.md", "kiro"),
        ("specs/tasks/requirements.md", "kiro"),
        ("specs/004-email-templates/spec.md", "spec-kit"),
        ("packages/api/openspec/specs/archive-command/spec.md", "openspec"),
        ("openspec/specs/auth/spec.md", "prose"),
        ("Docs/Specs/Sign in.MD", "prose"),
        ("docs/specification/sections/basic.mdx", "rfc2119"),
        ("SPEC.md", "rfc2119"),
        ("specs/pricing-plans.md", "ids"),
        ("docs/REQ-PARSER.md", "ids"),
        ("docs/auth.md", "ids"),
        ("doc/design.md", "openfasttrace"),
        ("agent/doc/swdesign/README.md", "openfasttrace"),
        ("devdoc/queue_requirements.md", "ids"),
    ],
)
def test_specs_are_found_where_teams_keep_them(path, format):
    assert discovered(path, SAMPLES[format])


@pytest.mark.parametrize(
    "path",
    [
        "README.md",
        "CHANGELOG.md",
        "docs/CONTRIBUTING.md",
        "AGENTS.md",
        "specs/CLAUDE.md",
        "docs/README.md",
        ".github/instructions/spec.md",
        ".claude/rules/specs.md",
        ".kiro/steering/requirements.md",
        "specs/001-a/plan.md",
        "specs/a/tasks.md",
        "specs/001-a/checklists/requirements.md",
        ".specify/templates/spec-template.md",
        "docs/specs/TEMPLATE.md",
        "specs/_template/spec.md",
        "openspec/changes/add-x/specs/auth/spec.md",
        "specs/archive/a/spec.md",
        "docs/proposals/spec.md",
        "docs/specs/2026-01-02-login-design.md",
        "docs/2026-01-02-specs.md",
        "docs/adr/001-spec.md",
        "node_modules/a/SPEC.md",
        "vendor/a/specs/b.md",
        "tests/fixtures/spec.md",
        "testdata/specs/a.md",
        "examples/auth/specs/auth.md",
        "example-projects/a/doc/spec.md",
        "docs/guides/deep/page.md",
        "src/auth/README.md",
        "GOVERNANCE.md",
        "qa/login-test-results.md",
        "docs/audits/march.md",
        "specs/router.spec.md",
        "specs/auth.txt",
    ],
)
def test_other_documents_are_not_even_parsed(path):
    assert spec_candidates([path]) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/install.md", SAMPLES["rfc2119"]),
        ("specs/README.md", SAMPLES["rfc2119"]),
        ("docs/requirements.md", "# Requirements\n\nPython 3.11 and git."),
        ("docs/audit.md", "- BUG-1: It crashed.\n- BUG-2: It hung."),
        ("docs/specs/empty.md", "# Nothing yet"),
        ("docs/specs/next.md", "---\nstatus: planned\n---\n" + SAMPLES["ids"]),
    ],
)
def test_a_candidate_must_read_like_a_spec(path, text):
    assert spec_candidates([path]) == [path]
    assert not is_spec(parse(text, path))


@pytest.mark.parametrize(
    "item",
    [
        "### REQ-{0}: Beep\n**Status**: {1}\n\nIt MUST beep.\n\n",
        "- **REQ-{0}**: It MUST beep.\n  - Status: {1}\n",
        "## Beep\n`req~beep{0}~1`\nStatus: {1}\n\nIt MUST beep.\n\n",
        "## Beep\n\n**UID**: R-{0}\n**Status**: {1}\n\nIt MUST beep.\n\n",
    ],
)
@pytest.mark.parametrize(
    ("own", "first", "second", "is_found"),
    [
        ("Draft", "rejected", "approved", True),
        ("Draft", "proposed", "approved", True),
        ("Draft", "proposed", "proposed", False),
        ("Proposed", "approved", "approved", False),
        ("Superseded in part by 007", "approved", "approved", True),
    ],
)
def test_one_requirements_status_is_not_the_files(item, own, first, second, is_found):
    text = f"# Bell\n\nStatus: {own}\n\n{item.format(1, first)}{item.format(2, second)}"
    assert discovered("specs/bell.md", text) == is_found


def numbered(template):
    return "\n\n".join(template.replace("@", str(number)) for number in range(1, 6))


FULL_OF = {
    "ids": numbered("- **PAY-@**: A refund MUST take @ days."),
    "shall": numbered("**SRS_QUEUE_01_00@: [** `push` shall return @. **]**"),
    "rows": "| ID | Text |\n|---|---|\n" + numbered("| R@ | It MUST be. |").replace("\n\n", "\n"),
    "dotted": numbered("**http.n@** — MUST answer."),
    "tracey": numbered("r[queue.n@]\nIt holds @ items."),
    "openfasttrace": numbered("### Size\n`req~size-@~1`\n\nIt holds @ items."),
    "openspec": numbered("### Requirement: Size @\nIt holds @ items."),
    "kiro": numbered("### Requirement @\n#### Acceptance Criteria\n1. IT SHALL hold @ items"),
    "declared": "Keywords are as in RFC 2119.\n\n" + numbered("A queue MUST hold @ items."),
}


@pytest.mark.parametrize("kind", FULL_OF)
def test_a_file_full_of_requirements_is_a_spec_wherever_it_lies(kind):
    assert may_hold_requirements(FULL_OF[kind])
    assert discovered("lib/queue/behaviour.md", FULL_OF[kind])
    assert not discovered("lib/queue/README.md", FULL_OF[kind])


@pytest.mark.parametrize(
    "text",
    [
        numbered("You MUST restart it @ times."),
        numbered("- BUG-@: It should not have crashed."),
        numbered("- REQ-@: done"),
        f"Write them so:\n\n```\n{FULL_OF['ids']}\n```",
        "r[one.example]\nThis is how a marker looks.",
    ],
)
def test_elsewhere_a_few_signs_make_no_spec(text):
    assert not discovered("lib/queue/behaviour.md", text)


def test_ids_without_keywords_are_a_spec_once_the_source_cites_them(repo):
    code = "def push(queue):\n    return queue\n"
    repo.commit({"product/queue.md": numbered("- REQ-@: It holds @ items."), "queue.py": code})
    assert repo.check()["errors"]
    repo.write({"queue.py": f"# Implements REQ-1 and REQ-4.\n{code}"})
    assert list(repo.check().statuses) == [f"REQ-{number}" for number in range(1, 6)]


def test_a_spec_found_by_its_text_is_gated_and_its_removal_reported(repo):
    spec = numbered("- PAY-@: The `limit_@` MUST be @0 seconds.")
    repo.commit({"billing/rules.md": spec, "pay.py": "LIMIT_3 = 30  # seconds\n"})
    repo.replace("pay.py", "30", "45")
    assert repo.stage().check("--staged").statuses["PAY-3"] == "fail"
    repo.write({"billing/rules.md": "Gone."})
    assert "removes PAY-1" in " ".join(repo.stage().check("--staged")["warnings"])


def test_a_commit_of_other_documents_parses_no_markdown(repo, monkeypatch):
    repo.commit({"specs/a.md": SAMPLES["ids"], "docs/use.md": "Run it.", "lib/why.md": "Speed."})
    repo.check("--staged")  # a first run loads the parser ahead of need
    repo.write({"docs/use.md": "You MUST run it.", "lib/why.md": "Size."}).stage()
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imports = repo.specdrift("check", "--staged").stderr
    assert "discovery.prefilter" in imports and "pyromark" not in imports


def test_a_feature_has_its_spec_contracts_and_data_model():
    kept = [f"specs/001-a/{name}.md" for name in ("spec", "data-model", "contracts/tasks")]
    assert spec_candidates([*kept, "specs/001-a/ui.md", "specs/001-a/contracts/README.md"]) == kept


def test_a_contract_is_retired_with_its_feature(repo):
    spec, contract = "- FR-001: It MUST queue jobs.\n", "# API\n\nA page MUST hold 20 jobs.\n"
    repo.commit({"specs/001-a/spec.md": spec, "specs/001-a/contracts/api.md": contract})
    assert "contracts/api.md" in repo.specdrift("list").stdout
    repo.write({"specs/001-a/spec.md": f"**Status**: Superseded\n\n{spec}"})
    assert "contracts/api.md" not in repo.specdrift("list").stdout


CRITERIA = "# Jobs\n\n## {}\n\n- A job times out after 45 seconds.\n- A page holds 20 jobs.\n"
STORY = CRITERIA.format("Acceptance Criteria")
SECTIONS = numbered("## Queue @\n\nIt holds @ jobs.")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/PRD.md", "- **FR-01:** A user can sign in.\n- **FR-02:** A user can sign out."),
        ("tasks/prd-jobs.md", CRITERIA.format("Requirements")),
        ("docs/prd.md", CRITERIA.format("Strategy specifications")),
        (".planning/REQUIREMENTS.md", CRITERIA.format("v1 Requirements")),
        ("docs/requirements.md", CRITERIA.format("Functional requirements")),
        ("docs/acceptance-criteria.md", STORY),
        ("docs/stories/1.1.story.md", f"Status: Done\n\n{STORY}"),
        ("_bmad-output/implementation-artifacts/1-2-create-report.md", STORY),
        ("doku/Anforderungen.md", CRITERIA.format("Funktionale Anforderungen")),
        ("docs/产品需求文档.md", CRITERIA.format("功能需求")),
        ("docs/front-end-spec.md", SECTIONS),
        ("docs/cahier-des-charges.md", SECTIONS),
        ("docs/画面仕様書.md", SECTIONS),
        ("docs/PROTOCOL.md", f"{SECTIONS} A frame has a payload."),
        ("openspec/specs/content/templates/spec.md", SAMPLES["openspec"]),
        ("openspec/specs/tests/archive/spec.md", SAMPLES["openspec"]),
    ],
)
def test_product_documents_and_nested_capabilities_are_found(path, text):
    assert discovered(path, text)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/prd-template.md", STORY),
        ("ai/create-prd.md", STORY),
        ("agents/prd.md", STORY),
        ("src/team-skills/prd/steps.md", STORY),
        ("_bmad/bmm/prd.md", STORY),
        ("docs/archive/PRD.md", STORY),
        ("vendor/a/openspec/specs/b/spec.md", SAMPLES["openspec"]),
        (".planning/milestones/v1-REQUIREMENTS.md", STORY),
        ("docs/stories/1.2.story.md", f"## Status\nDraft\n\n{STORY}"),
        ("docs/requisitos.md", "# Requisitos\n\n- Python 3.11\n- git\n- 4 GB de RAM"),
        ("docs/requisitos.md", f"{SECTIONS}\n\n## Instalando o Python\n\nBaixe o pacote."),
        ("docs/spec-driven-launch.md", SECTIONS),
        ("docs/gap-analysis-of-requirements.md", SECTIONS),
        ("docs/success-stories.md", SECTIONS),
        ("docs/handoff-protocol.md", SECTIONS),
        ("docs/stories/our-first-year.md", "# Our first year\n\nWe grew to 20 people."),
    ],
)
def test_their_lookalikes_are_not(path, text):
    assert not discovered(path, text)


def test_init_offers_other_documents_as_targets_to_uncomment(repo):
    note = "# Queue\n\n## Decision\n\nA page MUST hold 20 jobs.\n"
    offered = ["docs/adr/001-queue.md", "docs/api.md", "DESIGN.md"]
    offered.append(".planning/milestones/v1.0-REQUIREMENTS.md")
    others = ["docs/adr/template.md", ".planning/codebase/ARCHITECTURE.md"]
    repo.commit(dict.fromkeys(offered + others, note))
    assert "docs/adr/001-queue.md" in repo.specdrift("init", "--dry-run").stderr
    config = repo.commit({"specs/a.md": SAMPLES["ids"]}).specdrift("init", "--dry-run").stdout
    offers = [line for line in config.splitlines() if line.startswith("# spec = ")]
    assert len(offers) == 4 and all(path in "".join(offers) for path in offered)
    assert not any(path in config for path in others)


def test_only_the_latest_dated_edition_is_in_force():
    paths = ["spec/2024-11-05/a.md", "spec/2025-06-18/a.md", "spec/b.md"]
    assert spec_candidates(paths) == paths[1:]


def test_assertion_files_are_anywhere_but_in_vendored_code():
    paths = ["src/router.spec.md", "skills/tldr.spec.md", "node_modules/a/b.spec.md", "a/spec.md"]
    assert assertion_files(paths) == paths[:2]


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("docs/specs/Sign in.md", "sign-in"),
        ("openspec/specs/auth/spec.md", "auth"),
        (".kiro/specs/auth/requirements.md", "auth"),
        ("agent/doc/swdesign/README.md", "agent"),
        ("src/router.spec.md", "router"),
        ("SPEC.md", "spec"),
    ],
)
def test_target_names(path, name):
    assert target_name(path) == name


DELTA = "api/openspec/changes/shorter-sessions/specs/auth/spec.md"


def test_only_open_deltas_are_proposals():
    others = ["openspec/changes/archive/a/specs/auth/spec.md", "openspec/changes/a/proposal.md"]
    assert proposal_files([DELTA, *others, "openspec/specs/auth/spec.md"]) == [DELTA]


def test_a_proposal_names_what_it_adds_modifies_and_removes():
    text = (
        "## ADDED Requirements\n### Requirement: New\nIt SHALL be.\n"
        "## Modified Requirements\n### Requirement: Idle expiry\n"
        "```\n### Requirement: Example\n```\n"
        "## REMOVED Requirements\n### Requirement: Farewell\n**Reason**: unused\n"
        "## RENAMED Requirements\n"
        "- FROM: `### Requirement: Login`\n- TO: `### Requirement: Sign-in`\n"
    )
    changes = proposed_changes(parse_spec(DELTA, text))
    assert {change.spec_path for change in changes} == {"api/openspec/specs/auth/spec.md"}
    kept = {change.requirement_id: bool(change.wording) for change in changes}
    assert kept == {"New": True, "Idle expiry": True, "Farewell": False}


def test_what_a_warm_run_needs_loads_no_parser():
    script = (
        "import sys; from specdrift.specs import proposals, questions, selection;"
        "import specdrift.specs.discovery.prefilter;"
        "print({'pyromark', 'dataclasses'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
