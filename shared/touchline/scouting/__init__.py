"""Finding players: by name, and by what a club is looking for."""
