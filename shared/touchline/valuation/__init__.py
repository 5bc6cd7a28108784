"""From features and models to the answers that users read."""
