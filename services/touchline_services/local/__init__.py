"""A whole system on one machine, without root or Docker."""
