"""What the results pages share: their choosers, and how they show charts and tables."""
