"""Walk-forward evaluation: each prediction uses only what was known before its date."""
