"""`TF_target` as two names, though either may itself hold underscores."""

from collections import Counter

from ensinfer.errors import InputError


def split_edge_names(source: str, names: list[str]) -> list[tuple[str, str]]:
    """At the underscore whose two sides recur in the most other names."""
    ways = [[(name[:at], name[at + 1 :]) for at, char in enumerate(name) if char == "_"] for name in names]
    if [] in ways:
        raise InputError(
            f"{source}: the edge name {names[ways.index([])]!r} is not of the form TF_target, "
            "which this model needs. --model logistic takes any names"
        )
    regulators, targets = (Counter(way[side] for options in ways for way in options) for side in (0, 1))
    # A true cut leaves few distinct names on both sides; a false one leaves one side nearly unique.
    return [max(options, key=lambda way: min(regulators[way[0]], targets[way[1]])) for options in ways]
