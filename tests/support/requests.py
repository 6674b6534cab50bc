"""Requests made from spec text, and a repository large enough to be ranked and sliced."""

import json
import random

from specdrift.code.files import searchable
from specdrift.evidence.requests import EvidenceRequest, Query
from specdrift.specs.parse import parse_spec
from specdrift.specs.selection import select

SPEC = """\
# Shop

- REQ-1: An idle session MUST expire after 30 minutes.
- REQ-2: A refund MUST be refused once the invoice is archived.
- REQ-3: The service MUST NOT log a card number.
"""
SESSIONS = """\
LIMIT = 30 * 60


def is_expired(session, now):
    idle = now - session.last_seen
    return idle > LIMIT
"""
REFUNDS = """\
def refund(invoice):
    if invoice.archived:
        raise Refused("too late")
    return invoice.pay_back()
"""


def request_for(code, spec=SPEC, paths=None, budget=24_000, spec_path="spec.md", **options):
    """Mapped if `paths` are given."""
    parsed = parse_spec(spec_path, spec)
    queries = [Query(r.id, r, prohibition=r.prohibition) for r in parsed.requirements]
    looked_in = searchable(code.snapshot.paths) if paths is None else paths
    excerpts = select(parsed, None).excerpts
    request = EvidenceRequest(queries, excerpts, looked_in, paths is not None, False, budget)
    return request._replace(**options)


def shown(evidence, part="code"):
    return "".join(json.loads(evidence.state)[part].values())


def made_up_words(seed, count):
    chance = random.Random(seed)
    return ["".join(chance.choices("bdfgkpvz", k=6)) for _ in range(count)]


def filler(seed, functions=12):
    """Code that shares no word with any spec."""
    words = iter(made_up_words(seed, functions * 13))
    return "".join(
        f"def {next(words)}(x):\n"
        + "".join(f"    x.{next(words)} = x.{next(words)}()\n" for _ in range(6))
        + "\n\n"
        for _ in range(functions)
    )


def shop(modules=12):
    files = {f"src/part{n:02}.py": filler(n) for n in range(modules)}
    return files | {"src/sessions.py": SESSIONS, "src/refunds.py": REFUNDS}
