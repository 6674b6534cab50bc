"""`specdrift server`: test a System One server, repair one, or stand in for one."""

import gc
import re
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from specdrift.commands import flags
from specdrift.judges.http.addresses import is_loopback
from specdrift.judges.systemone.keys import Key, checked_key
from specdrift.judges.systemone.providers import PROVIDERS, server_root, variable
from specdrift.model.problems import SpecdriftError
from specdrift.reports.output import write

if TYPE_CHECKING:
    from specdrift.server.service import Service

app = typer.Typer(help="Test a System One server, repair one, or stand in for one.")

LOOPBACK = "127.0.0.1"
_JEV = PROVIDERS["typesafe"]

Url = Annotated[
    str, typer.Argument(metavar="URL", help="The server's address, such as http://127.0.0.1:8080.")
]
HostOption = Annotated[str, typer.Option("--host", help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65_535, help="The port; 0 takes any free one.")]
ClientKey = Annotated[str | None, typer.Option(help="Make clients send this key.")]
KeyVariable = Annotated[
    str | None, typer.Option(metavar="NAME", help="Read that key from this environment variable.")
]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Log each request on stderr.")]
Timeout = Annotated[
    float, typer.Option(min=0.001, metavar="SECONDS", help="The time for one reply.")
]


@app.command()
def test(
    url: Url,
    key: Annotated[str | None, typer.Option(help="The server's key, if it needs one.")] = None,
    key_env: KeyVariable = None,
    model: Annotated[str, typer.Option(metavar="NAME", help="The model to ask.")] = "jev-latest",
    timeout: Timeout = 120,
    concurrency: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most requests at once.")
    ] = 8,
    sdk: Annotated[
        bool, typer.Option("--sdk/--no-sdk", help="Also call it with typesafe-sdk, or do not.")
    ] = False,
    format: Annotated[
        Literal["terminal", "json", "markdown", "badge", "github"],
        typer.Option(help="What to print: terminal, json, markdown, badge, github."),
    ] = "terminal",
    json: Annotated[
        bool, typer.Option("--json", help="Print one JSON document. With a path, write it there.")
    ] = False,
    output: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[FORMAT=]PATH", help="Also write a report: .json, .md, .txt or .svg (a badge)."
        ),
    ] = None,
    markdown: Annotated[
        str | None, typer.Option(metavar="PATH", help="Also write a Markdown report.")
    ] = None,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The Markdown report's title.")
    ] = None,
    evidence: Annotated[
        int, typer.Option(min=0, metavar="N", help="The failures to show for each requirement.")
    ] = 2,
    badge: Annotated[
        bool, typer.Option("--badge", help="Also print a badge for a README, in Markdown.")
    ] = False,
) -> None:
    """Test a server for conformance. Exit 1 means it failed, 2 unreachable, and 3 incomplete."""
    gc.freeze()  # a short run, in which sweeping the imported modules would take a fifth
    from specdrift.commands.conformance import examine_and_report
    from specdrift.server.conformance.client import ConformanceOptions
    from specdrift.server.conformance.rendering import DEFAULT_LAYOUT, Layout

    options = ConformanceOptions(url, _key(key, key_env, "--key"), model, timeout, concurrency, sdk)
    outputs = [*(output or ()), *([f"markdown={markdown}"] if markdown else ())]
    layout = Layout(title or DEFAULT_LAYOUT.title, evidence)
    shown = "json" if json else format
    raise typer.Exit(examine_and_report(options, shown, outputs, layout, badge))


@app.command()
def spec(json: flags.Json = False) -> None:
    """List the requirements that a server is tested against."""
    from specdrift.server.conformance.rendering import requirements_as_json, requirements_as_text

    write(requirements_as_json() if json else requirements_as_text())


@app.command()
def proxy(
    url: Url,
    host: HostOption = LOOPBACK,
    port: Port = 8788,
    key: ClientKey = None,
    key_env: KeyVariable = None,
    upstream_key: Annotated[
        str | None, typer.Option(metavar="KEY", help="The key to send upstream.")
    ] = None,
    upstream_key_env: KeyVariable = None,
    upstream_key_header: Annotated[
        str | None, typer.Option(metavar="NAME", help="Send it in this header, not as a bearer.")
    ] = None,
    upstream_model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Ask for this model, whichever the client names."),
    ] = None,
    upstream_path: Annotated[
        str, typer.Option(metavar="PATH", help="Where the upstream server answers.")
    ] = "/v1/systemone",
    split: Annotated[
        bool, typer.Option("--split", help="Send each question alone, so that none sways another.")
    ] = False,
    renormalize: Annotated[
        bool, typer.Option("--renormalize", help="Rescale probabilities whatever their sum.")
    ] = False,
    timeout: Timeout = 120,
    verbose: Verbose = False,
) -> None:
    """Serve a conforming API in front of a server that does not conform."""
    from specdrift.server.proxy.service import Proxy
    from specdrift.server.proxy.upstream import ProxySettings

    if upstream_key_header and not re.fullmatch(r"[A-Za-z0-9_-]+", upstream_key_header):
        hint = "Give the name alone, such as x-api-key; the key goes in --upstream-key."
        raise SpecdriftError("usage", "--upstream-key-header is not a header's name.", hint)
    settings = ProxySettings(
        url=server_root(url, "URL"),
        path=f"/{upstream_path.lstrip('/')}",
        key=_key(upstream_key, upstream_key_env, "--upstream-key"),
        key_header=upstream_key_header,
        model=upstream_model,
        split=split,
        renormalize=renormalize,
        timeout=timeout,
    )
    client_key = _key(key, key_env, "--key")
    _serve(Proxy(settings, client_key.value if client_key else None), host, port, verbose)


@app.command()
def mock(
    host: HostOption = LOOPBACK,
    port: Port = 8787,
    key: ClientKey = None,
    answers: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A JSON file of scripted answers.")
    ] = None,
    fault: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME[:N]", help="Misbehave, or only N times."),
    ] = None,
    list_faults: Annotated[bool, typer.Option("--list-faults", help="List the faults.")] = False,
    latency: Annotated[
        float, typer.Option(min=0, metavar="MS", help="Milliseconds before each reply.")
    ] = 0,
    noise: Annotated[
        float,
        typer.Option(
            min=0, max=10, metavar="SD", help="Standard deviation of noise on each logit."
        ),
    ] = 0,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of that noise.")] = 0,
    max_tokens: Annotated[
        int, typer.Option(min=1, metavar="N", help="The budget for a state and a question.")
    ] = _JEV.window,
    verbose: Verbose = False,
) -> None:
    """Serve made-up answers, for tests. The first line of output is its URL."""
    from specdrift.server.mock.answers import load_script
    from specdrift.server.mock.catalogue import fault_table, parse_fault
    from specdrift.server.mock.service import Mock

    if list_faults:
        write(fault_table())
        return
    script = load_script(answers) if answers else None
    service = Mock(key, script, latency / 1000, noise, seed, max_tokens)
    for written in fault or ():
        service.fault(*parse_fault(written))
    _serve(service, host, port, verbose)


def _key(value: str | None, name: str | None, flag: str) -> Key | None:
    """Only a key that is named here: a provider's is never sent to just any server."""
    if name is not None and value is not None:
        raise SpecdriftError("usage", f"{flag} and {flag}-env name two keys.", "Give one.")
    if name is not None:
        return checked_key(variable(name) or "", name)
    return None if value is None else checked_key(value, flag)


def _serve(service: "Service", host: str, port: int, verbose: bool) -> None:
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise SpecdriftError(
            "usage",
            "This command needs the `server` extra, which is not installed.",
            "In specdrift's checkout, run `uv tool install '.[server]'`, or the same with pip.",
        )
    from specdrift.server.hosting import Host

    hosted = Host(service, host, port, verbose)
    typer.echo(hosted.url)
    if service.key is None and not is_loopback(hosted.url):
        typer.echo("warning: anyone who can reach this address can use it; see --key.", err=True)
    hosted.serve()
