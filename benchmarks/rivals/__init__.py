"""Other ways to build the same thing, on Touchline's own decoder, features and models."""
