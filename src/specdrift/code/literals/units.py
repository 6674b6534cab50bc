"""Units of measure, as specs and identifiers spell them."""

from functools import lru_cache
from itertools import takewhile
from math import isclose
from typing import Literal, NamedTuple

from specdrift.text.words import pieces

Dimension = Literal["", "time", "size", "ratio", "length", "screen", "money"]


class Amount(NamedTuple):
    """With a dimension, `value` is in seconds, bytes, wholes, characters or a currency."""

    value: float
    dimension: Dimension = ""


_SPELLINGS: tuple[tuple[Amount, str], ...] = (
    (Amount(1e-9, "time"), "ns nano nanos nanosecond nanoseconds"),
    (Amount(1e-6, "time"), "µs usec micros microsecond microseconds"),
    (
        Amount(1e-3, "time"),
        "ms msec msecs milli millis millisecond milliseconds milissegundos milisegundos"
        " millisekunden millisecondes мс 毫秒 ミリ秒 밀리초",
    ),
    (
        Amount(1, "time"),
        "s sec secs second seconds segundo segundos seconde secondes secondi sekunde sekunden"
        " секунд секунды 秒 초",
    ),
    (
        Amount(60, "time"),
        "m min mins minute minutes minuto minutos minuti minuten минут минуты 分 分钟 分鐘 분",
    ),
    (
        Amount(3600, "time"),
        "h hr hrs hour hours hora horas heure heures stunde stunden час часа часов"
        " 小时 小時 時間 시간",
    ),
    (
        Amount(86400, "time"),
        "d day days dia dias día días jour jours giorni tage tagen день дня дней 天 日 일",
    ),
    (Amount(604800, "time"), "week weeks semana semanas semaine semaines woche wochen 周 週間"),
    (Amount(1, "size"), "byte bytes octets байт 字节 バイト 바이트"),
    (Amount(2**10, "size"), "kb kib kilobyte kilobytes ko кб"),
    (Amount(2**20, "size"), "mb mib megabyte megabytes mo мб"),
    (Amount(2**30, "size"), "gb gib gigabyte gigabytes гб"),
    (Amount(2**40, "size"), "tb tib terabyte terabytes"),
    (Amount(1, "screen"), "px dp"),
    (Amount(1, "money"), "$ € £ dollar dollars usd euro euros eur pound pounds gbp"),
    (Amount(0.01, "money"), "cent cents pence centavos céntimos centimes"),
    (Amount(0.01, "ratio"), "% ％ percent pct percentage"),
    (
        Amount(1, "length"),
        "char chars character characters digit digits caracteres caractères caratteri"
        " zeichen символов символа 文字 字符 个字符 자",
    ),
)
UNITS = {word: unit for unit, words in _SPELLINGS for word in words.split()}

# A bare number may be in any of these.
_USUAL: dict[Dimension, tuple[float, ...]] = {
    "time": (1, 1e-3, 60, 3600, 86400),
    "size": (1, 2**10, 2**20),
    "ratio": (1, 0.01),
    "money": (1,),  # or else 50 could become 5000 unseen
}
_IMPLYING: dict[Dimension, str] = {
    "time": "timeout ttl interval delay duration expiry expires expiration age sleep cooldown"
    " backoff period lifetime deadline wait window",
    "length": "length len",
    "size": "size",
    "ratio": "ratio fraction",
}
_IMPLIED = {word: dimension for dimension, words in _IMPLYING.items() for word in words.split()}
# In an identifier these are more often a minimum or a variable than a unit.
_AMBIGUOUS = frozenset(("min", "m", "h", "d", "mo", "ko", "char", "dia", "dp", "px"))


@lru_cache(maxsize=1 << 12)
def unit_in(name: str) -> Amount | None:
    """The unit that a name such as `timeout_ms` gives to its number."""
    words = pieces(name.replace("MiB", "MB").replace("KiB", "KB"))
    for position, word in reversed(list(enumerate(words))):
        if word not in UNITS or word in _AMBIGUOUS or words[position - 1] == "per":
            continue
        # `USD_RATE_TTL` is no sum of money.
        must_be_last = word == "s" or UNITS[word] == UNITS["$"]
        if not must_be_last or 0 < position == len(words) - 1:
            return UNITS[word]
    return None


def dimension_implied_by(name: str) -> Dimension:
    return next((_IMPLIED[word] for word in reversed(pieces(name)) if word in _IMPLIED), "")


@lru_cache(maxsize=1 << 12)
def is_a_count(name: str) -> bool:
    """As `MAX_ATTEMPTS` and `TRIES_FOR_LOGIN` are, and `PAUSE_BETWEEN_ATTEMPTS` is not."""
    *rest, last = list(takewhile("for".__ne__, pieces(name))) or [""]
    is_timed = "between" in rest or "after" in rest or dimension_implied_by(name)
    return last in ("attempts", "retries", "tries", "count") and not is_timed


def scales(stated: Amount, held: Amount | None) -> list[float]:
    """What one `stated` unit may come to, in code whose numbers are in `held` or in anything."""
    if held and held.dimension != stated.dimension:
        counts = {held.dimension, stated.dimension} == {"size", "length"}
        return [1.0] if counts or not stated.dimension else []
    units = (held.value,) if held else (stated.value, *_USUAL.get(stated.dimension, ()))
    ratios = [stated.value / unit for unit in units if held or unit <= stated.value or unit == 1]
    if stated.dimension == "size":
        # A megabyte is a million bytes as often as it is 2 ** 20.
        ratios += [1000.0 ** round((int(ratio).bit_length() - 1) / 10) for ratio in ratios]
    return ratios


def equal(one: float, other: float) -> bool:
    return isclose(one, other, rel_tol=1e-12)


def numeral(value: float) -> str:
    return f"{value:.12g}"
