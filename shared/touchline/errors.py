"""The errors that Touchline raises on purpose. Their messages are written for users."""


class TouchlineError(Exception):
    """The root of every error that a user can act on."""


class InvalidInputError(TouchlineError):
    """An event, file or question that cannot be used as it stands."""


class NotFoundError(TouchlineError):
    """A player, club or league that the records do not hold."""


class NotEnoughDataError(TouchlineError):
    """The records are too few to train or answer from. The message says what is missing."""


class UnavailableError(TouchlineError):
    """A part of the system cannot be reached or is not ready. Trying again may work."""
