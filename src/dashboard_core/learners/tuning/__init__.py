"""Searching for settings: grid, random and genetic."""
