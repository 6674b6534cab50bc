"""Results to render, built by hand so that every status and every hostile text is at hand."""

from specdrift.model.evidence import FactsReport, Finding, Location, Omission
from specdrift.model.problems import Problem
from specdrift.model.questions import Answer, Question, Thresholds, Usage
from specdrift.model.results import Check, Result, Shortlisted, Trial, Verdict
from specdrift.model.spec_changes import SpecChange
from specdrift.model.specs import Requirement
from specdrift.model.text import Span

SPEC, CODE = "docs/specs/auth.md", "src/auth/session.py"
SOURCE = '''\
"""Sessions."""

from datetime import timedelta

from auth import store

MAX_SESSIONS = 5
IDLE_TIMEOUT = timedelta(minutes=60)


def validate(token, now):
    session = store.find(token)
    if now - session.last_seen > IDLE_TIMEOUT:
        raise Expired(token)
    return session
'''
OUTAGE = Problem("unavailable", "The judge did not answer in 5 s.", "Try again later.", True)


def check(id="REQ-1", title="A revoked token MUST be refused.", line=12, path=SPEC, **fields):
    span = Span(path, line, line)
    requirement = Requirement(id, True, "MUST", span, f"- **{id}**: {title}", title, "f")
    made = Check(f"auth:{path}#{id}", "auth", id, "generated", "MUST", requirement, span, title)
    return made._replace(**fields)


def unjudged(id="REQ-1", facts=0, reason="no_model", **fields):
    made = Verdict(check(id), "unjudged", reason, "no model was asked", facts=FactsReport(facts))
    return made._replace(**fields)


def judged(id="REQ-1", probability=0.96, **fields):
    question = Question("noul", "Does a revoked token get refused?")
    answer = Answer("noul", "jev-1.13.0", probability)
    return Verdict(
        check(id),
        "pass",
        "holds",
        f"probability {probability}",
        judge="jev-1.13.0",
        question=question,
        answer=answer,
        threshold=0.85,
        trials=(Trial(question, (Span(CODE, 1, 15),), 1840, (answer,)),),
    )._replace(**fields)


def model_drift(id="REQ-AUTH-02", **fields):
    return judged(
        id,
        0.08,
        check=check(id, kind="written", thresholds=Thresholds(min_probability=0.85)),
        status="fail",
        reason="threshold",
        message="probability 0.08 is below 0.85",
        blocking=True,
        reference=0.96,
        locations=(Location(Span(CODE, 11, 15), "validate"),),
    )._replace(**fields)


def fact_drift(id="REQ-AUTH-03", line=8, **fields):
    message = "the spec says 30 minutes, the code now says 60"
    old, new = (f"IDLE_TIMEOUT = timedelta(minutes={minutes})" for minutes in (30, 60))
    location = Location(Span(CODE, line, line), "IDLE_TIMEOUT", old, new)
    return Verdict(
        check(id, "An idle session MUST expire after 30 minutes.", 21),
        "fail",
        "fact",
        message,
        blocking=True,
        judge="facts",
        locations=(location,),
        spec_line=21,
        facts=FactsReport(1, (Finding(True, "30 minutes", message, 21, location),)),
    )._replace(**fields)


def unsure(id="REQ-UNSURE"):
    message = "probability 0.61 is too close to call"
    return judged(id, 0.61, status="inconclusive", reason="uncertain", message=message)


def known(id="REQ-KNOWN"):
    return model_drift(id, reason="known", blocking=False)


def erred(id="REQ-ERROR"):
    return Verdict(check(id), "error", "error", OUTAGE.message)


def waived(id="REQ-WAIVED"):
    return Verdict(check(id), "waived", "waived", "waived: checked by the gateway")


def shortlisted(*verdicts):
    lines = fact_drift().locations
    return tuple(Shortlisted(v.check.key, v.check.requirement, lines) for v in verdicts)


def result(*verdicts, scope="staged", **fields):
    return Result(scope, verdicts, seconds=0.5)._replace(**fields)


def mixed():
    """One verdict of every group."""
    should = model_drift("REQ-SHOULD", blocking=False, sliced=True)
    return result(
        judged("REQ-PASS"),
        fact_drift(),
        model_drift(reasoning="`validate` never reads `session.revoked`."),
        should._replace(check=should.check._replace(level="SHOULD")),
        unsure(),
        known(),
        waived(),
        unjudged("REQ-UNJUDGED", facts=2),
        erred(),
        errors=(OUTAGE,),
        warnings=("This change removes the check REQ-OLD.",),
        omitted=(Omission("prod.env", "credentials"), Omission(CODE, "1 secret masked")),
        usage=Usage(1, 1840, 0.00008),
        sources={CODE: SOURCE},
        shortlist=shortlisted(fact_drift(), unjudged("REQ-UNJUDGED"), judged("REQ-PASS")),
    )


def saying(text):
    """A result with `text` in every field that a spec, a file name or a model can reach."""
    span = Span(text, 1, 1)
    hostile = check(text, text, 1, text, target=text, kind="written")
    drift = model_drift(
        check=hostile,
        message=text,
        judge=text,
        question=Question("choice", text),
        answer=Answer("choice", text, choice=text, probabilities=((text, 1.0),), confidence=1.0),
        locations=(Location(span, text, text, f"{text} 2"), Location(span, text)),
        reasoning=text,
        trials=(Trial(Question("noul", text), (span,), 1),),
    )
    others = [
        drift._replace(
            check=hostile._replace(key=f"{text}{reason}"),
            status=status,
            reason=reason,
            blocking=False,
        )
        for status, reason in [("inconclusive", "suspect"), ("fail", "known"), ("pass", "holds")]
    ]
    in_two_lines = hostile.requirement._replace(text=f"{text}\n{text}")
    return result(
        drift,
        *others,
        errors=(Problem("config", text, text),),
        warnings=(text,),
        omitted=(Omission(text, text),),
        sources={text: text},
        shortlist=(Shortlisted(others[0].check.key, in_two_lines, drift.locations),),
        spec_changes=(
            SpecChange(hostile.requirement, check(text, f"{text} 2", 1, text).requirement, (text,)),
        ),
    )
