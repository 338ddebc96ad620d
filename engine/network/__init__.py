"""Bayesian networks of pages: counts, the learners, parameters and inference."""
