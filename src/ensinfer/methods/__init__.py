"""The registry of level-1 methods. Rules, help, the config schema and the docs' tables all come from it."""

from ensinfer.errors import unknown
from ensinfer.methods import (
    bayes_lag,
    bayes_steady,
    correlation,
    dyngenie3,
    genie3,
    grisli,
    grnboost2,
    grnvbem,
    inferelator,
    leap,
    outpredict,
    pidc,
    portia,
    ppcor,
    scns,
    scode,
    scribe,
    sincerities,
    singe,
)
from ensinfer.methods.base import Method

METHODS: dict[str, Method] = {
    module.METHOD.name: module.METHOD
    for module in (
        genie3,
        grnboost2,
        pidc,
        ppcor,
        leap,
        scode,
        sincerities,
        scribe,
        grisli,
        grnvbem,
        singe,
        inferelator,
        outpredict,
        correlation,
        dyngenie3,
        bayes_lag,
        bayes_steady,
        portia,
        scns,
    )
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise unknown("method", name, METHODS)
    return METHODS[name]
