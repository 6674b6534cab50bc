"""Which parts of a change concern which subjects."""

from collections.abc import Iterable
from typing import NamedTuple

from specdrift.evidence.changes import Changes
from specdrift.evidence.choosing import Chooser
from specdrift.evidence.requests import Query
from specdrift.evidence.search.ranking import Ranker
from specdrift.evidence.suspects import Suspect, Suspects
from specdrift.model.evidence import Passage

# A passage concerns a subject if it is so near the top of its ranking, in tokens and in score.
_NEAR_TOKENS = 5000
_NEAR_SHARE = 0.45
# In rare words shared. Code that carries the subject's ID sets the top of its ranking far higher.
_FAINT, _FAINT_BESIDE_TAG = 0.9, 2.5


class Bearing(NamedTuple):
    """The changed passages that concern a subject, best first."""

    added: tuple[Passage, ...] = ()
    removed: tuple[Passage, ...] = ()


def find_bearings(chooser: Chooser, changes: Changes) -> dict[str, Bearing]:
    """By the key of each subject that the change concerns."""
    if not (changes.added or changes.removed):
        return {}
    brief, suspects = chooser.brief, Suspects.shared(chooser.ranker, changes)
    beside = [suspect for suspect in suspects.changed if suspect.passage.span.path in brief.beside]
    found: dict[str, list[Suspect]] = {}
    likest: dict[Suspect, tuple[float, str]] = {}
    for subject in brief.subjects:
        likeness = suspects.likeness(chooser.queries[subject.key])
        found[subject.key] = [*_near(chooser, subject, suspects, likeness), *beside]
        # Mapped code implements the spec, so each change to it concerns at least one subject.
        for suspect, score in likeness.items() if brief.mapped else ():
            likest[suspect] = max(likest.get(suspect, (0, "")), (score, subject.key))
    for suspect, (_, key) in likest.items():
        found[key].append(suspect)
    return {key: _bearing(near, changes) for key, near in found.items() if near}


def _near(
    chooser: Chooser, subject: Query, suspects: Suspects, likeness: dict[Suspect, float]
) -> list[Suspect]:
    ranker = chooser.ranker
    if chooser.takes_any_code(subject):
        return suspects.changed
    if not chooser.is_narrow and _is_faint(ranker, subject, suspects, likeness):
        return []
    least = chooser.top_score(subject) * _NEAR_SHARE
    near, room = [], _NEAR_TOKENS
    for number, score in chooser.scores(subject).items():
        if room < 0 or score < least:
            least = max(least, score)
            break
        room -= ranker.index.tokens[number]
        if number in suspects.by_number:
            near.append(suspects.by_number[number])
    return near + [old for old, score in likeness.items() if old.removed and score > least]


def _is_faint(
    ranker: Ranker, subject: Query, suspects: Suspects, likeness: dict[Suspect, float]
) -> bool:
    """Whether the change is too unlike the subject to be worth a ranking, which takes time."""
    rare_words = max(likeness.values(), default=0) / ranker.rare_word
    if not _FAINT <= rare_words < _FAINT_BESIDE_TAG:
        return rare_words < _FAINT
    tagged = ranker.tagged(subject.requirement) if subject.requirement else []
    return bool(tagged) and not any(map(suspects.is_used_by, tagged))


def _bearing(near: Iterable[Suspect], changes: Changes) -> Bearing:
    added = [passage for passage, removed in near if not removed]
    removed = [passage for passage, removed in near if removed]
    added += [later for passage in removed for later in changes.later(passage)]
    return Bearing(tuple(dict.fromkeys(added)), tuple(dict.fromkeys(removed)))
