"""What a file offers its users, in each framework's own way."""

import pytest

from specdrift.code.codebase import Codebase, FileCache
from specdrift.code.surface.offers import surface_of
from specdrift.store import Store

SAMPLES = {
    "argparse.py": (
        'run = sub.add_parser("run")\nrun.add_argument(\n    "-n", "--dry-run")\n'
        'run.add_argument("path")\n# run.add_argument("--old")\n',
        "command run, flag --dry-run",
    ),
    "typer.py": (
        "@app.command()\ndef clean_up(dry_run: bool = typer.Option(False),\n"
        '    all_: bool = typer.Option(False, "--all")):\n    pass\n',
        "command clean-up, flag --dry-run, flag --all",
    ),
    "api.py": (
        '@app.get("/users/{id}")\ndef user():\n    return requests.get("/other")\n\n'
        'class User(BaseModel):\n    full_name: str = Field(alias="fullName")\n    _seen: int\n'
        "    def greet(self):\n        local: int = 1\n",
        "route /users/{id}, field fullName",
    ),
    "settings.py": (
        "class Shop(BaseSettings):\n    port: int = 1\n\n"
        'class State(str, Enum):\n    OPEN = "open"\n'
        '\nkey = os.environ.get("SHOP_KEY") or os.getenv("HOME")\n',
        "config_key port, enum_member open, environment_variable SHOP_KEY",
    ),
    "cli.ts": (
        "program.command('add <name>').option('-f, --force', 'Overwrite');\n"
        "export const configSchema = z.object({\n  retries: z.number(),\n});\n",
        "command add, flag --force, config_key retries",
    ),
    "server.js": (
        "const app = express();\napp.post('/orders', save);\napi.get('/remote');\n"
        "app.listen(process.env.SHOP_PORT);\n",
        "route /orders, environment_variable SHOP_PORT",
    ),
    "root.go": (
        'package x\nvar c = &cobra.Command{\n\tUse: "serve [dir]",\n}\n'
        'func init() {\n\tc.Flags().IntVarP(&port, "port", "p", 1, "")\n}\n'
        'type Reply struct {\n\tID int `json:"id"`\n\tKey int `json:"-"`\n}\n',
        "command serve, flag --port, field id",
    ),
    "main.rs": (
        "use clap::Parser;\n#[derive(Subcommand)]\nenum Command {\n    SetProfile {\n"
        "        name: String,\n        #[arg(long)]\n        dry_run: bool,\n    },\n}\n",
        "command set-profile, flag --dry-run",
    ),
    "wire.rs": (
        'use serde::Serialize;\n#[derive(Serialize)]\n#[serde(rename_all = "camelCase")]\n'
        "pub struct Job {\n    pub exit_code: u8,\n    #[serde(skip)]\n    pub pid: u8,\n}\n"
        "struct Inner {\n    count: u8,\n}\n",
        "field exitCode",
    ),
    "Shop.java": (
        'class Shop {\n  @Value("${shop.limit}") int limit;\n  @GetMapping("/cart")\n'
        "  void cart() {}\n}\npublic enum Size {\n  SMALL,\n}\n",
        "config_key shop.limit, route /cart, enum_member SMALL",
    ),
    "Shop.cs": (
        'app.MapGet("/health", Health);\npublic class CartResponse\n{\n'
        "    public int Total { get; set; }\n}\n",
        "route /health, field Total",
    ),
}


@pytest.mark.parametrize("path", SAMPLES)
def test_a_file_offers_what_its_framework_publishes(repo, path):
    text, expected = SAMPLES[path]
    repo.commit({path: text})
    code = Codebase(repo.view().after, FileCache(Store(None)))
    assert ", ".join(f"{kind} {name}" for kind, name, *_ in surface_of(code, path)) == expected
