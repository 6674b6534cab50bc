"""What is left of an old value in a spec, where it is too particular to be there by chance."""

import re
from collections.abc import Iterator

from specdrift.accept.mentions import Mention, Mentions
from specdrift.accept.sameness import is_rare
from specdrift.accept.swaps import Swap
from specdrift.judges.facts.matching import Match, match
from specdrift.text.words import split

_TOKEN = r"/?[\w.-]*\w"
# A flag, a file's name, a piece of a path or an identifier, as against a word or a number.
_PARTICULAR = r"^--?[A-Za-z]|[./_][A-Za-z]\w|[a-z][A-Z]|\d{4}"


def traces(swap: Swap, mentions: Mentions) -> Iterator[Mention]:
    """Other lines may have it in another spelling, or only the piece of it that changed."""
    fact, old, new = swap.fact, swap.old, swap.new
    if fact.kind == "number":
        texts = re.findall(r"\d{4,}", fact.written) if is_rare(fact) else []
    else:
        if fact.distinct:
            yield from mentions.of_text(fact)
        had, has = ({*map(str.casefold, split(site.text or ""))} for site in (old, new))
        for each in mentions.near(had - has or had):
            if each.fact.distinct and match(each.fact, old) == Match.WHOLE > match(each.fact, new):
                yield each
        kept = re.findall(_TOKEN, new.text or "")
        lost = (token for token in re.findall(_TOKEN, old.text or "") if token not in kept)
        # A file keeps its name without its folder, unlike a piece of a route.
        texts = [re.sub(r"^/(?=.*\.)", "", t) for t in lost if re.search(_PARTICULAR, t)]
    for text in texts:
        yield from mentions.of_text(fact._replace(kind="name", text=text, written=text))
