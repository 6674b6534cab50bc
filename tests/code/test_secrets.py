import pickle
import random
import string
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from specdrift.code.change import Change
from specdrift.code.codebase import Codebase, FileCache
from specdrift.code.languages import language_of
from specdrift.code.secrets import MASK, find_secrets, mask_secrets, masked
from specdrift.evidence.gather import counterpart, file_slices, gather
from specdrift.store import Store
from tests.support.requests import SESSIONS, SPEC, filler, request_for

RANDOM = "q7Zk2Lm9Xv4Tb8Nw1Rc6Hy3Jd5Fs0GpA"
PEM_START, PEM_END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
# A suffix, and then text in which @@ is the secret and ⏎ is a line break.
FORMS = Path(__file__).with_name("secret_forms.txt").read_text("utf-8").splitlines()


def sent(form, secret):
    suffix, _, text = form.replace("⏎", "\n").replace("@@", secret, 1).partition(" ")
    result = masked(text, find_secrets(text, language_of(f"a.{suffix}").bare_values))
    assert result.count("\n") == text.count("\n")
    return result


@pytest.mark.parametrize("form", FORMS)
def test_each_ordinary_way_to_write_a_secret_is_masked(form):
    """None of these looks random, so only its place gives it away."""
    for secret in ("letmein", "hunter2", "Tr0ub4dor!x", "open-sesame-now"):
        assert secret not in sent(form, secret)
        assert secret not in sent(form.replace("⏎", "\r⏎") + "\r⏎", secret)


def generated(seed, alphabet, length):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def shows_part_of(secret, text):
    return any(secret[start : start + 5] in text for start in range(len(secret) - 4))


PUNCTUATED = (
    'py password = "@@"',
    "py password = env('PW', default='@@')",
    'go var secret = []byte("@@")',
    'json {"name": "DB_PASSWORD", "value": "@@"}',
    "yml password: x@@",
    "yml password: |⏎  @@",
    "properties db.password=x@@",
    "sql CREATE USER a IDENTIFIED BY '@@';",
    "sh sshpass -p '@@' ssh host",
    'java getConnection(url, "root", "@@");',
)
PRINTABLE = string.ascii_letters + string.digits + "!#$%&()*+,-./:;<=>?@[]^_{|}~"


@settings(max_examples=500, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(), length=st.integers(10, 40), form=st.sampled_from(PUNCTUATED))
def test_no_part_of_a_generated_password_is_sent(seed, length, form):
    secret = generated(seed, PRINTABLE, length)
    assert not shows_part_of(secret, sent(form, secret))


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(), prefix=st.sampled_from(["", "django-insecure-"]))
def test_no_part_of_a_django_key_is_sent(seed, prefix):
    key = generated(seed, string.ascii_lowercase + string.digits + "!@#$%^&*(-_=+)", 50)
    for form in ("py SECRET_KEY = '@@'", "example SECRET_KEY=@@", "yml SECRET_KEY: @@"):
        assert not shows_part_of(key, sent(form, prefix + key))


@pytest.mark.parametrize(
    "alphabet", [string.hexdigits[:16], *(PRINTABLE[:62] + more for more in ("", "+/", "-_"))]
)
def test_nearly_every_long_random_literal_is_masked_under_any_name(alphabet):
    keys = [generated(seed, alphabet, 40) for seed in range(500)]
    assert sum(shows_part_of(key, sent('py use("@@")', key)) for key in keys) <= 5


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(FORMS), max_size=3), st.integers(0, 40), st.booleans())
def test_broken_text_keeps_its_lines(forms, cut, bare_values):
    text = "".join(form.partition(" ")[2][:cut] for form in forms).replace("⏎", "\n")
    assert masked(text, find_secrets(text, bare_values)).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ("use('ghp_{}')", RANDOM),
        ("key_id = AKIA{}", RANDOM.upper()[:16]),
        ("client(sk-proj-{})", RANDOM),
        ("jwt('eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM.{}')", RANDOM),
        ('headers = {{"Authorization": "Bearer {}"}}', RANDOM),
        ('connect("postgres://app:{}@db/app")', "hunter2"),
        ('connect("postgres://app:{}@db/app")', "p@ssword"),
        ('password = "{}"', "letmein"),
        ('DB_PASSWORD: str = "{}"', "super-secret-password"),
        ('const apiKey: string = "{}";', "abcd1234"),
        ('const API_KEY: &str = "{}";', "abcd1234"),
        ('clientSecret := "{}"', "abcd1234"),
        ('{{"password": "{}"}}', "letmein"),
        ("'secret' => '{}',", "letmein"),
        ('#define WIFI_PASSWORD "{}"', "hunter2"),
        ('os.getenv("DB_PASSWORD", "{}")', "hunter2"),
        ('process.env.JWT_SECRET || "{}"', "letmein"),
        ('if password == "{}":', "hunter2"),
        ('token = "{}"', RANDOM),
        ('SECRET_KEY = (\n    "{}"\n)'.replace("(\n", "\n"), RANDOM),
        ('passphrase = "{}"', "correct horse battery staple"),
        ("export DB_PASSWORD={}", "letmein"),
        ('"Server=db;Password={};Pooling=true"', "letmein"),
        ('get("https://api/x?token={}&page=1")', RANDOM),
        ("<password>{}</password>", "letmein"),
        ('<add key="DbPassword" value="{}"/>', "letmein"),
    ],
)
def test_a_secret_is_masked(line, secret):
    text, count = mask_secrets(line.format(secret))
    assert (secret in text, MASK in text, count) == (False, True, 1)
    assert mask_secrets(text) == (text, 0)


@pytest.mark.parametrize(
    "text", ["password: letmein", "- name: DB_PASSWORD\n  value: letmein", "x=${DB_PASS:-letmein}"]
)
def test_an_unquoted_word_is_a_secret_in_a_config_file(text):
    [(start, end)] = find_secrets(text, bare_values=True).ranges
    assert text[start:end] == "letmein"


@pytest.mark.parametrize(
    "line",
    [
        'TOKEN_ENV = "GITHUB_TOKEN"',
        'api_key = "OPENAI_API_KEY"',
        'API_KEY = "X-Api-Key"',
        'ACCESS_TOKEN = "access_token"',
        '{"password": "Password"}',
        "'password' => 'required|string|min:8',",
        'invalid_password = "The password is too short"',
        'raise Error("token: expired")',
        "connect(password=password, token=token)",
        "password = request.form.password",
        "secret = base64_decode(value)",
        "password: string;",
        'password = f"{prefix}-{suffix}"',
        'password: "${DB_PASSWORD}"',
        'url = f"https://{user}:{password}@{host}"',
        'token = "IDENTIFIER"',
        'key = "user_id"',
        'fields = ["password", "username"]',
        '"@octokit/auth-token": "^4.0.0"',
        'private_key = "/etc/ssl/app.pem"',
        "MIN_PASSWORD_LENGTH = 12345",
        'TOKEN_HEADER = "X-Auth-Token"',
        'PASSWORD_HASHER = "argon2id"',
        'password = request.form["pw"]',
        'password = getpass("Your password: ")',
        'password = os.environ.get("DB_PASSWORD")',
        'print("password: " + hidden + " was refused")',
        'token = jwt.encode(claims, secret, algorithm="HS256")',
        'secret = raw.decode("utf-8")',
        'password: {type: "string", minLength: 12}',
        'login(request, user, backend="sso")',
        'def connect(password, host = "localhost"): ...',
        'ROOT_KEY = "__root__"',
        "- `password`: what follows `user` in the URL",
        "A user MUST be identified by email.",
        "The `--password` flag MUST be refused.",
        'NAMESPACE = "6ba7b810-9dad-11d1-80b4-00c04fd430c8"',
        'ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"',
        "convertUtf8ToBase64UrlWithSha256(getUserByIdAndOrgId)",
        "mkdir -p build && docker run -p 8080:80 mysql",
        "task-runner-configuration-for-everyone",
        f'if text.startswith("{PEM_START}"): return parse_private_key_block(text)',
    ],
)
def test_ordinary_code_is_left_alone(line):
    assert mask_secrets(line) == (line, 0)


def test_a_private_key_is_one_secret_and_keeps_its_lines_and_quotes():
    code = f'k = ("{PEM_START}\\n"\n     "{RANDOM * 2}\\n"\n     "Ab3=\\n"\n     "{PEM_END}")\n'
    expected = f'k = ("{PEM_START}\\n"\n     "{MASK}\\n"\n     "{MASK}\\n"\n     "{PEM_END}")\n'
    assert mask_secrets(code) == (expected, 1)


@pytest.mark.parametrize("piece", ["password=", "eyJ", "://a:", "key ", "sk-", PEM_START, "pwd:'"])
def test_a_long_line_of_near_misses_is_scanned_to_its_end(piece):
    text, _ = mask_secrets(piece * (100_000 // len(piece)) + f"@\nghp_{RANDOM}")
    assert text.endswith(f"\n{MASK}")


SECRET_FORMS = (
    'password = "{}"',
    'send("ghp_{}")',
    'url = "https://deploy:{}@example.invalid"',
    '# api_key = "{}"',
    f'key = """{PEM_START}\n{{}}\n{PEM_END}"""',
)


@settings(
    max_examples=40,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    secret=st.text(string.ascii_letters + string.digits, min_size=12, max_size=30).map(
        "a1B2c3D4e5{}".format
    ),
    form=st.sampled_from(SECRET_FORMS),
    path=st.sampled_from(["src/sessions.py", "src/sessions.ts", "sessions.yml", "prod.env"]),
    line=st.integers(0, 6),
    budget=st.sampled_from([400, 24_000]),
    comments=st.booleans(),
    mapped=st.booleans(),
)
def test_a_planted_secret_reaches_no_state_and_no_store(
    repo, secret, form, path, line, budget, comments, mapped
):
    lines = SESSIONS.split("\n")
    planted = "\n".join([*lines[:line], form.format(secret), *lines[line:], filler(1, 4)])
    empty, store = repo.view().after, Store()
    before = Codebase(empty.with_contents({path: planted.encode()}), FileCache(store))
    after = Codebase(
        empty.with_contents({path: planted.replace("idle", "age").encode()}), FileCache(store)
    )
    edit = Change(before, after, [path])
    spec = f"{SPEC}  Set `{form.format(secret)}`.\n"
    brief = request_for(after, spec, [path] if mapped else None, budget, comments=comments)

    results = list(file_slices(after, path, budget))
    for found in [*gather(after, brief, edit).values(), *gather(after, brief, None).values()]:
        states = [evidence for evidence in (found.main, *found.others) if evidence]
        results += [*states, *(counterpart(e, after, brief, edit) for e in states)]
        results += [*found.changed, *found.best]

    assert secret not in repr(results)
    assert secret.encode() not in pickle.dumps(store)
    assert bool(results) == (path != "prod.env")
    assert b"last_seen" not in pickle.dumps(store)


@pytest.mark.parametrize("format", ["terminal", "json", "markdown", "html", "sarif", "junit"])
def test_a_report_of_removed_code_shows_no_secret_and_caches_none(repo, format):
    spec = "# Auth\n\n- REQ-01: `MAX_TRIES` MUST be 5, as in `sshpass -p hunter1 ssh db`.\n"
    code = 'MAX_TRIES = {}; login("me", "hunter{}")\n'
    config = '[targets.auth]\nspec = "auth.md"\ncode = ["src/**"]\n'
    repo.commit({"specdrift.toml": config, "auth.md": spec, "src/auth.py": code.format(5, 2)})
    repo.stage({"src/auth.py": code.format(50, 3)})
    done = repo.specdrift("check", "--staged", "--offline", "--format", format)
    cached = [path.read_bytes() for path in repo.root.glob(".git/specdrift/**/*.*")]
    assert (done.returncode, bool(cached)) == (1, True)
    assert MASK in done.stdout.replace("\\_", "_")
    assert "hunter" not in done.stdout + done.stderr + repr(cached)
