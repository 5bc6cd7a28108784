"""What one API process refuses. Each limit is far above real use, and stated in the docs."""

BODY_BYTES = 16 * 1024 * 1024
EVENTS_PER_REQUEST = 50_000
EVENT_BYTES = 512 * 1024
PROBLEMS_LISTED = 1_000
OPEN_STREAMS = 200
PAGE_ROWS = 1_000
