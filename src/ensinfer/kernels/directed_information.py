"""Nearest-neighbour estimates of conditional mutual information, for sixteen sources at a time."""

from typing import Any

import numpy as np

from ensinfer.kernels.jit import inner, kernel
from ensinfer.kernels.lanes import LANES, any_lane, lane, load, splat, where


@inner
def _gap(one: Any, other: Any) -> Any:
    return where(one > other, one - other, other - one)


@inner
def _in_order(one: Any, other: Any) -> tuple[Any, Any]:
    return where(one > other, other, one), where(one > other, one, other)


@inner
def _fifth_nearest(sources: np.ndarray, point: int, neighbours: np.ndarray, distances: np.ndarray) -> Any:
    """Neighbours come nearest first in the other coordinates, so the scan can stop early."""
    own = load(sources, point * LANES)
    first = second = third = fourth = fifth = splat(np.inf)
    for neighbour in neighbours:
        at_least = splat(distances[neighbour])
        if not any_lane(fifth > at_least):
            break
        if neighbour != point:
            distance = _in_order(_gap(load(sources, neighbour * LANES), own), at_least)[1]
            first, distance = _in_order(first, distance)
            second, distance = _in_order(second, distance)
            third, distance = _in_order(third, distance)
            fourth, distance = _in_order(fourth, distance)
            fifth, distance = _in_order(fifth, distance)
    return fifth


@kernel
def _summed_digammas(
    sources: np.ndarray,
    joint: np.ndarray,
    joint_order: np.ndarray,
    given: np.ndarray,
    given_order: np.ndarray,
    digammas: np.ndarray,
) -> np.ndarray:
    totals = np.zeros((len(sources), LANES))
    zero, one = splat(np.int32(0)), splat(np.int32(1))
    for point in range(len(joint)):
        for group in range(len(sources)):
            values = sources[group]
            own, radius = load(values, point * LANES), _fifth_nearest(values, point, joint_order[point], joint[point])
            n_z = n_xz = n_yz = n_xyz = zero - one  # the point itself will be counted
            for neighbour in given_order[point]:
                in_z = splat(given[point, neighbour]) <= radius
                if not any_lane(in_z):
                    break
                in_x = where(_gap(load(values, neighbour * LANES), own) <= radius, one, zero)
                in_yz = splat(joint[point, neighbour]) <= radius
                n_z, n_xz = n_z + where(in_z, one, zero), n_xz + where(in_z, in_x, zero)
                n_yz, n_xyz = n_yz + where(in_yz, one, zero), n_xyz + where(in_yz, in_x, zero)
            for at in range(LANES):
                with_source = digammas[np.uint32(lane(n_xyz, at))] - digammas[np.uint32(lane(n_xz, at))]
                without = digammas[np.uint32(lane(n_yz, at))] - digammas[np.uint32(lane(n_z, at))]
                totals[group, at] += with_source - without
    return totals.ravel()


def in_lanes(sources: np.ndarray) -> np.ndarray:
    """Sources x points, regrouped so that one load gives a point's value in sixteen sources."""
    padded = np.pad(sources, ((0, -len(sources) % LANES), (0, 0)))
    return np.ascontiguousarray(padded.reshape(-1, LANES, sources.shape[1]).swapaxes(1, 2)).reshape(
        len(padded) // LANES, -1
    )


def conditional_information(sources: np.ndarray, target: np.ndarray, conditions: np.ndarray) -> np.ndarray:
    """I(source; target | conditions) in nats, from 5 neighbours in the maximum norm, for each of `in_lanes`."""
    given = np.zeros((len(target), len(target)))
    for condition in conditions:
        np.maximum(given, np.abs(condition[:, None] - condition), out=given)
    joint = np.maximum(given, np.abs(target[:, None] - target))
    digammas = np.concatenate([[0, 0], np.cumsum(1 / np.arange(1, len(target)))])  # less a constant, which cancels
    return _summed_digammas(sources, joint, joint.argsort(), given, given.argsort(), digammas) / len(target)
