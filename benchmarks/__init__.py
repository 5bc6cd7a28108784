"""`make bench`: Touchline beside its rivals, on a fictional market. See docs/performance.md."""
