"""What a path says about a file."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from specdrift.code.languages import language_of


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


_SUITE_FOLDERS = frozenset(
    _words(
        "test tests __tests__ __mocks__ __snapshots__ testdata test-data test_data cypress"
        " androidtest testfixtures unittests"
    )
)
# A product may have folders of these names too.
_LIKELY_TEST_FOLDERS = frozenset(_words("fixtures e2e benches benchmarks"))
_TEST_FOLDER_ENDS = _words(".tests .test .unittests .integrationtests -tests _tests _test")
_TEST_STEM_ENDS = _words("_test _tests _spec .test .spec -test .e2e .e2e-spec .stories _unittest")
_TEST_CLASS_ENDS = _words("Test Tests TestCase")
_VENDORED_FOLDERS = frozenset(
    _words(
        "vendor vendored _vendor node_modules bower_components third_party third-party thirdparty"
        " site-packages .venv venv .yarn pods dist __generated__ .next lcov-report htmlcov"
    )
)
_LOCK_ENDS = _words(".lock -lock.json -lock.yaml .lock.json shrinkwrap.json")
_GENERATED_ENDS = _LOCK_ENDS + _words(
    ".min.js .min.css .bundle.js .pb.go _pb2.py _pb2_grpc.py .pb.cc .pb.h .g.dart .freezed.dart"
    " .designer.cs .generated.ts"
)
_KEY_ENDS = _words(
    ".pem .key .p8 .p12 .pfx .pkcs12 .jks .keystore .ppk .kdbx .gpg .ovpn .keytab .env .tfvars"
    " .tfvars.json .tfstate .tfstate.backup .kubeconfig .secret .secrets .credentials .token"
)
_KEY_NAMES = frozenset(
    _words(
        ".envrc .netrc _netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials .dockercfg .s3cfg"
        " .boto .my.cnf .vault-token .vault_pass .dev.vars kubeconfig auth.json token.json"
    )
)
_KEY_STARTS = _words(".env. .env- .env_")
_KEY_STARTS_UNLESS_SOURCE = _words(
    "id_rsa id_dsa id_ecdsa id_ed25519 client_secret service-account-key service_account"
    " service-account.json serviceaccountkey"
)
_KEY_STEMS = frozenset(_words("credentials credential secrets secret passwords"))
_KEY_FOLDERS = frozenset(_words(".ssh .aws .gnupg .kube .secrets secrets"))
_TEMPLATE_ENDS = _words(".example .sample .template .dist")
_DOCUMENT_ENDS = _words(".md .mdx .markdown .rst")
# Tooling for the repository, which a spec of the product seldom means.
_TOOL_FILES = frozenset(_words("specdrift.toml specdrift.config.py"))
_HIDDEN_BUT_SEARCHED = (".github/workflows/",)
_FOLDERS_KEPT = 1 << 14  # bounded, since one process may check many repositories


def _split(path: str) -> tuple[str, str]:
    folder, _, name = path.rpartition("/")
    return folder, name


@lru_cache(maxsize=_FOLDERS_KEPT)
def _parts(folder: str) -> tuple[str, ...]:
    return tuple(folder.lower().split("/"))


@lru_cache(maxsize=_FOLDERS_KEPT)
def _is_suite_folder(folder: str) -> bool:
    return any(p in _SUITE_FOLDERS or p.endswith(_TEST_FOLDER_ENDS) for p in _parts(folder))


@lru_cache(maxsize=_FOLDERS_KEPT)
def _is_test_folder(folder: str) -> bool:
    return _is_suite_folder(folder) or not _LIKELY_TEST_FOLDERS.isdisjoint(_parts(folder))


def is_in_test_suite(path: str) -> bool:
    """In a folder whose name means tests and nothing else."""
    folder, name = _split(path)
    return _is_suite_folder(folder) or (name.endswith(".rb") and "spec" in _parts(folder))


def is_test(path: str) -> bool:
    folder, name = _split(path)
    stem = name.rpartition(".")[0]
    return (
        _is_test_folder(folder)
        or stem.endswith(_TEST_STEM_ENDS + _TEST_CLASS_ENDS)
        or stem.startswith("test_")
        or stem in ("conftest", "tests", "spec_helper")
        or is_in_test_suite(path)
    )


@lru_cache(maxsize=_FOLDERS_KEPT)
def _is_design_folder(folder: str) -> bool:
    parts = _parts(folder)
    return any(
        (outer == "openspec" and inner in ("changes", "specs"))
        or (outer == "specs" and (inner[:3].isdigit() or "contracts" in parts[number + 2 :]))
        for number, (outer, inner) in enumerate(pairwise(parts))
    )


def is_design(path: str) -> bool:
    """Kept beside a feature's spec, as a contract is. It repeats the plan, and runs nowhere."""
    folder = _split(path)[0]
    # The rest of OpenSpec's folder is its settings, but a package may have that name too.
    return _is_design_folder(folder) or ("openspec" in _parts(folder) and not is_source(path))


def is_lock(path: str) -> bool:
    return path.lower().endswith(_LOCK_ENDS)


def is_vendored(path: str) -> bool:
    """Written by others or by a program."""
    folder, name = _split(path)
    return not _VENDORED_FOLDERS.isdisjoint(_parts(folder)) or name.lower().endswith(
        _GENERATED_ENDS
    )


def is_credentials(path: str) -> bool:
    """A file that exists to hold secrets. Code that handles them, `secrets.py`, is none."""
    folder, name = _split(path.lower())
    if name.endswith(_TEMPLATE_ENDS + _DOCUMENT_ENDS):
        return False
    if name in _KEY_NAMES or name.endswith(_KEY_ENDS) or name.startswith(_KEY_STARTS):
        return True
    if is_source(path):
        return False
    words = name.replace("-", ".").replace("_", ".").strip(".").split(".")
    return (
        name.startswith(_KEY_STARTS_UNLESS_SOURCE)
        or not _KEY_STEMS.isdisjoint(words)
        or not _KEY_FOLDERS.isdisjoint(_parts(folder))
        or path.endswith(".docker/config.json")
    )


def is_source(path: str) -> bool:
    language = language_of(path)
    return language is not None and language.role == "source"


def is_document(path: str) -> bool:
    return path.lower().endswith(_DOCUMENT_ENDS)


def is_config(path: str) -> bool:
    language = language_of(path)
    return language is not None and language.role == "config"


def may_bear_on_specs(path: str) -> bool:
    """Whether a change to it can tell what the product now does, as one to a test does too."""
    is_ours = _split(path)[1] in _TOOL_FILES or (is_design(path) and not is_test(path))
    return not (is_ours or is_document(path) or is_vendored(path) or is_credentials(path))


def searchable(paths: Iterable[str]) -> list[str]:
    """The code and config files that may implement a requirement, in the order given."""
    return [path for path in paths if _is_searchable(path)]


@lru_cache(maxsize=_FOLDERS_KEPT)
def _is_searched_folder(folder: str) -> bool:
    parts = _parts(folder)
    hidden = any(part.startswith(".") for part in parts)
    return (
        (not hidden or f"{folder}/".startswith(_HIDDEN_BUT_SEARCHED))
        and not _is_test_folder(folder)
        and _VENDORED_FOLDERS.isdisjoint(parts)
    )


def _is_searchable(path: str) -> bool:
    folder, name = _split(path)
    if not _is_searched_folder(folder) or name in _TOOL_FILES:
        return False
    language = language_of(name)
    if language is None or is_test(path) or is_vendored(path) or is_design(path):
        return False
    return language.role == "source" or not is_credentials(path)
