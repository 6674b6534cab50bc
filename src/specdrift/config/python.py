"""Running a Python config."""

import os
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from types import ModuleType

from specdrift.model.problems import SpecdriftError

_MODULE = "specdrift_config"
_ONE_AT_A_TIME = threading.RLock()


def run_config(name: str, text: str, disk_path: str) -> object:
    """The value that the code gives to `config`, as the data that TOML would give."""
    module = ModuleType(_MODULE)
    module.__file__ = disk_path
    try:
        with _leaving_no_trace(module):
            exec(compile(text, name, "exec", dont_inherit=True), vars(module))
            config = _plain(vars(module).get("config"))
    except (Exception, SystemExit) as error:
        raise _failure(name, error) from None
    if not isinstance(config, dict):
        hint = "Write `config = Config(targets={...})`, with Config imported from specdrift."
        raise SpecdriftError("config", f"{name} does not set `config` to a Config.", hint)
    return config


@contextmanager
def _leaving_no_trace(module: ModuleType) -> Iterator[None]:
    """A config may change what the whole process shares, so one runs at a time and is undone."""
    with _ONE_AT_A_TIME, ExitStack() as undo:
        if not _host_has_threads():
            undo.enter_context(_silenced())
        undo.callback(_return_to, os.getcwd())
        undo.callback(_forget_imports, list(sys.path), set(sys.modules))
        undo.callback(setattr, sys, "dont_write_bytecode", sys.dont_write_bytecode)
        sys.dont_write_bytecode = True  # no .pyc in the working tree
        # Dataclasses look their module up by name.
        undo.callback(sys.modules.pop, _MODULE, None)
        sys.modules[_MODULE] = module
        yield


def _host_has_threads() -> bool:
    """Whether we are a library in a threaded program, whose own output must not be lost."""
    current = threading.current_thread()
    return any(thread is not current and not thread.daemon for thread in threading.enumerate())


@contextmanager
def _silenced() -> Iterator[None]:
    """No output, even from a child process, to spoil a report."""
    with ExitStack() as undo:
        sink = undo.enter_context(open(os.devnull, "w", encoding="utf-8"))
        for descriptor in (1, 2):
            original = os.dup(descriptor)
            undo.callback(os.close, original)
            undo.callback(os.dup2, original, descriptor)
            os.dup2(sink.fileno(), descriptor)
        undo.enter_context(redirect_stdout(sink))
        undo.enter_context(redirect_stderr(sink))
        yield


def _return_to(folder: str) -> None:
    if os.getcwd() != folder:
        os.chdir(folder)


def _forget_imports(search_path: list[str], loaded: set[str]) -> None:
    """Drop what came from the folders that a config added, or the next would get its `helper`."""
    added = {os.path.abspath(folder) for folder in sys.path if folder not in search_path}
    new = set(sys.modules) - loaded
    own = {name for name in new if "." not in name and added & _folders_holding(name)}
    for name in new:
        if name.partition(".")[0] in own:
            del sys.modules[name]
    sys.path[:] = search_path


def _folders_holding(name: str) -> set[str]:
    spec = getattr(sys.modules.get(name), "__spec__", None)
    if spec is None:
        return set()
    places = spec.submodule_search_locations or [spec.origin]
    return {os.path.dirname(os.path.abspath(place)) for place in places if place}


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fsdecode(value).replace(os.sep, "/")
    return value


def _failure(name: str, error: BaseException) -> SpecdriftError:
    from traceback import walk_tb

    frames = walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == name]
    detail = str(error)
    if isinstance(error, SyntaxError) and not lines:
        lines, detail = [error.lineno or 1], error.msg
    place = f"{name}:{lines[-1]}" if lines else name
    message = f"{place}: {type(error).__name__}: {detail[:500]}".rstrip(":. ")
    return SpecdriftError("config", f"{message}.", "Fix the config: it is run as Python.")


def key_lines(text: str) -> dict[str, int]:
    """The line of each dotted key that the source spells out, as a keyword or in a dictionary."""
    import ast

    tree = ast.parse(text)
    values = {
        target.id: node.value
        for node in tree.body
        if isinstance(node, ast.Assign | ast.AnnAssign)
        for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
        if isinstance(target, ast.Name)
    }
    lines = {}
    pending = [("", values.pop("config", None))]
    for prefix, node in pending:
        if isinstance(node, ast.Name):
            node = values.pop(node.id, None)
        entries: list[tuple[object, int, ast.expr]] = []
        if isinstance(node, ast.Call):
            entries = [(keyword.arg, keyword.lineno, keyword.value) for keyword in node.keywords]
        elif isinstance(node, ast.Dict):
            pairs = zip(node.keys, node.values, strict=True)
            entries = [(k.value, k.lineno, v) for k, v in pairs if isinstance(k, ast.Constant)]
        for key, line, value in entries:
            lines[f"{prefix}{key}"] = line
            pending.append((f"{prefix}{key}.", value))
    return lines
