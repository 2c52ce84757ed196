"""The parts of the fault run: its load, its faults, and the checks of what happened."""
