"""What a server's URL says about where it is."""

import re


def host_of(url: str) -> str | None:
    address = r"(?i:https?)://([\w.-]+|\[[\w:.]+\])(?::(\d{1,5}))?(?:/[^\s?#]*)?"
    found = re.fullmatch(address, url, re.ASCII)
    if found is None or int(found[2] or 0) > 65_535:
        return None
    return found[1].lower().rstrip(".")


def is_loopback(url: str) -> bool:
    host = host_of(url) or ""
    parts = host.split(".")
    numeric = len(parts) == 4 and all(part.isdecimal() for part in parts)
    return host in ("localhost", "[::1]") or (numeric and parts[0] == "127")
