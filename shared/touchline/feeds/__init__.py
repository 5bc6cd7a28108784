"""Live feeds: a vendor's deals and results, tied to known players and clubs, as events."""
