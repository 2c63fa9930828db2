"""Level 2: learning from the assayed regulators how to combine the methods' scores."""
