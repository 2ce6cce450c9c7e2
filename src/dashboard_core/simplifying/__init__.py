"""Simpler models: how few predictors will do, and a points score for paper."""
