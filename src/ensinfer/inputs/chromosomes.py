"""Finding one file's chromosomes in another: chr1, Chr01, 1 and I."""

import re
from collections.abc import Callable, Iterable

from ensinfer.errors import InputError, some

UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
ROMAN = {"x" * (number // 10) + UNITS[number % 10]: str(number) for number in range(1, 40)}
ORGANELLES = dict.fromkeys(("m", "mito", "mitochondrion", "mitochondria"), "mt") | {"c": "pt", "chloroplast": "pt"}


def _bare(name: str) -> str:
    """ENA writes ENA|AL009126|AL009126.3."""
    name = re.sub(r"^chr(omosome)?[_.-]?|\.\d+$", "", name.strip("|").split("|")[-1].casefold())
    return ORGANELLES.get(name, name.lstrip("0"))


def _arabic(name: str) -> str:
    return ROMAN.get(_bare(name), _bare(name))


def match_chromosomes(names: Iterable[str], source: str, others: Iterable[str], other_source: str) -> dict[str, str]:
    """Names to the others' names. A looser reading applies only to what is left, so X is 10 only if there is no X."""
    names, others = list(dict.fromkeys(names)), list(dict.fromkeys(others))
    matched: dict[str, str] = {}
    readings: tuple[Callable[[str], str], ...] = (str, _bare, _arabic)
    for reading in readings:
        taken = set(matched.values())
        free: dict[str, list[str]] = {}
        for other in others:
            if other not in taken:
                free.setdefault(reading(other), []).append(other)
        for name in names:
            if name not in matched and len(free.get(reading(name), ())) == 1:
                matched[name] = free[reading(name)][0]
    if not matched:
        raise InputError(
            f"{source} and {other_source} share no chromosome: one has {some(names, 3)}, the other {some(others, 3)}. "
            "Take both from the same provider and assembly"
        )
    return matched
