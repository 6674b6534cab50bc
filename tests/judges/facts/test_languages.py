"""The same small program in each language, broken and refactored in the same ways."""

from typing import NamedTuple

import pytest

SPEC = """
    - **REQ-1**: An idle session MUST expire after 30 minutes.
    - **REQ-2**: A title of more than 80 characters MUST be rejected with "title is too long".
    - **REQ-3**: The data folder MUST be read from `NOTES_HOME`.
    - **REQ-4**: A locked account MUST be refused.
    - **REQ-5**: `purge_expired` MUST delete old notes.
"""


class Program(NamedTuple):
    path: str
    text: str
    respelled: tuple[str, str]  # the timeout, and another way to write it
    guard: str
    inverted: tuple[str, ...] = ("> 80", ">= 81")
    loosened: tuple[str, str] = ("> 80", ">= 80")
    purge: str = "purge_expired"


PROGRAMS = [
    Program(
        "notes.py",
        """\
        IDLE_TIMEOUT = timedelta(minutes=30)
        PAGE_WIDTH = 80
        home = os.environ["NOTES_HOME"]

        def save(account, title):
            if account.locked: raise Refused("account is locked")
            if len(title) > 80:
                raise ValueError(f"{title}: title is too long")

        def purge_expired():
            run()
        """,
        ("timedelta(minutes=30)", "timedelta(seconds=30 * 60)"),
        'if account.locked: raise Refused("account is locked")',
    ),
    *(
        Program(
            path,
            """\
            const IDLE_TIMEOUT = 30 * 60_000;
            const PAGE_WIDTH = 80;
            const home = process.env.NOTES_HOME;

            export function save(account, title) {
              if (account.locked) throw new Refused("account is locked");
              if (title.length > 80) {
                throw new Error(`${title}: title is too long`);
              }
            }

            export function purgeExpired() { run(); }
            """,
            ("30 * 60_000", "1.8e6"),
            'if (account.locked) throw new Refused("account is locked");',
            purge="purgeExpired",
        )
        for path in ("notes.js", "notes.ts", "notes.tsx")
    ),
    Program(
        "notes.go",
        """\
        package notes

        const IdleTimeout time.Duration = 30 * time.Minute
        const PAGE_WIDTH = 80

        var home = os.Getenv("NOTES_HOME")

        func Save(account Account, title string) error {
        \tif account.Locked { return errors.New("account is locked") }
        \tif len(title) > 80 {
        \t\treturn fmt.Errorf("%s: title is too long", title)
        \t}
        \treturn nil
        }

        func PurgeExpired() { run() }
        """,
        ("30 * time.Minute", "time.Hour / 2"),
        'if account.Locked { return errors.New("account is locked") }',
        purge="PurgeExpired",
    ),
    Program(
        "notes.rs",
        """\
        const IDLE_TIMEOUT: Duration = Duration::from_secs(30 * 60);
        const PAGE_WIDTH: usize = 80;

        pub fn save(account: &Account, title: &str) -> Result<()> {
            let home = env::var("NOTES_HOME")?;
            if account.locked { bail!("account is locked"); }
            if title.len() > 80 {
                bail!("{title}: title is too long");
            }
            Ok(())
        }

        pub fn purge_expired() { run(); }
        """,
        ("from_secs(30 * 60)", "from_millis(1_800_000u64)"),
        'if account.locked { bail!("account is locked"); }',
    ),
    Program(
        "Notes.java",
        """\
        public class Notes {
            static final Duration IDLE_TIMEOUT = Duration.ofMinutes(30);
            static final int PAGE_WIDTH = 80;
            String home = System.getenv("NOTES_HOME");

            public void save(Account account, String title) {
                if (account.isLocked()) throw new Refused("account is locked");
                if (title.length() > 80) {
                    throw new IllegalArgumentException("title is too long");
                }
            }

            public void purgeExpired() { run(); }
        }
        """,
        ("Duration.ofMinutes(30)", "Duration.ofMillis(TimeUnit.SECONDS.toMillis(1800L))"),
        'if (account.isLocked()) throw new Refused("account is locked");',
        purge="purgeExpired",
    ),
    Program(
        "Notes.kt",
        """\
        val IDLE_TIMEOUT: Duration = 30.minutes
        const val PAGE_WIDTH = 80
        val home = System.getenv("NOTES_HOME")

        fun save(account: Account, title: String) {
            require(!account.locked) { "account is locked" }
            if (title.length > 80) {
                throw IllegalArgumentException("$title: title is too long")
            }
        }

        fun purgeExpired() { run() }
        """,
        ("30.minutes", "1800.seconds"),
        'require(!account.locked) { "account is locked" }',
        purge="purgeExpired",
    ),
    Program(
        "Notes.cs",
        """\
        public class Notes
        {
            public TimeSpan IdleTimeout { get; set; } = TimeSpan.FromMinutes(30);
            const int PAGE_WIDTH = 80;
            string home = Environment.GetEnvironmentVariable("NOTES_HOME");

            public void Save(Account account, string title)
            {
                if (account.Locked) throw new Refused("account is locked");
                if (title.Length > 80)
                {
                    throw new ArgumentException($"{title}: title is too long");
                }
            }

            public void PurgeExpired() { Run(); }
        }
        """,
        ("FromMinutes(30)", "FromHours(0.5)"),
        'if (account.Locked) throw new Refused("account is locked");',
        purge="PurgeExpired",
    ),
    Program(
        "notes.c",
        """\
        #define IDLE_TIMEOUT (30 * 60) // seconds
        static const int PAGE_WIDTH = 80;

        int save(struct account *account, const char *title) {
            const char *home = getenv("NOTES_HOME");
            if (account->locked) return fail("account is locked");
            if (strlen(title) > 80) {
                return fail("title is too long\\n");
            }
            return 0;
        }

        void purge_expired(void) { run(); }
        """,
        ("(30 * 60)", "1800UL"),
        'if (account->locked) return fail("account is locked");',
    ),
    Program(
        "notes.cpp",
        """\
        constexpr auto kIdleTimeout = std::chrono::minutes(30);
        constexpr int PAGE_WIDTH = 80;

        void save(const Account& account, const std::string& title) {
            auto home = std::getenv("NOTES_HOME");
            if (account.locked) throw Refused("account is locked");
            if (title.size() > 80) {
                throw std::invalid_argument("title is too long");
            }
        }

        void purge_expired() { run(); }
        """,
        ("std::chrono::minutes(30)", "1'800s"),
        'if (account.locked) throw Refused("account is locked");',
    ),
    Program(
        "notes.rb",
        """\
        class Notes
          IDLE_TIMEOUT = 30.minutes
          PAGE_WIDTH = 80
          HOME = ENV.fetch("NOTES_HOME")

          def save(account, title)
            raise Refused, "account is locked" if account.locked?
            if title.length > 80
              raise ArgumentError, "#{title}: title is too long"
            end
          end

          def purge_expired
            run
          end
        end
        """,
        ("30.minutes", "60 * 30"),
        'raise Refused, "account is locked" if account.locked?',
    ),
    Program(
        "Notes.php",
        """\
        <?php
        define('IDLE_TIMEOUT', 30 * 60);
        const PAGE_WIDTH = 80;
        $home = getenv('NOTES_HOME');

        function save($account, $title) {
            if ($account->locked) throw new Refused('account is locked');
            if (strlen($title) > 80) {
                throw new LengthException("$title: title is too long");
            }
        }

        function purge_expired() { run(); }
        """,
        ("30 * 60", "1_800"),
        "if ($account->locked) throw new Refused('account is locked');",
    ),
    Program(
        "Notes.swift",
        """\
        let idleTimeout: Duration = .seconds(30 * 60)
        let PAGE_WIDTH = 80
        let home = ProcessInfo.processInfo.environment["NOTES_HOME"]

        func save(account: Account, title: String) throws {
            guard !account.isLocked else { throw Refused("account is locked") }
            if title.count > 80 {
                throw Invalid("\\(title): title is too long")
            }
        }

        func purgeExpired() { run() }
        """,
        (".seconds(30 * 60)", ".milliseconds(1_800_000)"),
        'guard !account.isLocked else { throw Refused("account is locked") }',
        purge="purgeExpired",
    ),
    Program(
        "notes.ex",
        """\
        defmodule Notes do
          @idle_timeout :timer.minutes(30)
          @page_width 80
          def home, do: System.get_env("NOTES_HOME")

          def save(account, title) do
            if account.locked, do: raise("account is locked")
            if String.length(title) > 80 do
              raise "#{title}: title is too long"
            end
          end

          def purge_expired do
            run()
          end
        end
        """,
        (":timer.minutes(30)", "1_800_000"),
        'if account.locked, do: raise("account is locked")',
    ),
    Program(
        "notes.sh",
        """\
        IDLE_TIMEOUT=$((30 * 60))
        PAGE_WIDTH=80
        home="${NOTES_HOME}"

        save() {
          if is_locked "$account"; then die "account is locked"; fi
          if [ "${#title}" -gt 80 ]; then
            die "$title: title is too long"
          fi
        }

        purge_expired() { run; }
        """,
        ("$((30 * 60))", "1800"),
        'if is_locked "$account"; then die "account is locked"; fi',
        inverted=("-gt 80", "-ge 81"),
        loosened=("-gt 80", "-ge 80"),
    ),
]


@pytest.fixture(params=PROGRAMS, ids=lambda program: program.path)
def program(request):
    return request.param


@pytest.fixture
def edit(bench, program):
    return lambda *swaps: bench.edit(SPEC, program.path, program.text, *swaps)


def test_a_changed_duration_is_drift(edit):
    assert edit("30", "60").blames(1)
    assert edit("30", "60").blocking == ["the spec says 30 minutes, the code now says 60"]


def test_a_changed_limit_is_drift(edit, program):
    found = edit(program.loosened[0], program.loosened[0].replace("80", "120"))
    assert found.blames(2)
    assert found.blocking == ["the spec says 80 characters, the code now says 120"]


def test_a_changed_comparison_is_drift(edit, program):
    assert edit(*program.loosened).blames(2)


def test_a_reworded_message_is_drift(edit):
    assert edit("title is too long", "shorten the heading").blames(2)


def test_a_renamed_variable_is_drift(edit):
    assert edit("NOTES_HOME", "NOTES_DIR").blames(3)


def test_a_deleted_check_is_drift(edit, program):
    assert edit(program.guard, "").blames(4)


def test_a_renamed_public_function_is_drift(edit, program):
    assert edit(program.purge, program.purge[:5] + "All").blames(5)


def test_a_respelled_duration_is_not(edit, program):
    assert edit(*program.respelled).is_quiet()


def test_an_equivalent_comparison_is_not(edit, program):
    assert edit(*program.inverted).is_quiet()


def test_an_unrelated_equal_number_is_not(edit, program):
    line = next(line for line in program.text.split("\n") if "page_width" in line.lower()).strip()
    assert edit(line, line.replace("80", "100")).is_quiet()


def test_a_move_to_another_file_is_not(bench, program):
    moved = {program.path: None, f"lib/{program.path}": program.text}
    assert bench.change(SPEC, {program.path: program.text}, moved, paths=[program.path]).is_quiet()


def test_a_full_run_finds_the_other_duration(bench, program):
    assert bench.full(SPEC, {program.path: program.text}) == []
    assert bench.full(SPEC, {program.path: program.text.replace("30", "45")}).blamed == [1]


CONFIGS = [
    ("app.toml", '[session]\nidle_timeout = "30m"\nwidth = 30\n', '"1800s"'),
    ("app.yaml", "session:\n  idle-timeout: 30m\n  width: 30\n", "1800s"),
    ("app.yml", "session:\n  idle_timeout_minutes: ${IDLE:30}\n  width: 30\n", "30}"),
    ("app.json", '{\n  "idleTimeoutMinutes": 30,\n  "width": 30\n}\n', "30.0,"),
    ("app.ini", "[session]\nidle_timeout_minutes = 30\nwidth = 30\n", "30.0"),
    ("app.properties", "session.idle.timeout=30m\nwidth=30\n", "1800s"),
    ("app.xml", "<app>\n  <idle-timeout>30</idle-timeout>\n  <width>30</width>\n</app>\n", "30"),
    ("Dockerfile", "ENV IDLE_TIMEOUT=30m\nENV WIDTH=30\n", "1800s"),
    ("Notes.scala", "val idleTimeoutMinutes = 30\nval width = 30\n", "30"),
]


@pytest.mark.parametrize(("path", "text", "respelled"), CONFIGS, ids=[c[0] for c in CONFIGS])
def test_files_with_no_syntax_table_are_read_by_line(bench, path, text, respelled):
    def edited(new):
        return bench.change(SPEC, {path: text}, {path: new})

    assert edited(text.replace("30", "60", 1)).blames(1)
    assert edited(text.replace("30", "60", 1)).blocking == [
        "the spec says 30 minutes, the code now says 60"
    ]
    assert edited("40".join(text.rsplit("30", 1))).is_quiet()
    written = next(old for old in ('"30m"', "30m", "30,", "30}", "30") if old in text)
    assert edited(text.replace(written, respelled, 1) + "\n").is_quiet()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("app.yaml", "log:\n  max-files: 3\n  format: json\n"),
        ("app.toml", '[log]\nmax-files = 3\nformat = "json"\n'),
        ("app.json", '{"log": {"max-files": 3, "format": "json"}}\n'),
    ],
)
def test_keys_and_words_in_config_files(bench, path, text):
    spec = "The `max-files` key MUST cap the logs, whose format defaults to `json`."
    assert bench.edit(spec, path, text, "max-files", "keep").blames(1)
    assert bench.edit(spec, path, text, "json", "logfmt").blames(1)
    assert bench.edit(spec, path, text, "3", "4").is_quiet()
