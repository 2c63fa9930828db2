"""Finding one file's gene names in another."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.dataset import Dataset

MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
DATE = re.compile(
    rf"\d{{1,2}}[-./ ]({MONTHS})([-./ ]\d+)?|({MONTHS})[-./ ]\d{{1,2}}|\d{{4}}-\d\d-\d\d( 00:00:00)?|\d+/\d+/\d+",
    re.I,
)
# ENSG00000141510.17, AT1G01010.2, Zm00001d027230_T001; but AC004556.1 and AC004556.3 are two genes of one clone.
VERSIONED = re.compile(r"(?![a-z]{1,2}\d{5,6}\.)(.*\d{5})(?:(?:\.t?\d+)+|_[tp]\d+|-r[a-z])", re.I)
COMPLEXES = 0.05  # of a column's cells, at most
MIXED_CASE = 0.05  # with this share of either initial, as in the fly, the initial's case tells genes apart


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def unversioned(name: str) -> str:
    return match[1] if (match := VERSIONED.fullmatch(name)) else name


def _initials_matter(names: Iterable[str]) -> bool:
    words = [name for name in names if name[:1].isalpha() and not name.isupper() and not re.search(r"\d{4}", name)]
    lower = sum(name[0].islower() for name in words)
    return min(lower, len(words) - lower) >= max(2, MIXED_CASE * len(words))


class Names:
    """Genes by name or, where only one could be meant, by an alias, in another case or in another version.

    `others` are genes that exist but have no position, so that their names are never taken for another's.
    """

    def __init__(self, names: Sequence[str], aliases: Mapping[str, str] = {}, others: Iterable[str] = ()) -> None:
        self.positions = {name: position for position, name in enumerate(names)}
        self.own = {name: name for name in (*others, *names)}
        self.exact = {**aliases, **self.own}

    @classmethod
    def of(cls, dataset: Dataset) -> Names:
        return cls(dataset.genes, dataset.aliases, dataset.dropped_genes)

    def _index(self, key: Callable[[str], str], spellings: Mapping[str, str]) -> dict[str, str]:
        """A key that several genes share leads to none."""
        index: dict[str, str] = {}
        for spelling, gene in spellings.items():
            if index.setdefault(key(spelling), gene) != gene:
                index[key(spelling)] = ""
        return index

    @cached_property
    def _any_case(self) -> dict[str, str]:
        return self._index(folded, self.exact)

    @cached_property
    def _any_version(self) -> dict[str, str]:
        return self._index(lambda name: folded(unversioned(name)), self.exact)

    @cached_property
    def _case_matters(self) -> bool:
        return _initials_matter(self.exact)

    def spelling(self, name: str) -> str:
        """The gene's own name, whether or not it has a position; "" if no one gene is meant."""
        if name in self.exact:
            return self.exact[name]
        if self._case_matters and name[:1].swapcase() + name[1:] in self.exact:
            return ""
        return self._any_case.get(folded(name)) or self._any_version.get(folded(unversioned(name)), "")

    def resembles(self, name: str) -> bool:
        """Whether any gene is spelt so, but for case or version."""
        return folded(unversioned(name)) in self._any_version

    def check_isoforms(self, source: str, names: Iterable[str]) -> None:
        unmatched = [name for name in names if not self.spelling(name) and self.resembles(name)]
        stems = (
            Counter(folded(unversioned(gene)) for gene in self.own if gene != unversioned(gene)) if unmatched else {}
        )
        if split := [name for name in unmatched if name == unversioned(name) and stems.get(folded(name), 0) > 1]:
            raise InputError(
                f"{source}: {some(split, 3)} could each be any of several isoforms in the matrix. "
                "Set --duplicates sum to add the isoforms of each gene"
            )

    def find(self, name: str) -> int:
        """-1 if absent."""
        return self.positions.get(self.spelling(name), -1)

    def spellings(self, names: Iterable[str]) -> dict[str, str]:
        """For all names of one file. A file that has both dl and Dl means two genes."""
        given = dict.fromkeys(names)

        def is_other_gene(name: str) -> bool:
            twin = name[:1].swapcase() + name[1:]
            return name not in self.exact and twin in self.exact and twin in given

        return {name: "" if is_other_gene(name) else self.spelling(name) for name in given}

    def find_all(self, names: Sequence[str]) -> np.ndarray:
        positions = {name: self.positions.get(gene, -1) for name, gene in self.spellings(names).items()}
        return np.array([positions[name] for name in names], np.int64)

    def __contains__(self, name: str) -> bool:
        return self.find(name) >= 0

    def count(self, names: Iterable[str]) -> int:
        """How many of the names mean a gene, with a position or without."""
        return sum(bool(self.spelling(name)) for name in set(names))

    def inexact(self, names: Iterable[str]) -> list[str]:
        """Those that match only in another case or version."""
        return sorted(name for name, gene in self.spellings(names).items() if gene and name not in self.exact)


def aliases_of(genes: Sequence[str], *columns: Iterable[Iterable[str]]) -> dict[str, str]:
    """Each column holds further names for every gene. Earlier columns win; a name of two genes means neither."""
    aliases: dict[str, str] = {}
    for column in columns:
        found: dict[str, str] = {}
        for gene, names in zip(genes, column, strict=True):
            for name in names:
                if name and found.setdefault(name, gene) != gene:
                    found[name] = ""
        aliases = found | aliases
    own = set(genes)
    return {name: gene for name, gene in aliases.items() if gene and name not in own}


def names_in_cells(cells: Sequence[str], genes: Names) -> dict[str, list[str]]:
    """The names in each cell of a column. A rare "flhD;flhC" among single names is one complex, not a list."""
    names = {
        cell: [cell] if cell in genes.exact else [name for part in re.split("[;,|]", cell) if (name := part.strip())]
        for cell in set(cells)
    }
    lists = [cell for cell in cells if len(names[cell]) > 1]
    if len(lists) < COMPLEXES * len(cells) and not any(re.search("[ ,|]", cell) for cell in lists):
        names |= {cell: [cell] for cell in lists}
    return names


def repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def dates_among(names: Iterable[str]) -> list[str]:
    """Names that a spreadsheet has turned into dates, such as MARCH1 into 1-Mar."""
    return [name for name in names if DATE.fullmatch(name)]
