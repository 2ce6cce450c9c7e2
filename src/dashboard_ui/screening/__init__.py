"""The parts of the Trial screening page."""
