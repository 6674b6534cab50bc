"""How frameworks declare public surface. To know another, add a row.

A row's patterns are compiled only for a file that has one of its `hints`.
"""

from typing import NamedTuple

from specdrift.model.evidence import SurfaceKind


class Declaration(NamedTuple):
    """A name that is declared where it stands. The last group that matches is the name."""

    kind: SurfaceKind
    hints: str  # with spaces between them
    pattern: str


class MemberType(NamedTuple):
    """A type whose members are the names. `heading` is sought in it and in its annotations."""

    kind: SurfaceKind
    hints: str
    heading: str
    member: str


_Q = "[\"'`]"
_WORD = rf"{_Q}([a-zA-Z][\w:.-]*)"
_FLAG = rf"\s*(?:{_Q}-\w{_Q},\s*)?{_Q}(?:-\w[, |]+)?(--[a-zA-Z][\w-]*)"
_PATH = rf"{_Q}(/[^\"'`\s$]+){_Q}"
_VERB = "(?:get|post|put|patch|delete)"
_VARIABLE = r"([A-Z][A-Z\d_]+)\b"

CALLS = (
    # argparse, click, typer, commander, OptionParser, picocli, System.CommandLine
    Declaration(
        "flag",
        "add_argument ption( Option<",
        rf"(?:add_argument|[oO]ption(?:<.{{1,30}}>)?)\({_FLAG}",
    ),
    Declaration("flag", "typer.Option", rf"typer\.Option\([^()\"']{{1,40}},{_FLAG}"),
    Declaration(
        "flag", "typer.Option", r"\b(\w+): [^=\n]{1,60}= typer\.Option\((?![^()]{0,80}\"--)"
    ),
    Declaration("flag", "@Option", rf"@Option\(\s*names ?= ?[{{\[]?{_FLAG}"),
    Declaration("flag", "OptionParser", rf"\.on\({_FLAG}"),
    Declaration("flag", "yargs", rf"\.option\(\s*{_WORD}{_Q}"),
    Declaration("flag", "clap", rf"\.long\({_WORD}"),
    Declaration(
        "flag",
        "citty parseArgs( @oclif meow",
        rf"^\s*{_Q}?([a-z][\w-]+){_Q}?: (?:Flags\.|\{{\s*type: {_Q}(?:boolean|string))",
    ),
    Declaration("flag", "urfave/cli", rf"cli\.\w+Flag\{{\s*Name: +{_WORD}"),
    # cobra, and Go's flag
    Declaration(
        "flag",
        "Flags() flag.",
        r"(?:Flags\(\)|\bp?flag)\.(?:String|Bool|U?[iI]nt|Float|Duration|Count)\w*"
        rf"\((?:&[\w.]+, *)?{_WORD}{_Q}",
    ),
    Declaration(
        "command", "add_parser .command(", rf"\.(?:add_parser|command)\(\s*(?:name=)?{_WORD}"
    ),
    Declaration(
        "command", ".command()", r"@\w+\.command\(\)\n(?:.*\n){0,30}?\s*(?:async )?def (\w+)"
    ),
    Declaration("command", "cobra.Command", rf"\bUse: +{_WORD}"),
    Declaration("command", "commander System.CommandLine", rf"new Command\(\s*{_WORD}"),
    Declaration("command", ".subcommand(", rf"\.subcommand\(\s*Command::new\({_WORD}"),
    Declaration("command", "commandName:", rf"commandName: {_WORD}"),
    # FastAPI, Flask, express and its kin, gin, chi, axum, actix, Spring, ASP.NET, NestJS, Rails
    Declaration(
        "route",
        ".route( fastapi flask @app. @router.",
        rf"@\w+\.(?:{_VERB}|route|websocket)\(\s*{_PATH}",
    ),
    Declaration(
        "route",
        "express outer fastify hono",
        rf"\b(?:app|\w*[rR]outer|server|fastify)\.{_VERB}\(\s*{_PATH}\s*,",
    ),
    Declaration(
        "route",
        "net/http gin-gonic labstack gofiber",
        rf"\.(?:{_VERB.upper()}|{_VERB.title()}|HandleFunc|Handle)"
        r"\(\s*\"(?:[A-Z]+ )?(/[^\"\s]+)\",",
    ),
    Declaration("route", "axum actix rocket", rf"(?:\.route|#\[{_VERB})\(\s*{_PATH}"),
    Declaration(
        "route",
        "Mapping( @Path( @Controller [Http .Map",
        rf"(?:@{_VERB.title()}(?:Mapping)?|@Path|\[Http{_VERB.title()}|\.Map{_VERB.title()})"
        rf"\(\s*(?:(?:value|path) ?= ?)?{_Q}([^\"'`\s$]*\w[^\"'`\s$]*){_Q}"
        # On a class, it is only the start of its methods' routes.
        r"(?!\)(?:\s*@.*)*\s*(?:public )?(?:class|interface) )",
    ),
    Declaration(
        "route", "routes.draw :router Route::", rf"(?:^\s*{_VERB} |Route::{_VERB}\(){_PATH}"
    ),
    Declaration(
        "environment_variable",
        "env Env ENV",
        r"(?:\b(?:[gG]et_?[eE]nv|LookupEnv|environ\.get|env::var(?:_os)?|GetEnvironmentVariable"
        rf"|env\.get|ENV\.fetch|fetch_env!?)\(\s*"
        r"|\b(?:environ|ENV|process\.env)\[|\benv(?:var)? ?= ?)"
        rf"{_Q}{_VARIABLE}{_Q}(?!\] = )|\b(?:process|meta|Bun)\.env\.{_VARIABLE}(?! = )",
    ),
    Declaration("config_key", "viper.", rf"viper\.(?:Get\w*|SetDefault)\({_WORD}"),
    Declaration(
        "config_key", "@Value( @ConfigProperty", r'(?:@Value\("\\?\$\{|Property\(name = ")([\w.-]+)'
    ),
    Declaration("config_key", "onfiguration[", rf"[cC]onfiguration\[{_WORD}"),
    Declaration(
        "config_key", 'toml:" yaml:" mapstructure:"', r'\b(?:toml|yaml|mapstructure):"(\w[\w-]*)'
    ),
    Declaration("field", 'json:"', r'`json:"(\w[\w-]*)(?![^`\n]*(?:toml|yaml|mapstructure):)'),
)

_SETTINGS = r"\w*(?:Config|Settings|Configuration)"
_PAYLOAD = r"\w*(?:Response|Request|Dto|DTO)"
_PYTHON_FIELD = r"(?!model_config)([a-z]\w*): (?!ClassVar)"
_RUST_FIELD = r"(?:pub(?:\(\w+\))? )?(?:r#)?([a-z]\w*): "
_KEY = r"(?:readonly )?[\"']?([a-zA-Z][\w-]*)[\"']?\??: "
_VARIANT = r"([A-Z]\w*)\s*(?:[,;({=]|$)"
_PROPERTY = (
    r"(?:va[lr] (\w+):|(?:(?:public|private|required|final) )*(?!return |static )[\w.]+(?:<.*>)?"
    r"[?\[\]]* (\w+)(?: \{ get|[;,)]| = |$))"
)

# The first row that fits a type decides.
BODIES = (
    MemberType("command", "Subcommand", r"derive\([^)]*Subcommand", _VARIANT),
    MemberType("flag", "clap #[arg(", r"derive\([^)]*\b(?:Parser|Args)\b", _RUST_FIELD),
    MemberType(
        "enum_member", "serde clap", r"(?s)derive\([^)]*(?:erialize|ValueEnum).*\benum ", _VARIANT
    ),
    MemberType(
        "config_key",
        "serde",
        rf"(?s)derive\([^)]*Deserialize.*\bstruct {_SETTINGS}\b",
        _RUST_FIELD,
    ),
    MemberType("field", "serde", r"(?s)derive\([^)]*Serialize.*\bpub struct ", _RUST_FIELD),
    MemberType("field", "serde", rf"(?s)derive\([^)]*erialize.*\bstruct {_PAYLOAD}", _RUST_FIELD),
    MemberType("config_key", "BaseSettings", r"class \w+\(.*BaseSettings", _PYTHON_FIELD),
    MemberType("config_key", "BaseModel", rf"class {_SETTINGS}\(.*BaseModel", _PYTHON_FIELD),
    MemberType("field", "BaseModel", r"class [A-Z]\w*\(.*BaseModel", _PYTHON_FIELD),
    MemberType(
        "enum_member",
        "Enum",
        r"class [A-Z]\w*\((?:str, ?(?:enum\.)?Enum|(?:enum\.)?StrEnum)",
        rf"[A-Za-z]\w* = {_WORD}{_Q}|([A-Z]\w*) = ",
    ),
    MemberType(
        "enum_member", "enum", r"\bexport (?:const )?enum ", rf"\w+ = {_WORD}{_Q}|{_VARIANT}"
    ),
    MemberType("enum_member", "enum", r"\bpublic enum |@Serializable\s+enum class ", _VARIANT),
    MemberType("config_key", "z.object", rf"(?i)const {_SETTINGS}\w* = z\.object\(", _KEY),
    MemberType("field", "z.object", r"export const \w+ = z\.object\(", _KEY),
    MemberType("config_key", "@ConfigurationProperties", "@ConfigurationProperties", _PROPERTY),
    MemberType(
        "field", "Response Request Dto DTO", rf"export (?:interface|type) {_PAYLOAD}\b", _KEY
    ),
    MemberType(
        "field",
        "Response Request Dto DTO",
        rf"\b(?:public (?:sealed )?(?:class|record)|data class) {_PAYLOAD}\b",
        _PROPERTY,
    ),
)

# The system and the tools set these, and the product only reads them.
AMBIENT = (
    r"HOME|HOSTNAME|PATH|PATHEXT|USER(NAME|PROFILE)?|SHELL|TERM\w*|PWD"
    r"|TE?MP(DIR)?|LANG|CI|NODE_ENV|DEV|PROD"
    r"|(LOCAL)?APPDATA|COMSPEC|(XDG|LC|GITHUB|CARGO|WSL|KUBERNETES|OTEL)_\w+|OUT_DIR|TMUX"
    r"|(WAYLAND_)?DISPLAY|COLORTERM|COLUMNS|LINES|WT_SESSION"
    r"|LOGNAME|SYSTEMROOT|PROGRAM(DATA|FILES)|VIRTUAL_ENV|NEXT_RUNTIME"
    r"|SSH_(TTY|CLIENT|CONNECTION|AUTH_SOCK)|VITEST|(JEST|PYTEST|RAILWAY|VERCEL|AWS_LAMBDA)_\w+"
    r"|(BUNDLE|RAILS|RACK|ASPNETCORE|DOTNET)_\w+|DJANGO_SETTINGS_MODULE"
    r"|(CDK_DEFAULT|RUNNER|npm_config|npm_package)_\w+"
)
