"""Subgroups, sites, rebuilds and other cohorts: each with its job and its tables."""
