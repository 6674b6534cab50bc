import json
import os
import re
import sys
from pathlib import Path

import pytest

from specdrift.accept.offer import offer
from specdrift.config.disk import user_config_path
from specdrift.pipeline.options import Options
from specdrift.pipeline.session import Session

SPEC = "specs/001-auth/spec.md"
OPENSPEC = "openspec/specs/auth/spec.md"
CODE = """\
SESSION_TIMEOUT_MINUTES = 30
RESET_LINK_MINUTES = 30
MAX_LOGIN_ATTEMPTS = 5
parser.add_argument("--keep-alive")
"""
EXPIRY = "- **FR-001**: Sessions MUST expire after a timeout of 30 minutes.\n"
RESET = "- **FR-002**: A password reset link MUST last 30 minutes.\n"


def drifted(repo, spec, old="TIMEOUT_MINUTES = 30", new="TIMEOUT_MINUTES = 60", path=SPEC, **more):
    repo.commit({path: spec.encode(), "src/auth.py": CODE, **more})
    return repo.replace("src/auth.py", old, new).stage()


def accept(repo, *flags):
    return repo.specdrift("accept", "--offline", *flags)


def raw(repo, path=SPEC):
    return (repo.root / path).read_bytes().decode()


def test_every_mention_changes_in_its_own_style_and_an_equal_value_stays(repo):
    other = "specs/002-web/spec.md"
    web = (
        "- **FR-001**: The page MUST warn of the session timeout of {} s.\n"
        "- **FR-002**: The page MUST say that a session expires after {} minutes.\n"
        "- **FR-003**: The page MUST refresh its chart every 30 minutes.\n"
    )
    drifted(repo, EXPIRY + RESET, **{other: web.format("1,800", "thirty")})
    assert accept(repo, "--staged", "--yes").returncode == 0
    assert raw(repo) == EXPIRY.replace("30", "60") + RESET
    assert raw(repo, other) == web.format("3,600", "sixty")
    assert repo.check("--staged", "--offline").blocking == []
    assert repo.git("diff", "--name-only") == ""


def test_all_other_bytes_stay(repo):
    secret = "- **FR-003**: With token ghp_" + "a1B2c3D4e5" * 4 + ", it MUST work.\n"
    spec = ("\ufeff" + EXPIRY.replace("30 ", "30\u00a0") + RESET + secret).replace("\n", "\r\n")
    done = accept(drifted(repo, spec), "--yes")
    assert raw(repo) == spec.replace("30\u00a0", "60\u00a0")
    assert "a1B2c3D4e5" not in done.stdout


@pytest.mark.parametrize(
    ("stated", "minutes", "wanted"),
    [
        ("30 minutes", 1, "1 minute"),
        ("0.5 hours", 90, "1.5 hours"),
        ("`1800s`", 45, "`2700s`"),
        ("Thirty minutes", 45, "Forty-five minutes"),
        ("**30 minutes**", 45, "**45 minutes**"),
    ],
)
def test_a_number_keeps_its_unit_and_style(repo, stated, minutes, wanted):
    drifted(repo, EXPIRY.replace("30 minutes", stated), new=f"TIMEOUT_MINUTES = {minutes}")
    accept(repo, "--yes")
    assert raw(repo) == EXPIRY.replace("30 minutes", wanted)


def test_one_end_of_a_range(repo):
    spec = "- **FR-001**: The system MUST allow 1-5 login attempts.\n"
    accept(drifted(repo, spec, "ATTEMPTS = 5", "ATTEMPTS = 8"), "--yes")
    assert raw(repo) == spec.replace("1-5", "1-8")


def test_a_flag_is_renamed_but_not_a_longer_one_or_its_history(repo):
    spec = (
        "- **FR-001**: The CLI MUST accept `{0}`.\n\n"
        "Run `app {0} --keep-alive-for 3`.\n\nIt was previously `--keep-alive` too.\n"
    )
    done = accept(drifted(repo, spec.format("--keep-alive"), "keep-alive", "stay"), "--yes")
    assert raw(repo) == spec.format("--stay")
    assert f"{SPEC}:5" in done.stdout


@pytest.mark.parametrize(("flags", "code"), [((), 2), (("--dry-run",), 0)])
def test_nothing_is_written_unasked(repo, flags, code):
    done = accept(drifted(repo, EXPIRY), *flags)
    assert (done.returncode, raw(repo)) == (code, EXPIRY)
    assert "60 minutes" in done.stdout
    assert "Nothing was changed" in done.stdout + done.stderr


def test_unstaged_edits_stay_unstaged_and_whole(repo):
    drifted(repo, EXPIRY + RESET).write({SPEC: "# Mine\n\n" + EXPIRY + RESET})
    assert accept(repo, "--staged", "--yes").returncode == 0
    accepted = EXPIRY.replace("30", "60") + RESET
    assert raw(repo) == "# Mine\n\n" + accepted
    assert repo.git("show", f":{SPEC}") == accepted.strip()


def test_an_unstaged_edit_of_the_same_line_stops_it(repo):
    mine = EXPIRY.replace("Sessions", "Logins")
    drifted(repo, EXPIRY).write({SPEC: mine})
    assert accept(repo, "--staged", "--yes").returncode == 2
    assert (raw(repo), repo.git("show", f":{SPEC}")) == (mine, EXPIRY.strip())


def test_a_key_leaves_other_drift(repo):
    spec = EXPIRY + "- **FR-002**: The CLI MUST accept `--keep-alive`.\n"
    drifted(repo, spec).replace("src/auth.py", "keep-alive", "stay")
    done = accept(repo, "FR-002", "--yes")
    assert (done.returncode, raw(repo)) == (0, spec.replace("keep-alive", "stay"))
    assert "FR-001" in done.stdout


def test_committed_drift_of_a_named_setting(repo):
    spec = "- **FR-001**: `MAX_LOGIN_ATTEMPTS` MUST default to 5.\n"
    drifted(repo, spec, "ATTEMPTS = 5", "ATTEMPTS = 8").commit()
    assert accept(repo, "--yes").returncode == 0
    assert raw(repo) == spec.replace("5", "8")


FLAG = "The CLI MUST accept `--keep-alive`."
REQUIREMENT = (
    "### Requirement: {}\n{}\n\n#### Scenario: Use\n- **WHEN** used\n- **THEN** it works\n\n"
)


def test_a_removed_feature_is_retired_only_on_request(repo):
    spec = f"{EXPIRY}- **FR-002**: {FLAG}\n"
    done = accept(drifted(repo, spec, 'parser.add_argument("--keep-alive")\n', ""), "--yes")
    assert (done.returncode, raw(repo)) == (1, spec)
    assert "--retire" in done.stdout


def test_a_proposal_leaves_the_spec_and_renames_its_heading(repo):
    spec = REQUIREMENT.format("Option --keep-alive", FLAG)
    drifted(repo, spec, "keep-alive", "stay", OPENSPEC)
    assert accept(repo, "--staged", "--yes", "--proposal", "stay").returncode == 0
    delta = raw(repo, "openspec/changes/stay/specs/auth/spec.md")
    assert raw(repo, OPENSPEC) == spec
    assert "- TO: `### Requirement: Option --stay`" in delta
    assert spec.replace("keep-alive", "stay").strip() in delta.partition("## MODIFIED")[2]


def test_reports_carry_the_edit_and_the_hint_names_the_command(repo):
    drifted(repo, EXPIRY)
    check = ("check", "--staged", "--offline")
    assert "specdrift accept --staged" in " ".join(repo.specdrift(*check).stdout.split())
    assert "+ " + EXPIRY.replace("30", "60") in repo.specdrift(*check, "--format=markdown").stdout
    (result,) = json.loads(repo.specdrift(*check, "--format=sarif").stdout)["runs"][0]["results"]
    (replacement,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
    region, text = replacement["deletedRegion"], replacement["insertedContent"]["text"]
    fixed = EXPIRY[: region["startColumn"] - 1] + text + EXPIRY[region["endColumn"] - 1 :]
    assert (fixed, raw(repo)) == (EXPIRY.replace("30", "60"), EXPIRY)


def test_a_new_default_leaves_the_scenarios_that_ask_for_the_old_one(repo):
    spec = (
        "### Requirement: Style\nThe `style` setting SHALL default to `{}`.\n\n"
        "#### Scenario: Chosen\n- **WHEN** the style is `flat_list`\n"
        "- **THEN** the style SHALL be `flat_list`\n"
    )
    code = 'DEFAULT_STYLE = "flat_list"\n\ndef flat_list():\n    pass\n'
    repo.commit({OPENSPEC: spec.format("flat_list"), "src/style.py": code})
    accept(repo.replace("src/style.py", '"flat_list"', '"deep_tree"'), "--yes")
    assert raw(repo, OPENSPEC) == spec.format("deep_tree")


def test_an_id_keeps_its_spelling(repo):
    spec = "r[cli.keep-alive]\nThe config MUST have the key `{}`.\n"
    path = "docs/specs/cli.md"
    repo.commit({path: spec.format("keep-alive"), "src/cli.py": 'KEY = "keep-alive"\n'})
    accept(repo.replace("src/cli.py", "keep-alive", "stay-up"), "--yes")
    assert raw(repo, path) == spec.format("stay-up")


LIMIT = "- **FR-001**: The system MUST allow at most 5 login attempts.\n"
DRAFT = LIMIT.replace("at most", "fewer than")


def drafting_reasoner(repo, folder, draft=DRAFT):
    """Stages drift that no new value resolves. The reasoner keeps each prompt in `folder`."""
    code = "def login(attempts):\n    if attempts > 5:\n        raise Locked()\n"
    repo.commit({SPEC: LIMIT, "src/auth.py": code}).replace("src/auth.py", "> 5", ">= 5").stage()
    verdict = json.dumps({"reasoning": "Unclear.", "verdict": "refused"})
    reasoner = folder / "reasoner.py"
    reasoner.write_text(
        "import sys\nprompt = sys.stdin.read()\n"
        f"open({str(folder / 'prompts')!r}, 'a').write(prompt)\n"
        f"print({f'<wording>{draft}</wording>'!r} if '<wording>' in prompt else {verdict!r})\n"
    )
    return f"{sys.executable} {reasoner}"


@pytest.mark.parametrize(("keyword", "wanted"), [("MUST", DRAFT), ("MAY", LIMIT)])
def test_a_reasoner_drafts_wording_but_may_not_weaken_it(repo, tmp_path, keyword, wanted):
    command = drafting_reasoner(repo, tmp_path, DRAFT.replace("MUST", keyword))
    repo.specdrift("accept", "--staged", "--yes", "--reasoner-command", command)
    assert raw(repo) == wanted


def save_user_config(text):
    path = Path(user_config_path())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.mark.parametrize("flag", ["--dry-run", "--yes"])
def test_a_reasoner_that_is_only_configured_is_sent_nothing(repo, tmp_path, flag):
    command = drafting_reasoner(repo, tmp_path)
    save_user_config(f"[reasoner]\ncommand = {json.dumps(command)}\n")
    assert "Still to resolve" in repo.specdrift("accept", "--staged", flag).stdout
    assert (raw(repo), (tmp_path / "prompts").exists()) == (LIMIT, False)


def test_a_reasoner_chosen_for_the_repository_drafts_only_to_be_read(repo, tmp_path, monkeypatch):
    command = drafting_reasoner(repo, tmp_path)
    agent = tmp_path / "gemini"
    agent.write_text(f"#!/bin/sh\nexec {command}\n")
    agent.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    save_user_config(f'[repositories."{repo.root}"]\nreasoner = "gemini"\n')
    assert repo.specdrift("accept", "--staged", "--yes").returncode == 1
    assert raw(repo) == LIMIT
    assert "<wording>" not in (tmp_path / "prompts").read_text()
    repo.specdrift("accept", "--staged", "--dry-run")
    assert "<wording>" in (tmp_path / "prompts").read_text()


@pytest.mark.parametrize(
    "other",
    [
        "A password reset link MUST expire after 30 minutes.",
        "An upload MUST have a timeout of 30 minutes.",
        "The session list MUST refresh every 30 minutes.",
        "A user MUST have at most 30 sessions.",
    ],
)
def test_an_equal_value_stays_though_the_code_does_not_have_it(repo, other):
    spec = f"{EXPIRY}- **FR-002**: {other}\n"
    repo.commit({SPEC: spec, "src/auth.py": "SESSION_TIMEOUT_MINUTES = 30\n"})
    accept(repo.replace("src/auth.py", "30", "60"), "--yes")
    assert raw(repo) == spec.replace("30", "60", 1)


def test_two_equal_values_in_one_sentence(repo):
    spec = (
        "- **FR-001**: A reset link MUST last 30 minutes, and the session timeout is {} minutes.\n"
    )
    accept(drifted(repo, spec.format(30)), "--yes")
    assert raw(repo) == spec.format(60)


def test_the_heading_scenarios_and_overview_of_an_openspec_requirement(repo):
    spec = (
        "# Auth\n\n## Purpose\nIdle sessions expire after {0} minutes.\n\n## Requirements\n\n"
        "### Requirement: {0}-minute session timeout\n"
        "The system SHALL expire an idle session after {0} minutes.\n\n"
        "#### Scenario: Idle\n- **WHEN** a session is idle for {0} minutes\n- **THEN** it expires\n"
    )
    assert accept(drifted(repo, spec.format(30), path=OPENSPEC), "--yes").returncode == 0
    assert raw(repo, OPENSPEC) == spec.format(60)


def test_a_status_takes_its_reason_along(repo):
    spec = "- **FR-001**: A locked account MUST get the HTTP status {}.\n"
    code = "def login(account):\n    if account.locked:\n        return Response(status=403)\n"
    repo.commit({SPEC: spec.format("403 Forbidden"), "src/auth.py": code})
    accept(repo.replace("src/auth.py", "403", "423"), "--yes")
    assert raw(repo) == spec.format("423 Locked")


def test_a_rewritten_line_is_no_rename(repo):
    spec = "- **FR-001**: The panel MUST pause on a `SessionSwitch` event.\n"
    code = "def watch(events):\n    events.SessionSwitch += pause\n"
    repo.commit({SPEC: spec, "src/panel.py": code})
    repo.replace("src/panel.py", "SessionSwitch += pause", "Unlocked += lambda _: resume()")
    assert accept(repo, "--yes").returncode == 1
    assert raw(repo) == spec


def test_a_path_that_is_now_joined_from_pieces(repo):
    spec = "- **FR-001**: Worktrees MUST be created under `.work_trees`.\n"
    repo.commit({SPEC: spec, "src/trees.py": 'worktrees_folder = root.joinpath(".work_trees")\n'})
    repo.replace("src/trees.py", '".work_trees")', '".app").joinpath("trees")')
    assert accept(repo, "--yes").returncode == 0
    assert raw(repo) == spec.replace(".work_trees", ".app/trees")


SCENARIO = "\n#### Scenario: {}\n- **WHEN** {}\n- **THEN** {}\n"


def test_the_samples_next_to_a_limit_move_with_it_and_others_are_listed(repo):
    spec = "### Requirement: Timeout\nAn idle session SHALL expire after {} minutes ({} s).\n"
    spec += SCENARIO.format("Over", "a session is idle for {} minutes", "it expires")
    spec += SCENARIO.format("Under", "a session is idle for {} minutes", "it lives")
    spec += SCENARIO.format("Far", "a session is idle for 45 minutes", "it expires")
    spec += SCENARIO.format("Many", "a user has 31 sessions", "they live")
    done = accept(drifted(repo, spec.format(30, 1800, 31, 29), path=OPENSPEC), "--yes")
    assert raw(repo, OPENSPEC) == spec.format(60, 3600, 61, 59)
    assert "45 minutes may follow from 30 minutes" in done.stdout


def test_ordinals_and_articles_follow_a_count(repo):
    spec = "### Requirement: Lock\nThe system SHALL allow at most {} login attempts.\n"
    spec += SCENARIO.format("Last", "the {} attempt fails", "the sixth field is kept")
    spec += SCENARIO.format("Over", "a user makes {} login attempt", "it is refused")
    drifted(repo, spec.format(5, "fifth", "a 6th"), "ATTEMPTS = 5", "ATTEMPTS = 7", OPENSPEC)
    assert accept(repo, "--yes").returncode == 0
    assert raw(repo, OPENSPEC) == spec.format(7, "seventh", "an 8th")


def test_a_pattern_that_now_allows_a_range(repo):
    spec = "- **FR-001**: An invite code MUST have {} characters.\n"
    code = 'INVITE_CODE = re.compile("^[a-z]{6}$")\n'
    repo.commit({SPEC: spec.format("exactly 6"), "src/invites.py": code})
    assert accept(repo.replace("src/invites.py", "{6}", "{6,9}"), "--yes").returncode == 0
    assert raw(repo) == spec.format("6 to 9")


def test_other_numbers_that_are_laid_to_the_same_setting_stay(repo):
    spec = "\x1b[32m" + EXPIRY.replace("\n", "\x1b[0m\n")
    accept(drifted(repo, spec), "--yes")
    assert raw(repo) == spec.replace("30", "60")


def test_a_restatement_after_a_no_break_space(repo):
    spec = EXPIRY.replace("30 minutes", "{} minutes\u00a0({} s)")
    accept(drifted(repo, spec.format(30, 1800)), "--yes")
    assert raw(repo) == spec.format(60, 3600)


def rewritten(repo, spec, code, old, new, path=SPEC):
    """The spec after a blocked change was accepted."""
    repo.commit({path: spec, "src/app.py": code}).replace("src/app.py", old, new).stage()
    assert repo.check("--staged", "--offline").blocking
    accept(repo, "--staged", "--yes")
    return raw(repo, path)


def test_an_unsure_finding_on_an_unnamed_number_is_accepted_only_by_name(repo, monkeypatch):
    monkeypatch.setattr("specdrift.accept.sameness._SURE", 99)
    code = "def expire_session():\n    sleep(timedelta(minutes=30))\n"
    repo.commit({SPEC: EXPIRY, "src/auth.py": code}).replace("src/auth.py", "30", "60").stage()
    with Session(str(repo.root)) as session:
        unnamed, named = (
            offer(session, Options(staged=True, offline=True, keys=keys))
            for keys in ((), ("FR-001",))
        )
    assert (unnamed.edits, [each.line for each in unnamed.leftovers]) == ([], [1])
    assert [edit.new for edit in named.edits] == ["60 minutes"]


def test_a_scenario_follows_its_requirement_without_naming_the_setting(repo):
    spec = "### Requirement: Nudges\nThe tab SHALL show a nudge window of the last {0} days.\n"
    spec += SCENARIO.format("Loading the tab", "it opens", "it shows the previous {0} days")
    spec += SCENARIO.format("Mail", "a digest is sent", "its link lasts 7 days")
    code = "NUDGE_WINDOW_DAYS = 7\n"
    assert rewritten(repo, spec.format(7), code, "7", "14", OPENSPEC) == spec.format(14)


def test_a_word_such_as_length_tells_which_limit_is_meant(repo):
    spec = (
        "- **FR-001**: The form MUST reject a password shorter than {0} characters.\n"
        "- **FR-002**: Passwords MUST have a minimum length of {0} characters.\n"
        "- **FR-003**: A password reset code MUST have 8 characters.\n"
    )
    code = "MIN_PASSWORD_LENGTH = 8\n"
    assert rewritten(repo, spec.format(8), code, "8", "12") == spec.format(12)


def test_a_recommended_range_does_not_follow_a_default(repo):
    spec = (
        "- **FR-001**: `dead_zone_bps` MUST default to {}.\n"
        "- **FR-002**: The guide MUST recommend a `dead_zone_bps` of 3-5.\n"
    )
    assert rewritten(repo, spec.format(5), "dead_zone_bps = 5\n", "5", "9") == spec.format(9)


def test_a_plain_word_that_left_the_code_is_renamed_where_it_is_a_name(repo):
    spec = "### Requirement: Formats\n`--format` SHALL accept `json` or `{0}`.\n"
    spec += SCENARIO.format("Table", "`app --format={0} out.csv` is run", "it writes csv rows")
    code = 'parser.add_argument("--format", choices=["json", "csv"])\n'
    assert rewritten(repo, spec.format("csv"), code, "csv", "tsv", OPENSPEC) == spec.format("tsv")


def test_a_plain_word_that_was_only_the_default_stays_a_choice(repo):
    spec = "### Requirement: Logs\nThe log level SHALL default to `{}`.\n"
    spec += SCENARIO.format("Chosen", "the log level is `info`", "requests are logged")
    code = 'DEFAULT_LOG_LEVEL = "info"\n'
    found = rewritten(repo, spec.format("info"), code, "info", "warning", OPENSPEC)
    assert found == spec.format("warning")


def test_a_later_member_of_an_unquoted_list(repo):
    spec = "- **FR-001**: A log entry MUST include context fields (symbol, {}, recipient).\n"
    code = 'context = {"symbol": s, "delivery_type": d, "recipient": r}\n'
    found = rewritten(repo, spec.format("delivery_type"), code, "delivery_type", "channel_id")
    assert found == spec.format("channel_id")


def test_a_piece_of_a_path_is_renamed_wherever_the_path_is(repo):
    spec = "- **FR-001**: The API MUST serve `POST /api/stt/{0}`.\n\n"
    spec += "Try `curl http://localhost/x -T /api/stt/{0}`.\n"
    code = 'router = Router(prefix="/api/stt")\n\n@router.post("/transcribe")\ndef post(): ...\n'
    found = rewritten(repo, spec.format("transcribe"), code, "transcribe", "recognize")
    assert found == spec.format("recognize")


def test_what_a_requirement_said_previously_stays(repo):
    spec = "### Requirement: Stream\nThe port SHALL take a `{}`.\n\n"
    spec += "(Previously: it was `Stream(ChatRequest)`.)\n"
    code = "class ChatRequest:\n    pass\n"
    found = rewritten(repo, spec.format("ChatRequest"), code, "Request", "Prompt", OPENSPEC)
    assert found == spec.format("ChatPrompt")


def test_previously_is_no_history_inside_a_requirement(repo):
    spec = "- **FR-001**: Previously opened sessions MUST expire after {} minutes.\n"
    found = rewritten(repo, spec.format(30), CODE, "T_MINUTES = 30", "T_MINUTES = 9")
    assert found == spec.format(9)


@pytest.mark.parametrize(
    ("stated", "old", "new", "wanted"),
    [
        ("a hundred retries", "100", "300", "three hundred retries"),
        ("3 retries", "3", "1", "1 retry"),
        ("12 retry attempts", "12", "15", "15 retry attempts"),
    ],
)
def test_a_count_and_its_noun(repo, stated, old, new, wanted):
    spec = "- **FR-001**: An upload MUST get at most {}.\n"
    code = f"MAX_UPLOAD_RETRIES = {old}\n"
    assert rewritten(repo, spec.format(stated), code, old, new) == spec.format(wanted)


def test_an_enum_member_keeps_its_name_when_its_value_changes(repo):
    spec = "- **FR-001**: The `OrderStatus` enum MUST have the values `RESTING` and `FILLED`.\n"
    code = 'class OrderStatus(Enum):\n    RESTING = "resting"\n    FILLED = "filled"\n'
    repo.commit({SPEC: spec, "src/orders.py": code})
    accept(repo.replace("src/orders.py", '"resting"', '"open"'), "--yes")
    assert raw(repo) == spec


def test_what_a_scenario_types_does_not_follow_an_example_in_the_help(repo):
    spec = "### Requirement: Default\nThe CLI SHALL look a bare query up.\n"
    spec += SCENARIO.format("Bare", "the user runs `dlexa basto now`", "it is looked up")
    repo.commit({OPENSPEC: spec, "src/cli.py": 'EXAMPLES = ["dlexa basto now"]\n'})
    accept(repo.replace("src/cli.py", "basto", "find basto"), "--yes")
    assert raw(repo, OPENSPEC) == spec


def test_drift_that_is_only_staged_is_pointed_out(repo):
    drifted(repo, EXPIRY).write({"src/auth.py": CODE})
    assert "add --staged" in accept(repo, "--yes").stdout


def test_a_check_that_failed_is_not_nothing_to_accept(repo):
    config = f'[targets.auth]\nspec = "{SPEC}"\n'
    repo.commit({SPEC: EXPIRY, "src/auth.py": CODE, "specdrift.toml": config})
    repo.write({SPEC: f"<<<<<<< HEAD\n{EXPIRY}=======\n{EXPIRY}>>>>>>> other\n"})
    done = accept(repo, "--yes")
    assert done.returncode == 2
    assert "merge conflict" in done.stdout + done.stderr


def accepted(repo, spec, code, old, new):
    """The spec after `accept`, and what `accept` did."""
    repo.commit({SPEC: spec, "src/app.py": code})
    done = accept(repo.replace("src/app.py", old, new), "--yes")
    return raw(repo), done


@pytest.mark.parametrize(
    ("stated", "code"),
    [
        ("`MAX_ROWS` MUST be 10 000 rows", "MAX_ROWS = 10000"),
        ("`MAX_QUOTA_MB` MUSS 2.000 MB betragen", "MAX_QUOTA_MB = 2000"),
        ("The sync interval MUST be 1h30m", "SYNC_INTERVAL_MINUTES = 90"),
        ("The idle timeout MUST be half an hour", "IDLE_TIMEOUT_MINUTES = 30"),
        ("The lock timeout MUST be an hour and a half", "LOCK_TIMEOUT_MINUTES = 90"),
        ("The lock timeout MUST be two and a half hours", "LOCK_TIMEOUT_MINUTES = 150"),
        ("The upload timeout MUST be 1 minute 30 seconds", "UPLOAD_TIMEOUT_SECONDS = 90"),
    ],
)
def test_a_number_in_several_parts_is_read_whole(repo, stated, code):
    repo.commit({SPEC: f"- **FR-001**: {stated}.\n", "src/app.py": f"{code}\n"})
    assert "nothing to accept" in accept(repo, "--yes").stdout
    assert repo.replace("src/app.py", code, f"{code}0").stage().check("--staged").blocking


@pytest.mark.parametrize(
    ("stated", "wanted"), [("10 000", "25 000"), ("10.000", "25.000"), ("10,000", "25,000")]
)
def test_thousands_keep_their_mark(repo, stated, wanted):
    spec = "- **FR-001**: `MAX_ROWS` MUST be {} rows.\n"
    text, _ = accepted(repo, spec.format(stated), "MAX_ROWS = 10000\n", "10000", "25000")
    assert text == spec.format(wanted)


@pytest.mark.parametrize("stated", ["1h30m", "3 * 30 minutes"])
def test_a_time_in_several_parts_is_listed_and_not_half_rewritten(repo, stated):
    spec = f"- **FR-001**: The sync interval MUST be {stated}.\n"
    text, done = accepted(repo, spec, "SYNC_INTERVAL_MINUTES = 90\n", "90", "45")
    assert (text, done.returncode) == (spec, 1)


def test_a_flag_of_another_tool_stays(repo):
    spec = (
        "- **FR-001**: The `export` command MUST accept `{}`.\n"
        "- **FR-002**: The user MUST be told to run `git push --force` afterwards.\n"
    )
    code = 'export.add_argument("--force")\n'
    text, done = accepted(repo, spec.format("--force"), code, "--force", "--overwrite")
    assert (text, done.returncode) == (spec.format("--overwrite"), 0)


@pytest.mark.parametrize(
    ("choices", "wanted"),
    [
        ("`fast` (default), `exact` or `safe`", "`fast`, `exact` or `safe` (default)"),
        ("`fast` (default) or `safe`", "`fast` or `safe` (default)"),
        ("`fast` (default) or `exact`", "`fast` (default) or `exact`"),
    ],
)
def test_the_mark_of_a_default_moves_and_the_choices_stay(repo, choices, wanted):
    spec = "- **FR-001**: `--mode` MUST be one of {}.\n"
    code = 'p.add_argument("--mode", choices=["fast", "safe", "exact"], default="fast")\n'
    rewritten(repo, spec.format(choices), code, 'default="fast"', 'default="safe"')
    accept(repo, "--staged", "--yes")  # a second run changes no more
    assert raw(repo) == spec.format(wanted)


def test_an_equal_number_in_a_selection_or_a_fixed_message_stays(repo):
    spec = (
        "- **FR-001**: An account MUST be locked after {} failed login attempts.\n"
        "- **FR-002**: The admin page MUST show the last 5 failed login attempts.\n"
        '- **FR-003**: A locked account MUST be shown "Locked after 5 failed attempts".\n'
    )
    code = 'MAX_FAILED_LOGIN_ATTEMPTS = 5\nLOCKED = "Locked after 5 failed attempts"\n'
    assert accepted(repo, spec.format(5), code, "= 5", "= 10")[0] == spec.format(10)


def test_the_same_exit_code_for_another_fault_stays(repo):
    spec = (
        "- **FR-001**: A bad config MUST exit with code {}.\n"
        "- **FR-002**: A bad flag MUST exit with code 2.\n"
    )
    code = "def load_config(c):\n    if bad_config(c):\n        sys.exit(2)\n"
    assert accepted(repo, spec.format(2), code, "exit(2)", "exit(3)")[0] == spec.format(3)


def test_drift_that_no_edit_touched_is_left_to_resolve(repo):
    spec = EXPIRY + "- **FR-002**: The sync interval MUST be hourly.\n"
    code = "SESSION_TIMEOUT_MINUTES = 30\nSYNC_INTERVAL_SECONDS = 3600\n"
    new = code.replace("30", "60").replace("3600", "7200")
    _, done = accepted(repo, spec, code, code, new)
    assert done.returncode == 1
    assert "FR-002" in done.stdout.partition("Still to resolve by hand")[2]


@pytest.mark.parametrize(
    ("rest", "listed"),
    [(" (1-100)", "100 may follow"), ("; a page of 101 items MUST be refused", "101 may follow")],
)
def test_a_number_that_may_follow_from_the_old_one_is_listed(repo, rest, listed):
    spec = f"- **FR-001**: The page size MUST be at most 100 items{rest}.\n"
    assert listed in accepted(repo, spec, "MAX_PAGE_SIZE = 100\n", "100", "200")[1].stdout


def test_a_link_follows_a_heading_that_is_rewritten(repo):
    spec = (
        "# Shop\n\nSee [the timeout](#idle-session-timeout-{0}-minutes).\n\n"
        "## Idle session timeout: {0} minutes\n\n"
        "- **FR-001**: The idle session timeout MUST be {0} minutes.\n"
    )
    text, _ = accepted(repo, spec.format(30), "IDLE_SESSION_TIMEOUT_MINUTES = 30\n", "30", "45")
    assert text == spec.format(45)


def test_a_proposal_leaves_a_passing_check_where_the_purpose_has_the_value(repo):
    spec = (
        "# auth\n\n## Purpose\nSessions end after an idle timeout of {} minutes.\n\n"
        "## Requirements\n\n### Requirement: Idle timeout\n"
        "An idle session SHALL expire after a timeout of 30 minutes.\n"
    )
    drifted(repo, spec.format(30), path=OPENSPEC)
    assert accept(repo, "--staged", "--yes", "--proposal", "longer").returncode == 0
    assert raw(repo, OPENSPEC) == spec.format(60)


def test_a_value_that_a_scenario_sets_does_not_follow_the_default(repo):
    spec = "### Requirement: Network\nThe client SHALL connect.\n"
    spec += SCENARIO.format("Live", "config omits `sandbox` or sets it to `false`", "it goes live")
    code = 'sandbox = config.get("sandbox", False)\n'
    repo.commit({OPENSPEC: spec, "src/net.py": code}).replace("src/net.py", "False", "True")
    assert accept(repo, "--yes").returncode == 1
    assert raw(repo, OPENSPEC) == spec


@pytest.mark.parametrize(
    ("step", "wanted"),
    [
        ("config omits `sandbox` or sets it to `false`", "config sets `sandbox` to `false`"),
        ("`sandbox` is not set or set to `false`", "`sandbox` is set to `false`"),
        ("`sandbox` is absent or `false`", "`sandbox` is `false`"),
        ("`sandbox` is `false` or omitted", "`sandbox` is `false`"),
        (
            "config has no `sandbox` or `sandbox = false` by default",
            "config has `sandbox = false` by default",
        ),
    ],
)
def test_a_setting_that_is_left_out_moves_to_the_scenario_of_the_new_default(repo, step, wanted):
    spec = "### Requirement: Network\nThe client SHALL connect.\n"
    spec += SCENARIO.format("Trial", "config has `sandbox = true`{}", "it only pretends")
    spec += SCENARIO.format("Loud", "config has `verbose = true`", "it logs")
    spec += SCENARIO.format("Live{}", "{}", "it goes live")
    code = 'sandbox = config.get("sandbox", False)\n'
    found = rewritten(repo, spec.format("", " (default)", step), code, "False", "True", OPENSPEC)
    assert found == spec.format(" (the default)", "", wanted)
    assert repo.check("--staged", "--offline").blocking == []


def test_of_scenarios_that_are_worded_alike_the_one_about_the_changed_file_is_edited(repo):
    spec = "### Requirement: Export\nThe CLI SHALL export the shop.\n"
    outcome = "it writes the report `{}` to the current output directory"
    for name in ("orders", "stock"):
        spec += SCENARIO.format(name, f"`shop export-{name}` is run", outcome)
    code = 'def export():\n    write_report(current_output_directory + "/summary.csv")\n'
    config = f'[targets.shop]\nspec = "{OPENSPEC}"\ncode = ["src/**"]\n'
    files = {"src/orders.py": code, "src/stock.py": code, "specdrift.toml": config}
    repo.commit({OPENSPEC: spec.format("summary.csv", "summary.csv"), **files})
    # A small change would not be blocked while another file has the old name.
    repo.replace("src/orders.py", "def", "".join(f"N{n} = {n}\n" for n in range(20)) + "def")
    repo.replace("src/stock.py", "summary", "shelves").stage()
    assert repo.check("--staged", "--offline").blocking
    accept(repo, "--staged", "--yes")
    assert raw(repo, OPENSPEC) == spec.format("summary.csv", "shelves.csv")


@pytest.mark.parametrize("is_shown", [True, False])
def test_a_rename_in_a_list_that_grows_must_show_on_another_line(repo, is_shown):
    spec = "### Requirement: Pages\nThe site SHALL serve its pages.\n"
    spec += SCENARIO.format("Served", "a site has {0}", "the allowed pages include `{0}`")
    code = 'ALLOWED_PAGES = ["intro.html", "legal.html"]\n'
    start = 'def start():\n    return render("intro.html")\n' * is_shown
    old = 'OLD = unpack("intro.html")\n'
    repo.commit({OPENSPEC: spec.format("intro.html"), "src/a.py": code + start, "src/b.py": old})
    grown = code.replace("intro", 'home.html", "news') + start.replace("intro", "home")
    assert repo.write({"src/a.py": grown}).stage().check("--staged", "--offline").blocking
    accept(repo, "--staged", "--yes")
    assert raw(repo, OPENSPEC) == spec.format("home.html" if is_shown else "intro.html")


def test_a_deleted_field_is_not_renamed_to_one_that_took_its_line(repo):
    spec = "- **FR-001**: Each parcel MUST have a `gross_weight`.\n"
    code = (
        "class Parcel:\n    door_code: int\n{}\n\n"
        "def row(parcel):\n    return [parcel.label, parcel.{}]\n"
    )
    old = code.format("    gross_weight: int\n", "gross_weight")
    text, done = accepted(repo, spec, old, old, code.format("", "door_code"))
    assert (text, done.returncode) == (spec, 1)


def test_the_other_drift_of_an_edited_requirement_is_listed(repo):
    spec = EXPIRY.replace(".\n", ", unless `--keep-alive` is given.\n")
    new = CODE.replace("TIMEOUT_MINUTES = 30", "TIMEOUT_MINUTES = 60").partition("parser")[0]
    text, done = accepted(repo, spec, CODE, CODE, new)
    assert text == spec.replace("30", "60")
    assert "`--keep-alive`" in done.stdout.partition("Left as it is")[2]


def test_where_only_a_use_changes_what_is_said_of_the_thing_itself_stays(repo):
    classes = "class PlainCodec:\n    pass\n\n\nclass ZipCodec:\n    pass\n"
    caller = "def export_report(rows):\n    return PlainCodec.create(rows)\n"
    spec = (
        "- **FR-001**: Exporting a report MUST go through `{}.create`.\n"
        "- **FR-002**: `PlainCodec.create` MUST refuse an empty table.\n"
    )
    repo.commit(
        {SPEC: spec.format("PlainCodec"), "src/codecs.py": classes, "src/export.py": caller}
    )
    repo.replace("src/export.py", "PlainCodec", "ZipCodec").stage()
    accept(repo, "--staged", "--yes")
    assert raw(repo) == spec.format("ZipCodec")


def listed(done):
    """The lines that are left to read."""
    places = re.findall(r"\.md:([\d, ]+):", done.stdout.partition("Left as it is")[2])
    return sorted({int(line) for each in places for line in each.split(",")})


@pytest.mark.parametrize(("port", "wanted"), [("8082", [2, 3, 6]), ("443", [2, 3])])
def test_a_number_that_other_code_still_has_is_listed(repo, port, wanted):
    rest = (
        f"- **FR-002**: The service MUST take liveness probes on port {port}.\n"
        f"- **FR-003**: The container image MUST expose port {port}.\n\n"
        f"```sh\ncurl http://localhost:{port}/health\n```\n"
    )
    spec = "- **FR-001**: The server port MUST be {}.\n" + rest
    probe = f"livenessProbe:\n  httpGet:\n    port: {port}\n"
    repo.commit({"Dockerfile": f"EXPOSE {port}\n", "src/deployment.yaml": probe})
    repo.commit({SPEC: spec.format(port), "src/app.properties": f"server.port={port}\n"})
    done = accept(repo.replace("src/app.properties", port, "8080"), "--yes")
    assert (raw(repo), listed(done)) == (spec.format(8080), wanted)


@pytest.mark.parametrize(
    ("stated", "code", "old", "new", "stale", "unrelated"),
    [
        (
            "Subtitles MUST be saved as `<input>.subtitle.json`",
            'def subtitle_path(out):\n    return out.replace(".mp3", ".subtitle.json")\n',
            "subtitle.json",
            "subs.json",
            "`document.subtitle.json`",
            "a subtitle",
        ),
        (
            'An existing file MUST be refused with "File exists, use --force to replace it"',
            'def refuse():\n    raise Exists("File exists, use --force to replace it")\n',
            "--force",
            "--overwrite",
            "`app new --force`",
            "`git push --force` or `--force-all`",
        ),
        (
            "The report MUST be written to `build/out/report.csv`",
            'REPORT_PATH = "build/out/report.csv"\n',
            "report.csv",
            "totals.csv",
            "`report.csv`",
            "`build/out`",
        ),
        (
            "The API MUST serve `GET /users/{id}/posts`",
            '@app.get("/users/{id}/posts")\ndef user_posts(id): ...\n',
            "/posts",
            "/articles",
            "`/users/42/posts`",
            "`/users/42` and its posts",
        ),
        (
            'A missing job MUST give the error "Job <id> was not found here"',
            'def job(id):\n    raise Missing(f"Job {id} was not found here")\n',
            "was not found",
            "is unknown",
            '"Job <name> was not found here"',
            "a job that was started",
        ),
    ],
)
def test_another_form_of_the_old_text_is_listed(repo, stated, code, old, new, stale, unrelated):
    rest = f"\nFor example, see {stale}.\n\nFor example, see {unrelated}.\n"
    text, done = accepted(repo, f"- **FR-001**: {stated}.\n{rest}", code, old, new)
    assert (text, listed(done)) == (f"- **FR-001**: {stated.replace(old, new)}.\n{rest}", [3])


def test_other_mentions_of_a_name_that_a_list_loses_are_listed(repo):
    spec = "- **FR-001**: The CLI MUST accept `--dry-run`{} and `--no-cache`.\n\n"
    spec += "```sh\napp --keep-alive\n```\n"
    code = "".join(f'p.add_argument("--{n}")\n' for n in ("dry-run", "keep-alive", "no-cache"))
    gone = 'p.add_argument("--keep-alive")\n'
    text, done = accepted(repo, spec.format(", `--keep-alive`"), code, gone, "")
    assert (text, listed(done)) == (spec.format(""), [4])


@pytest.mark.parametrize(
    ("other", "wanted"),
    [('return error(code="missing_token")', "missing_token"), ("missing_token += 1", "no_token")],
)
def test_a_text_that_the_changed_definition_still_has_stays(repo, other, wanted):
    spec = "- **FR-001**: A request with no token MUST get the error code `{}`.\n"
    code = (
        'def check(token, header):\n    if not token:\n        return error(code="{}")\n'
        f"    if not header:\n        {other}\n"
    )
    repo.commit({SPEC: spec.format("missing_token"), "src/app.py": code.format("missing_token")})
    done = accept(repo.write({"src/app.py": code.format("no_token")}), "FR-001", "--yes")
    assert raw(repo) == spec.format(wanted)
    assert ("Still to resolve" in done.stdout) == (wanted == "missing_token")


def test_a_default_changes_though_another_beside_it_is_the_same(repo):
    spec = "- **FR-001**: The `mode` MUST default to `{}`.\n"
    code = 'def read(a):\n    mode = a.get("mode", "fast")\n    level = a.get("level", "fast")\n'
    text, _ = accepted(repo, spec.format("fast"), code, '"mode", "fast"', '"mode", "safe"')
    assert text == spec.format("safe")


@pytest.mark.parametrize("stated", ['401 and `error.code="unauthorized"`', "`401 unauthorized`"])
def test_an_error_code_that_is_still_sent_does_not_follow_its_status(repo, stated):
    spec = f"- **FR-001**: A request with no bearer token MUST get HTTP {stated}.\n"
    code = (
        "def check_bearer_token(token):\n    if token is None:\n        return refuse(\n"
        '            HTTPStatus.UNAUTHORIZED,\n            "unauthorized",\n        )\n'
    )
    text, done = accepted(repo, spec, code, "UNAUTHORIZED", "FORBIDDEN")
    assert ("unauthorized" in text, "nothing to accept" in done.stdout) == (True, False)


@pytest.mark.parametrize("code", ["FREE_SHIPPING_OVER = 50.00", "FREE_SHIPPING_OVER_CENTS = 5000"])
def test_money_is_written_in_the_unit_of_the_spec(repo, code):
    spec = "- **FR-001**: Shipping MUST be free for orders over $50.00.\n"
    repo.commit({SPEC: spec, "src/shop.py": code})
    repo.replace("src/shop.py", "50", "60").stage()
    assert accept(repo, "--staged", "--yes").returncode == 0
    assert raw(repo) == spec.replace("50", "60")


def test_a_number_that_gains_a_unit_is_converted(repo):
    spec = "- **FR-001**: Shipping MUST be free for orders over $50.00.\n"
    repo.commit({SPEC: spec, "src/shop.py": "FREE_SHIPPING_OVER = 50.00"})
    repo.replace("src/shop.py", " = 50.00", "_CENTS = 6000").stage()
    assert accept(repo, "--staged", "--yes").returncode == 0
    assert raw(repo) == spec.replace("50", "60")


@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        ("/{id}/cancel", "/{id}/void", "/api/orders/{id}/void"),
        ("/{id}", "/{id}/void", "/api/orders/{id}/void"),
        ("", "/new", None),
    ],
)
def test_a_route_keeps_its_routers_prefix(repo, old, new, wanted):
    spec = "- **FR-001**: `POST {}` MUST answer.\n"
    stated = spec.format(f"/api/orders{old}")
    code = 'router = APIRouter(prefix="/api/orders")\n\n\n@router.post("{}")\ndef act(id): ...\n'
    repo.commit({SPEC: stated, "src/shop.py": code.format(old)})
    repo.write({"src/shop.py": code.format(new)}).stage()
    assert repo.check("--staged", "--offline").blocking == ["FR-001"]
    accept(repo, "--staged", "--yes")
    assert raw(repo) == (spec.format(wanted) if wanted else stated)


def test_one_handlers_new_path_leaves_the_other_routes(repo):
    spec = "- **FR-001**: `GET /api/orders` MUST list.\n- **FR-002**: `POST /api/{}` MUST create.\n"
    spec += "- **FR-003**: `POST /api/orders/{{id}}` MUST amend.\n"
    code = (
        '@app.get("/api/orders")\ndef index(): ...\n\n\n@app.post("/api/{}")\ndef create(): ...\n'
    )
    code += '\n\n@app.post("/api/orders/{{id}}")\ndef amend(id): ...\n'
    repo.commit({SPEC: spec.format("orders"), "src/app.py": code.format("orders")})
    repo.write({"src/app.py": code.format("checkout")}).stage()
    accept(repo, "--staged", "--yes")
    assert raw(repo) == spec.format("checkout")


def test_the_ends_of_a_range_are_not_made_to_cross(repo):
    spec = "- **FR-001**: The retry delay MUST be between 5 and 10 seconds.\n"
    repo.commit({SPEC: spec, "src/retry.py": "RETRY_DELAY_SECONDS = 10\n"})
    repo.replace("src/retry.py", "10", "2").stage()
    assert accept(repo, "--staged", "--yes").returncode == 1
    assert raw(repo) == spec
