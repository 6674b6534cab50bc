import pytest

from specdrift.reports.formats import render
from tests.reports.results import OUTAGE, check, erred, judged, result

RUN = result(
    judged("sends mail", reasoning="`confirm` calls the mailer."),
    judged("is fast", status="inconclusive", reason="refused", reasoning="No limit is stated."),
    erred()._replace(check=check("logs out", kind="assertion")),
    errors=(OUTAGE,),
)


@pytest.mark.parametrize("format", ["terminal", "concise", "markdown"])
def test_a_refusal_has_its_reason_and_an_error_its_assertion(format):
    report = render(format, RUN)
    assert "No limit is stated." in report and "logs out" in report


def test_markdown_has_the_reasoning_of_a_pass():
    assert "calls the mailer." in render("markdown", RUN)
