"""Setting the referee up on a machine. Not part of the wheel."""
