"""Finding one file's names in another."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
DATE = re.compile(
    rf"\d{{1,2}}[-./ ]({MONTHS})([-./ ]\d+)?|({MONTHS})[-./ ]\d{{1,2}}|\d{{4}}-\d\d-\d\d( 00:00:00)?|\d+/\d+/\d+",
    re.I,
)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


class Names:
    """Positions by exact name or, where only one name could be meant, by name in another case."""

    def __init__(self, names: Sequence[str]) -> None:
        self.exact = {name: position for position, name in enumerate(names)}
        spellings = Counter(_folded(name) for name in self.exact)
        self.loose = {_folded(name): at for name, at in self.exact.items() if spellings[_folded(name)] == 1}

    def find(self, name: str) -> int:
        """-1 if absent."""
        return self.exact[name] if name in self.exact else self.loose.get(_folded(name), -1)

    def __contains__(self, name: str) -> bool:
        return self.find(name) >= 0

    def count(self, names: Iterable[str]) -> int:
        return sum(name in self for name in set(names))

    def in_other_case(self, names: Iterable[str]) -> list[str]:
        return sorted(name for name in set(names) if name not in self.exact and name in self)


def repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def dates_among(names: Iterable[str]) -> list[str]:
    """Names that a spreadsheet has turned into dates, such as MARCH1 into 1-Mar."""
    return [name for name in names if DATE.fullmatch(name)]
