"""Timings, each as a ratio against a rival measured in the same run. Run one with `python -m benchmarks.NAME`."""
