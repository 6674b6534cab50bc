import pytest

from specdrift.code.files import is_credentials, is_test, searchable


@pytest.mark.parametrize(
    "path",
    """.env .env.local deploy/prod.env credentials.json gcp/my-credentials.json id_ecdsa id_rsa
    certs/client.P12 tls/server.key config/secrets.yml .aws/config .npmrc terraform.tfstate
    client_secret_123.json secrets/db.txt .docker/config.json config/credentials.yml.enc""".split(),  # noqa: SIM905
)
def test_key_files_are_known(path):
    assert is_credentials(path)


@pytest.mark.parametrize(
    "path",
    """credentials.py src/secrets.ts secrets/store.go env.rs .env.example docs/secrets.md
    keyboard.json environment.yml service_account.rb""".split(),  # noqa: SIM905
)
def test_code_and_documents_about_secrets_are_not_key_files(path):
    assert not is_credentials(path)


@pytest.mark.parametrize(
    "path",
    ["a/b_test.go", "tests/x.py", "a.spec.ts", "test_a.py", "App.Tests/A.cs", "spec/models/a.rb"],
)
def test_tests_are_known(path):
    assert is_test(path)


def test_only_the_projects_own_code_and_config_is_searched():
    own = ["src/latest.py", "src/contest.go", "config/app.yml", ".github/workflows/ci.yml"]
    other = ["vendor/a.go", "web/node_modules/b/c.js", "a.min.js", "package-lock.json", "README.md"]
    other.append("coverage/lcov-report/orders.ts.html")
    other += ["tests/test_a.py", "credentials.json", "logo.png", "specdrift.toml", ".idea/a.xml"]
    assert searchable(own + other) == own
