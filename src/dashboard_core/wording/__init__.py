"""Labels, rounding, CSV and Excel."""
