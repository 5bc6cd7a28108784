"""The API's routes, by topic."""
