"""Preparing predictors, learned from training rows only."""
