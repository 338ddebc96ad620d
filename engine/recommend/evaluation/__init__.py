"""Tests learners and baselines on visits that were kept out of training."""
