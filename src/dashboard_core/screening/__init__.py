"""Recruiting a trial: plans and invitation lists."""
