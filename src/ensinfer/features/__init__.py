"""The registry of the feature blocks that `context` weighs a pair's score against."""

from ensinfer.features import blended_score, chromosome, expression, layer_scores, modules, other_regulators
from ensinfer.features.base import Block

BLOCKS: dict[str, Block] = {
    module.BLOCK.name: module.BLOCK
    for module in (blended_score, expression, layer_scores, modules, other_regulators, chromosome)
}
