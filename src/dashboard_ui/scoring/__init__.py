"""The parts of the Score people page."""
