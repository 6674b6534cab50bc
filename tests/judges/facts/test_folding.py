import pytest

from specdrift.code.literals.folding import fold, fold_text
from specdrift.code.literals.units import Amount


@pytest.mark.parametrize(
    ("text", "value", "dimension"),
    [
        ("30 * 60_000", 1_800_000, ""),
        ("10 << 20", 10 * 2**20, ""),
        ("2 ** 3 + 4 * (1 - 3)", 0, ""),
        ("0x1F", 31, ""),
        ("1'000UL", 1000, ""),
        ("5 as u64", 5, ""),
        ("Some(-1.5f32)", -1.5, ""),
        ("datetime.timedelta(hours=1, minutes=30)", 5400, "time"),
        ("time.Duration(30) * time.Second", 30, "time"),
        ("std::time::Duration::from_millis(250)", 0.25, "time"),
        ("TimeUnit.MINUTES.toMillis(30)", 1800, "time"),
        ("2.hours.total_seconds()", 7200, "time"),
        ("30min", 1800, "time"),
        ("10.megabytes", 10 * 2**20, "size"),
        ("4 * KB", 4096, "size"),
    ],
)
def test_constant_expressions_have_a_value(text, value, dimension):
    assert fold(text) == Amount(value, dimension)


@pytest.mark.parametrize(
    "text",
    ["retry(3)", "x + 1", "1 / 0", "9 ** 9 ** 9 ** 9", "(" * 199, "1 < 2", "", "1e999 - 1e999"],
)
def test_anything_else_has_none(text):
    assert fold(text) is None


def test_names_are_looked_up():
    assert fold("2 * limits.BASE", {"limits.BASE": Amount(21)}.get) == Amount(42)


def test_strings_may_be_quantities():
    assert fold_text("1h30m") == Amount(5400, "time")
    assert fold_text("10 MB") == Amount(10 * 2**20, "size")
    assert [fold_text(text) for text in ("", "3 apples", "1.2.3", "1h2mb")] == [None] * 4


@pytest.mark.parametrize(
    ("schedule", "seconds"),
    [
        *(("* * * * *", 60), ("*/15 * * * *", 900), ("5 */6 * * *", 21_600), ("0 3 * * *", 86_400)),
        *(("*/30 * * * * *", 30), ("0 0/5 * * * ?", 300), ("0 9 * * MON", 604_800)),
        *(("0 9 * * 1-5", None), ("0 0 1 * *", None), ("*/5 9 * * *", None), ("3 * *", None)),
    ],
)
def test_a_cron_schedule_is_the_time_between_its_runs(schedule, seconds):
    assert fold_text(schedule) == (seconds and Amount(seconds, "time"))
