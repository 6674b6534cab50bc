"""Whether a route that lost a handler or a caller is still served."""

import re

from specdrift.code.parsed.file import ParsedFile
from specdrift.code.surface.routes import ROUTE
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.change.events import Event
from specdrift.judges.facts.change.handlers import handlers_in
from specdrift.judges.facts.matching import segments
from specdrift.judges.facts.occurrences import occurrences_in
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.words import pieces


def has_a_handler(fact: Fact, event: Event, change: TargetChange) -> bool:
    return _is_route(fact) and _is_served_in(fact, _files_for(fact, event, change))


def is_still_served(fact: Fact, event: Event, change: TargetChange) -> bool:
    if change.whole.serves(fact.text):
        return True
    files = _files_for(fact, event, change)
    if _is_route(fact) and _is_served_in(fact, files):
        return True
    if event.old.use != ROUTE:
        sites = occurrences_in(fact, files)
        return any(fact.method in pieces(site.file.lines[site.line - 1]) for site in sites)
    # One that had the whole path may have been a copy of one that is mounted there.
    was_whole = segments(event.old.text or "") == segments(fact.text)
    for file in (file for file in files if file is not event.hunk.new.file):
        for handler in handlers_in(file).ending(fact):
            if change.whole.is_new(handler.site) or (was_whole and not handler.prefixes):
                return True
    return _may_be_registered_anew(fact, event, change)


def _may_be_registered_anew(fact: Fact, event: Event, change: TargetChange) -> bool:
    """There are more ways to register a handler than we read, so any new sign of it will do."""
    last = segments(fact.text).strip("/*").rpartition("/")[2]
    has_successor = bool(event.new or event.method)
    for file, text in change.whole.added_beside_handlers.items():
        if last in text and re.search(rf"""["'`/]{re.escape(last)}(?:["'`]|/[^\w])""", text):
            return True
        is_near = file is event.hunk.new.file or file.path not in change.whole.before.code.snapshot
        if is_near and not has_successor and fact.method in pieces(text):
            return True
    return False


def _is_route(fact: Fact) -> bool:
    return fact.kind == "path" and fact.text.startswith("/")


def _is_served_in(fact: Fact, files: list[ParsedFile]) -> bool:
    return any(each.serves(fact) for file in files for each in handlers_in(file).ending(fact))


def _files_for(fact: Fact, event: Event, change: TargetChange) -> list[ParsedFile]:
    words = pieces(f"{fact.method} {fact.text}")
    likely = change.whole.everything.likeliest(words, event.old.file.path)
    return [*change.whole.files_added_to, *likely]
