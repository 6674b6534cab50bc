"""The one table of what specdrift knows about each language."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

Rule = Mapping[str, Any]  # an ast-grep rule


class Syntax(NamedTuple):
    """Where a grammar keeps the facts that a spec may state. Node kinds are separated by spaces."""

    scalars: str  # numbers and booleans
    texts: str  # strings, symbols and regexes
    holes: str  # what a string interpolates
    functions: str  # what is declared inside one is local; a call is "call:name"
    private: str = ""  # a regex for a line that declares NAME for its own file or class only
    private_section: str = ""  # a regex for a line below which everything is private
    constant: str = ""  # a regex for a name and what parts it from its value, other than `=`
    inline_tests: str = ""  # a regex for the line at which a file's own tests begin
    wire_name: str = ""  # a regex for an annotation that gives a field another name outside
    page: str = ""  # a regex for a file of markup round code, which the grammar cannot read
    named_arguments: bool = False  # callers spell out a parameter's name


class Language(NamedTuple):
    """With a `grammar` the tuples name its node kinds. Without one they are regexes."""

    name: str
    files: str  # suffixes and whole names in lower case, separated by spaces
    grammar: str | None = None  # ast-grep's name for it; ast-grep panics on any other
    role: Literal["source", "config", "markup"] = "source"
    comments: tuple[str, ...] = ("comment",)
    strings: tuple[str, ...] = ()  # literals that may hold a line break or a comment marker
    docstrings: tuple[Rule, ...] = ()  # what serves as a comment without being one
    directives: str = ""  # a regex for the start of a comment that changes what the code does
    embedded: tuple[tuple[Rule, str], ...] = ()  # opaque text, with the language that it is in
    containers: tuple[str, ...] = ()  # their members are definitions; a call is "call:name"
    wrappers: tuple[str, ...] = ()  # the definition is their last child
    heading: str = ""  # without a grammar, a regex for the start of a definition and its name
    indentation_matters: bool = False  # to indent a line changes what it means
    either_quote: str = ""  # a regex for a string's content that means the same in ' as in "
    bare_values: bool = False  # a value needs no quotes to be a string
    fatal: str = ""  # a regex for nesting so deep that the grammar would abort the process
    no_op: str = ""  # a statement that does nothing, where a block may not be empty
    syntax: Syntax | None = None  # without it, facts are read line by line


# These match even when they are left open, so that no scan is ever repeated.
_DOUBLE = r'"(?:[^"\\\n]|\\.)*+"?'
_SINGLE = r"'(?:[^'\\\n]|\\.)*+'?"
_TRIPLE = r'"""(?s:.*?)(?:"""|\Z)'
_BLOCK = r"/\*(?s:.*?)(?:\*/|\Z)"
_SLASHES = r"//.*"
_HASH = r"#.*"
_HASH_LINE = r"(?m:^[ \t]*#.*)"
_ANY_TEXT = r"(?s:.*)"
_PLAIN_TEXT = r"""(?:[^\\$`'"#]|#(?![{@]))*"""  # with no escape or interpolation
_SECTION = r"^\[+([^\]\n]+)\]"
_WIRE_NAME = r'\b(?:JsonProperty(?:Name)?|Serial(?:ized)?Name)\((?:value ?= ?)?"([\w-]+)"'
_PRIVATE = r"\b(file)?private\b"

_C_SYNTAX = Syntax(
    "number_literal true false preproc_arg",
    "string_literal char_literal",
    "",
    "function_definition",
    private=r"^static\b",
    constant=r"#[ \t]*define[ \t]+(\w+)[ \t]+",
)

_JAVASCRIPT = Language(
    "JavaScript",
    ".js .jsx .mjs .cjs",
    "javascript",
    strings=("template_string",),
    either_quote=_ANY_TEXT,
    docstrings=(
        {
            "kind": "jsx_expression",
            "has": {"kind": "comment"},
            "regex": r"^\{\s*/\*([^*]|\*+[^*/])*\*+/\s*\}$",
        },
    ),
    directives=r"///\s*<reference|/\*\*?\s*@jsx",
    containers=("class_declaration", "abstract_class_declaration", "internal_module", "module"),
    wrappers=("export_statement", "expression_statement", "ambient_declaration"),
    syntax=Syntax(
        "number true false",
        "string template_string regex jsx_text",
        "template_substitution",
        "function_declaration function_expression arrow_function method_definition",
        private=rf"{_PRIVATE}|#NAME|^(async )?(function|const|let|var) ",
    ),
)
_C = Language(
    "C",
    ".c",
    "c",
    embedded=(({"kind": "preproc_arg", "regex": "/[/*]"}, "C"),),
    containers=("preproc_ifdef", "preproc_if", "preproc_else", "linkage_specification"),
    syntax=_C_SYNTAX,
)

LANGUAGES = (
    Language(
        "Python",
        ".py .pyi .pyw .bzl",
        "python",
        indentation_matters=True,
        strings=("string",),
        either_quote=_ANY_TEXT,
        docstrings=(
            {
                "kind": "expression_statement",
                "has": {"kind": "string", "not": {"has": {"kind": "interpolation"}}},
            },
        ),
        containers=("class_definition",),
        wrappers=("decorated_definition", "expression_statement"),
        no_op="pass",
        syntax=Syntax(
            "integer float true false",
            "string",
            "interpolation",
            "function_definition lambda",
            wire_name=r"""\b(?:serialization_)?alias=["']([\w-]+)""",
            named_arguments=True,
        ),
    ),
    _JAVASCRIPT,
    _JAVASCRIPT._replace(
        name="TypeScript", files=".ts .mts .cts", grammar="typescript", docstrings=()
    ),
    _JAVASCRIPT._replace(name="TSX", files=".tsx", grammar="tsx"),
    Language(
        "Go",
        ".go",
        "go",
        strings=("raw_string_literal",),
        directives=r"//go:|// ?\+build|//export |//\s*\+kubebuilder:|(//|/\*)\s*#(cgo|include)\b",
        syntax=Syntax(
            "int_literal float_literal true false",
            "interpreted_string_literal raw_string_literal rune_literal",
            "",
            "function_declaration method_declaration func_literal",
            wire_name=r'\b(?:json|yaml|toml|xml):"(\w[\w-]*)',
            private=r"\b(?=[a-z])NAME\b",
            constant=r"(?m:^)(?:\t|const |var )(\w+) +[\w.]+ += ",
        ),
    ),
    Language(
        "Rust",
        ".rs",
        "rust",
        comments=("line_comment", "block_comment"),
        strings=("string_literal", "raw_string_literal"),
        containers=("impl_item", "trait_item", "mod_item"),
        syntax=Syntax(
            "integer_literal float_literal boolean_literal",
            "string_literal raw_string_literal char_literal",
            "",
            "function_item closure_expression",
            private=r"^\s*(async |unsafe )*(fn|const|static) ",
            wire_name=r'\b(?:rename|long) = "([\w-]+)"',
            inline_tests=r"#\[cfg\(test\)\]\s*mod \w+\s*\{",
        ),
    ),
    Language(
        "Java",
        ".java",
        "java",
        comments=("line_comment", "block_comment"),
        strings=("string_literal",),
        containers=("class_declaration", "interface_declaration", "record_declaration"),
        syntax=Syntax(
            "decimal_integer_literal hex_integer_literal octal_integer_literal"
            " binary_integer_literal decimal_floating_point_literal true false",
            "string_literal character_literal",
            "",
            "method_declaration constructor_declaration lambda_expression",
            wire_name=_WIRE_NAME,
            private=_PRIVATE,
        ),
    ),
    Language(
        "Kotlin",
        ".kt .kts",
        "kotlin",
        comments=("line_comment", "multiline_comment"),
        fatal=r'(?:"\s*+\$\{\s*+){100}',
        strings=("string_literal",),
        containers=("class_declaration", "object_declaration", "companion_object"),
        syntax=Syntax(
            "integer_literal real_literal hex_literal bin_literal boolean_literal",
            "string_literal character_literal",
            "interpolated_identifier interpolated_expression",
            "function_declaration lambda_literal",
            wire_name=_WIRE_NAME,
            private=_PRIVATE,
            named_arguments=True,
        ),
    ),
    Language(
        "C#",
        ".cs",
        "csharp",
        strings=("verbatim_string_literal", "raw_string_literal", "interpolated_string_expression"),
        containers=(
            *("namespace_declaration", "class_declaration", "struct_declaration"),
            *("record_declaration", "interface_declaration"),
        ),
        syntax=Syntax(
            "integer_literal real_literal boolean_literal",
            "string_literal verbatim_string_literal raw_string_literal character_literal"
            " interpolated_string_expression",
            "interpolation",
            "method_declaration constructor_declaration local_function_statement lambda_expression",
            wire_name=_WIRE_NAME,
            private=_PRIVATE,
        ),
    ),
    _C,
    _C._replace(
        name="C++",
        files=".h .cc .cpp .cxx .hh .hpp .hxx .cu .ino",
        grammar="cpp",
        strings=("raw_string_literal",),
        containers=(*_C.containers, "namespace_definition", "class_specifier"),
        wrappers=("template_declaration",),
        syntax=_C_SYNTAX._replace(
            texts="string_literal char_literal raw_string_literal",
            functions="function_definition lambda_expression",
        ),
    ),
    Language(
        "Ruby",
        ".rb .rake .gemspec rakefile gemfile",
        "ruby",
        strings=("string", "heredoc_body"),
        either_quote=_PLAIN_TEXT,
        directives=r"#\s*frozen_string_literal:",
        containers=("module", "class", "singleton_class"),
        syntax=Syntax(
            "integer float true false",
            "string simple_symbol bare_string bare_symbol regex heredoc_body",
            "interpolation",
            "method singleton_method",
            private=_PRIVATE,
            private_section=r"(?m)^[ \t]*private$",
            named_arguments=True,
        ),
    ),
    Language(
        "PHP",
        ".php",
        "php",
        strings=("string", "encapsed_string", "heredoc", "nowdoc"),
        either_quote=_PLAIN_TEXT,
        containers=("class_declaration", "trait_declaration", "namespace_definition"),
        syntax=Syntax(
            "integer float boolean",
            "string encapsed_string heredoc nowdoc",
            "variable_name member_access_expression subscript_expression",
            "function_definition method_declaration anonymous_function arrow_function",
            private=_PRIVATE,
            constant=r"""\bdefine\(['"](\w+)['"], *""",
            page=r"\A\s*+(?:<[!a-zA-Z]|@\w|\{\{)|\?>[ \t]*\n\s*+<",
        ),
    ),
    Language(
        "Swift",
        ".swift",
        "swift",
        comments=("comment", "multiline_comment"),
        strings=("multi_line_string_literal", "raw_string_literal"),
        directives=r"//\s*swift-tools-version",
        containers=("class_declaration",),
        syntax=Syntax(
            "integer_literal real_literal hex_literal oct_literal bin_literal boolean_literal",
            "line_string_literal multi_line_string_literal raw_string_literal",
            "interpolated_expression",
            "function_declaration init_declaration lambda_literal",
            private=_PRIVATE,
            named_arguments=True,
        ),
    ),
    Language(
        "Elixir",
        ".ex .exs",
        "elixir",
        strings=("string", "sigil", "charlist"),
        docstrings=({"kind": "unary_operator", "regex": r"^@(module|type)?doc\s"},),
        containers=("call:defmodule", "call:defimpl", "call:defprotocol"),
        syntax=Syntax(
            "integer float boolean",
            "string sigil charlist atom",
            "interpolation",
            "call:def call:defp anonymous_function",
            private=r"\bdefp |@NAME\b",
            constant=r"@(\w+) +",
        ),
    ),
    Language(
        "Shell",
        ".sh .bash .zsh .ksh",
        "bash",
        strings=("string", "raw_string", "heredoc_body"),
        either_quote=_PLAIN_TEXT,
        bare_values=True,
        no_op=":",
        syntax=Syntax(
            "number",
            "string raw_string word extglob_pattern regex heredoc_body",
            "simple_expansion expansion command_substitution",
            "function_definition",
            private=r"\blocal ",
        ),
    ),
    Language(
        "Scala",
        ".scala .sc",
        "scala",
        comments=("comment", "block_comment"),
        strings=("string", "interpolated_string"),
        directives=r"//> using",
        containers=("object_definition", "class_definition", "trait_definition"),
    ),
    Language(
        "Dart",
        ".dart",
        "dart",
        strings=("string_literal",),
        either_quote=_PLAIN_TEXT,
        containers=("class_declaration",),
    ),
    Language("Lua", ".lua", "lua", strings=("string",), either_quote=_ANY_TEXT),
    Language(
        "Haskell",
        ".hs",
        "haskell",
        comments=("comment", "haddock"),
        containers=("declarations",),
        indentation_matters=True,
    ),
    Language("Solidity", ".sol", "solidity", containers=("contract_declaration",)),
    Language("Nix", ".nix", "nix", strings=("string_expression", "indented_string_expression")),
    Language("HCL", ".tf .hcl", "hcl", strings=("heredoc_template",), containers=("body",)),
    Language(
        "Component",
        ".vue .svelte",
        "html",
        embedded=(({"kind": "raw_text", "inside": {"kind": "script_element"}}, "TypeScript"),),
    ),
    Language("HTML", ".html .htm", "html", "markup"),
    Language("CSS", ".css", "css", "markup", strings=("string_value",), either_quote=_ANY_TEXT),
    Language(
        "YAML",
        ".yml .yaml",
        "yaml",
        "config",
        indentation_matters=True,
        strings=("block_scalar", "double_quote_scalar", "single_quote_scalar"),
        either_quote=_PLAIN_TEXT,
        directives=r"#cloud-config",
        fatal=r"(?m)^(?:[ \t]|[?:-](?=[ \t])){120}",
        containers=("document", "block_node", "block_mapping"),
        bare_values=True,
    ),
    Language("JSON", ".json .jsonc", "json", "config", strings=("string",), containers=("object",)),
    Language(
        "TOML",
        ".toml",
        role="config",
        comments=(_HASH,),
        strings=(_TRIPLE, r"'''(?s:.*?)(?:'''|\Z)", _DOUBLE, r"'[^'\n]*+'?"),
        heading=_SECTION,
    ),
    Language(
        "INI",
        ".ini .cfg .conf .properties .service .example .sample .template",
        role="config",
        comments=(r"(?m:^[ \t]*[#;].*)",),
        heading=_SECTION,
        bare_values=True,
    ),
    Language(
        "XML",
        ".xml .csproj .props .plist",
        role="config",
        comments=(r"<!--(?s:.*?)(?:-->|\Z)",),
        strings=(r"<!\[CDATA\[(?s:.*?)(?:\]\]>|\Z)",),
    ),
    Language(
        "Dockerfile",
        "dockerfile containerfile .dockerfile",
        role="config",
        comments=(_HASH_LINE,),
        directives=r"#\s*(syntax|escape)\s*=",
        bare_values=True,
    ),
    Language(
        "Make",
        "makefile gnumakefile justfile .mk cmakelists.txt .cmake",
        role="config",
        comments=(_HASH_LINE,),
        heading=r"^([\w./-]++):(?!=)",
        indentation_matters=True,
        bare_values=True,
    ),
    Language(
        "SQL",
        ".sql",
        comments=(r"--.*", _BLOCK),
        strings=(r"'[^']*+'?", r'"[^"\n]*+"?', r"`[^`\n]*+`?"),
        directives=r"/\*[+!]|--\s*(\+goose|\+migrate|migrate:|name:)",
        heading=r"(?i)^(?:create|alter) (?:or replace |unique )?\w+ (?:if not exists )?([\w.]+)",
    ),
    Language(
        "Schema",
        ".proto .prisma .thrift",
        comments=(_SLASHES, _BLOCK),
        strings=(_DOUBLE, _SINGLE),
        heading=r"^(?:message|service|enum|model|struct) (\w+)",
    ),
    Language(
        "GraphQL",
        ".graphql .gql",
        comments=(_HASH,),
        strings=(_TRIPLE, _DOUBLE),
        heading=r"^(?:type|input|enum|interface|query|mutation) (\w+)",
    ),
    Language(
        "Zig",
        ".zig",
        comments=(_SLASHES,),
        strings=(r"\\\\.*", _DOUBLE, _SINGLE),
        heading=r"^(?:pub )?(?:fn|const|var) (\w+)",
    ),
    # Where a marker may also stand in code, only a line that starts with it is a comment.
    Language(
        "Other with slashes",
        ".groovy .gradle .m .mm .fs .gleam .v .d .astro",
        comments=(r"(?m:^[ \t]*//.*)",),
        strings=(_TRIPLE,),
    ),
    Language(
        "Other with hashes",
        ".pl .pm .r .jl .nim .cr .gd .ps1 .psm1 .fish .tcl",
        comments=(r"(?m:^[ \t]*#(?: .*)?$)",),
        strings=(_TRIPLE,),
    ),
    Language("Erlang", ".erl .hrl", comments=(r"(?m:^[ \t]*%.*)",)),
    Language("Lisp", ".clj .cljs .cljc .el .lisp .scm .rkt", comments=(r"(?m:^[ \t]*;.*)",)),
    Language("Other", ".ml .mli .elm .vb .pas .f90 .erb .heex .razor .cshtml", comments=()),
)

BY_NAME = {language.name: language for language in LANGUAGES}
_BY_FILE = {name: language for language in LANGUAGES for name in language.files.split()}


def language_of(path: str) -> Language | None:
    name = path[path.rfind("/") + 1 :].lower()
    return _BY_FILE.get(name) or _BY_FILE.get(name[name.rfind(".") :])
