"""The ledger: winning records as packed facts, ready for batch arithmetic."""
