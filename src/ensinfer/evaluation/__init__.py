"""How good each predictor is on regulators that it has not seen."""
