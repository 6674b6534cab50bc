"""Everyday ways of stating a value and of writing it. Each row is a spec, a file and one edit."""

import pytest

DATE = 'def show_date(d):\n    return d.strftime("%Y-%m-%d")'
PURGE = "def purge_logs():\n    run(\"DELETE FROM logs WHERE at < now() - interval '7 days'\")"
AMOUNT = "class Entry(Model):\n    amount: float = Field(gt=0)"
FORMAT = """struct Args {
    #[arg(default_value_t = Format::Table)]
    format: Format,
}
enum Format { Table, Json }"""
ROUTES = 'r.put("/orders", update);\nr.get("/orders", list);'
SYNC = 'cron.schedule("{}", syncFeeds);'
ORDERS = 'const listOrders = () => db.order.findMany({ orderBy: { createdAt: "desc" } });'
EXPIRY = "A reset link MUST expire after 24 hours."
LINK = "class Links {{\n  void Reset() {{\n    link.ExpiresAt = now.{};\n  }}\n}}"
EXPORTS = 'export const EXPORT_FORMATS = ["csv", "pdf"];'
UPLOADS = 'UPLOAD_TYPES = ["image/png", "image/gif"]'

BREAKS = {
    "case": (
        "The log level MUST default to `INFO`.",
        "a.ts",
        'const level = env.LOG_LEVEL ?? "info";',
        "info",
        "debug",
    ),
    "date": ("Dates MUST be shown as YYYY-MM-DD.", "a.py", DATE, "%Y-%m-%d", "%d/%m/%Y"),
    "attribute": (
        "The cookie MUST use SameSite=Lax.",
        "a.ts",
        'cookie({ sameSite: "lax" });',
        "lax",
        "none",
    ),
    "cron": ("Feeds MUST sync every 15 minutes.", "a.ts", SYNC.format("*/15 * * * *"), "15", "30"),
    "cron's unit": ("Feeds MUST sync hourly.", "a.ts", SYNC.format("0 * * * *"), "0 *", "0 0"),
    "order": ("Orders MUST be listed newest first.", "a.ts", ORDERS, "desc", "asc"),
    "member": (
        "An order's status MUST be one of open, paid or sent.",
        "a.py",
        'class OrderStatus(Enum):\n    OPEN = "open"\n    PAID = "paid"\n    SENT = "sent"',
        '    PAID = "paid"\n',
        "",
    ),
    "rule of a password": (
        "A password MUST have at least 8 characters.",
        "a.php",
        "<?php\n$rules = ['password' => 'required|string|min:8'];",
        "min:8",
        "min:6",
    ),
    "unit of a call": (EXPIRY, "a.cs", LINK.format("AddHours(24)"), "Hours", "Days"),
    "unit beside it": (EXPIRY, "a.cs", LINK.format("Add(24, TimeUnit.HOURS)"), "HOURS", "DAYS"),
    "format": ("Reports MUST export as CSV or PDF.", "a.ts", EXPORTS, ', "pdf"', ""),
    "media type": ("Uploads MUST accept PNG and GIF.", "a.py", UPLOADS, ', "image/gif"', ""),
    "role": (
        "A new user MUST get the viewer role.",
        "a.py",
        "def new_user(name):\n    return User(name, role=Role.VIEWER)",
        "VIEWER",
        "EDITOR",
    ),
    "mark": (
        "A paid order MUST be marked as completed.",
        "a.py",
        'def pay(order):\n    order.status = "completed"',
        "completed",
        "sent",
    ),
    "bare attribute": (
        "The session cookie MUST be HttpOnly.",
        "a.ts",
        "sessionCookie({ httpOnly: true });",
        "true",
        "false",
    ),
    "plain choice": (
        "A new task MUST have status pending.",
        "a.ts",
        'const newTask = { status: "pending" };',
        "pending",
        "open",
    ),
    "plain default": (
        "The default theme MUST be dark.",
        "a.ts",
        'const DEFAULT_THEME = "dark";',
        "dark",
        "light",
    ),
    "default member": (
        "The `format` option MUST default to `table`.",
        "a.rs",
        FORMAT,
        "Format::Table",
        "Format::Json",
    ),
    "variant": (
        "A report's format MAY be `table`.",
        "a.rs",
        "pub enum ReportFormat {\n  Table,\n  Json,\n}",
        "Table",
        "Grid",
    ),
    "method": ("Orders MUST be saved with `PUT /orders`.", "a.ts", ROUTES, ".put", ".patch"),
    "longer route": (
        "It MUST answer `GET /api/health`.",
        "a.js",
        'on("GET /api/health", h);',
        "health",
        "healthz",
    ),
    "route beside its name": (
        "Users MUST leave at `/logout`.",
        "a.js",
        'post("/logout", h).name("logout");',
        "/logout",
        "/leave",
    ),
    "exception": (
        "An unknown order MUST return 404.",
        "a.ts",
        "if (!order) throw new NotFoundException();",
        "NotFound",
        "BadRequest",
    ),
    "symbol": (
        "An unknown order MUST return 404.",
        "a.rb",
        "head :not_found unless order",
        "not_found",
        "forbidden",
    ),
    "keyword bound": ("The amount MUST be greater than 0.", "a.py", AMOUNT, "gt=", "ge="),
    "zero bound": (
        "The amount MUST be greater than zero.",
        "a.ts",
        "if (amount <= 0) throw new E();",
        "<=",
        "<",
    ),
    "period": ("Cleanup MUST run hourly.", "a.py", "CLEANUP_INTERVAL = 3600", "3600", "7200"),
    "sql interval": ("Logs MUST be kept for 7 days.", "a.py", PURGE, "7", "9"),
    "days ago": (
        "Logs MUST be kept for 30 days.",
        "a.cs",
        "class A { void PurgeLogs() { Cut(now.AddDays(-30)); } }",
        "30",
        "90",
    ),
    "rate": (
        "Login MUST allow 100 tries a minute.",
        "a.py",
        'LOGIN_TRIES = "100/minute"',
        "100",
        "200",
    ),
    "port": ("It MUST listen on port 8080.", "a.js", 'listen(":8080");', "8080", "9090"),
    "address": (
        "It MUST bind to 127.0.0.1.",
        "a.py",
        'run(host="127.0.0.1")',
        "127.0.0.1",
        "0.0.0.0",
    ),
    "pixels": (
        "The sidebar MUST be 280px wide.",
        "a.css",
        ".sidebar {\n  width: 280px;\n}",
        "280",
        "320",
    ),
    "file mode": (
        "The private key MUST have permissions 0600.",
        "a.sh",
        'chmod 600 "$private_key"',
        "600",
        "644",
    ),
    "chord": (
        "Saving MUST be bound to Ctrl+S.",
        "a.js",
        'bind("Ctrl+S", save);',
        "Ctrl+S",
        "Ctrl+W",
    ),
    "access key": (
        'The menu MUST have "Build Timeline".',
        "a.xaml",
        '<Item Header="Build _Timeline"/>',
        "Build",
        "Merge",
    ),
    "sign": ("Secrets MUST have a ⚠ indicator.", "a.py", 'secret_indicator = "⚠"', "⚠", "!"),
    "suffix": ("Backups MUST get a `.bak` suffix.", "a.py", 'backup = f"{p}.bak"', ".bak", ".old"),
    "template": (
        "It MUST look up `s._domainkey.d`.",
        "a.py",
        'name = f"{s}._domainkey.{d}"',
        "domainkey",
        "mail",
    ),
    "home": (
        "It MUST check `$HOME/.ssh/id_rsa`.",
        "a.sh",
        'test -f "$HOME/.ssh/id_rsa"',
        "id_rsa",
        "key",
    ),
    "quoted code": ("It MUST run `timeout 5 ssh`.", "a.sh", "timeout 5 ssh host", "5", "15"),
    "long class": (
        "It MUST open a FolderBrowserDialog.",
        "a.js",
        "open(new FolderBrowserDialog());",
        "FolderBrowserDialog",
        "Picker",
    ),
    "read elsewhere": (
        "`quiet_mode` MUST default to true.",
        "a.js",
        "const quiet_mode = given ?? true;\nif (quiet_mode === true) go();",
        "?? true",
        "?? false",
    ),
    "twin": (
        "A new task MUST get `todo`.",
        "a.js",
        'const task = { state: "todo" };\nconst t2 = { state: "todo", task };',
        '"todo" }',
        '"open" }',
    ),
    "other name kept": (
        "It MUST log `job_id` and `run_id`.",
        "a.py",
        'log(f"job_id={j} run_id={r}")',
        "job_id",
        "job",
    ),
}

HARMLESS = {
    "another unit": (EXPIRY, "a.cs", LINK.format("AddHours(24)"), "Hours(24", "Days(1"),
    "another unit beside it": (
        EXPIRY,
        "a.cs",
        LINK.format("Add(24, TimeUnit.HOURS)"),
        "24, TimeUnit.HOURS",
        "1, TimeUnit.DAYS",
    ),
    "one more format": ("Reports MUST export as CSV or PDF.", "a.ts", EXPORTS, "]", ', "odt"]'),
    "suffix for type": ("Uploads MUST accept PNG and GIF.", "a.py", UPLOADS, "image/", "."),
    "cron's hour": ("Feeds MUST sync daily.", "a.ts", SYNC.format("0 3 * * *"), "0 3", "30 4"),
    "cron in words": (
        "Feeds MUST sync hourly.",
        "a.ts",
        SYNC.format("0 * * * *"),
        "0 * * * *",
        "@hourly",
    ),
    "order's case": ("Orders MUST be listed newest first.", "a.ts", ORDERS, "desc", "DESC"),
    "within two ends": (
        "The retry delay MUST be from 5 to 10 seconds.",
        "a.py",
        "RETRY_DELAY_SECONDS = 10",
        "10",
        "7",
    ),
    "another value is ruled out": (
        "The idle timeout MUST NOT be 0 seconds.",
        "a.py",
        "IDLE_TIMEOUT_SECONDS = 30",
        "30",
        "60",
    ),
    "quarter": (
        "The idle timeout MUST be a quarter of an hour.",
        "a.py",
        "IDLE_TIMEOUT_SECONDS = 600",
        "600",
        "900",
    ),
    "key as a keyword": (
        "Creating an order MUST return the field `order_id`.",
        "a.py",
        'def create_order(body):\n    return {"order_id": add(body)}',
        '{"order_id": add(body)}',
        "jsonify(order_id=add(body))",
    ),
    "code worked out": (
        "When interrupted, it MUST exit with 130.",
        "a.py",
        "def on_interrupt():\n    sys.exit(130)",
        "130",
        "128 + signal.SIGINT",
    ),
    "date": ("Dates MUST be shown as `YYYY-MM-DD`.", "a.py", DATE, "%Y-%m-%d", "%F"),
    "other date": (
        "Dates MUST be shown as `YYYY-MM-DD`.",
        "a.py",
        f'{DATE}\nSTAMP = "%Y-%m-%d"',
        '= "%Y-%m-%d',
        '= "%Y%m',
    ),
    "colour": ("The page MUST be #FFFFFF.", "a.js", 'const page = "#ffffff";', "#ffffff", "#fff"),
    "compound in another case": (
        "It MUST fill `App.config`.",
        "a.rb",
        'hook "app.config"',
        "app.config",
        "app.load",
    ),
    "unwanted attribute": (
        "The token cookie MUST NOT be HttpOnly.",
        "a.ts",
        "tokenCookie({ httpOnly: true });",
        "true",
        "false",
    ),
    "routes reordered": (
        "Orders MUST be saved with `PUT /orders`.",
        "a.ts",
        ROUTES,
        ROUTES,
        "\n".join(ROUTES.split("\n")[::-1]),
    ),
    "same bound": ("The amount MUST be greater than 0.", "a.py", AMOUNT, "gt=0", "ge=1"),
    "same interval": ("Logs MUST be kept for 7 days.", "a.py", PURGE, "7 days", "168 hours"),
    "unit spelled out": ("It MUST run `timeout 5 ssh`.", "a.sh", "timeout 5 ssh host", "5", "5s"),
    "file mode": (
        "The private key MUST have mode 600.",
        "a.sh",
        'chmod 600 "$private_key"',
        "600",
        "0600",
    ),
}


@pytest.mark.parametrize("row", BREAKS.values(), ids=BREAKS)
def test_a_changed_value_blocks(bench, row):
    spec, path, code, old, new = row
    assert bench.edit(spec, path, f"{code}\n", old, new).blames(1)


@pytest.mark.parametrize("row", HARMLESS.values(), ids=HARMLESS)
def test_the_same_behaviour_does_not(bench, row):
    spec, path, code, old, new = row
    assert bench.edit(spec, path, f"{code}\n", old, new).passes()


def test_a_bare_number_in_another_language_ties_to_nothing(bench):
    spec = "月間の閲覧が 1,000 を超えた時点で再検討する MUST。"
    edit = "a.py", "MAX_QUERY_LENGTH = 1000\n", "1000", "4000"
    assert bench.edit(spec, *edit, mapped=False).passes()


def test_a_setting_that_another_requirement_accounts_for_is_no_rival(bench):
    spec = """
    - **REQ-1**: An idle session MUST expire after 30 minutes.
    - **REQ-2**: A session MUST expire 12 hours after login.
    """
    code = "IDLE_TIMEOUT = timedelta(minutes=60)\nMAX_SESSION_AGE = timedelta(hours=12)\n"
    assert bench.full(spec, {"session.py": code}).blamed == [1]
