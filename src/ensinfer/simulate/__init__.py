"""Networks and expression data whose truth is known: for the demo, for tests, for training and for benchmarks."""
