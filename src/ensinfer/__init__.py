"""Ensemble inference of gene regulatory networks."""
