"""The cohorts that come with the product, and their simulators."""
