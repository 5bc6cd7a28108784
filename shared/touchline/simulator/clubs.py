"""Countries, their clubs, and how wealth and league places change from season to season."""

import numpy as np

from touchline.kernels import Floats, Integers
from touchline.simulator.sizes import Size
from touchline.simulator.tables import NO_LEAGUE

# Wealth is on the scale of skill: a club tends to field players about as good as it is rich.
RICHEST_LEAGUE, POOREST_LEAGUE, ABROAD = 1.3, -0.1, -0.6
CLUB_SPREAD = 0.55
RELEGATION_COST = 0.5

FORTUNE_MEMORY, CLUB_FORTUNE, COUNTRY_FORTUNE = 0.8, 0.1, 0.1
"""Good and bad times: the share that lasts into the next season, and each season's shocks."""

CLUBS_PER_RELEGATION = 7
CLUBS_PER_CUP_PLACE = 3


class Pyramid:
    """Every club. Country ``n`` has league ``n``; as many countries again have no league."""

    def __init__(self, rng: np.random.Generator, size: Size) -> None:
        self._rng, self._size = rng, size
        self.countries = 2 * size.leagues
        at_home = np.repeat(np.arange(size.leagues), size.clubs + size.lower_clubs)
        abroad = np.repeat(np.arange(size.leagues, self.countries), size.foreign_clubs)
        self.country: Integers = np.concatenate([at_home, abroad])
        economies = np.full(self.countries, ABROAD)
        economies[: size.leagues] = np.linspace(RICHEST_LEAGUE, POOREST_LEAGUE, size.leagues)
        self._means = economies[self.country] + rng.normal(0, CLUB_SPREAD, len(self.country))
        self._fortune = np.zeros(len(self.country))
        ladders = np.arange(len(at_home)).reshape(size.leagues, -1)
        self._ladders = _ranked(ladders, self._means)

    @property
    def members(self) -> Integers:
        """Each league's clubs this season, in the order in which they finished the last."""
        return self._ladders[:, : self._size.clubs]

    @property
    def league(self) -> Integers:
        """Each club's league this season, or `NO_LEAGUE`."""
        league = np.full(len(self.country), NO_LEAGUE)
        league[self.members] = self.country[self.members]
        return league

    @property
    def wealth(self) -> Floats:
        wealth: Floats = self._means + self._fortune - RELEGATION_COST * (self.league == NO_LEAGUE)
        return wealth

    @property
    def cup_entrants(self) -> Integers:
        """The best of each league last season: an even number, so that all can be paired."""
        places = 2 * max(1, self._size.clubs // CLUBS_PER_CUP_PLACE // 2)
        return self.members[:, :places].ravel()

    def end_season(self, merit: Floats) -> None:
        """Swap the clubs of least ``merit`` in each league for those of most below it."""
        size, rng = self._size, self._rng
        top = _ranked(self.members, merit)
        lower = _ranked(self._ladders[:, size.clubs :], merit)
        swaps = min(size.lower_clubs, -(-size.clubs // CLUBS_PER_RELEGATION))
        safe = size.clubs - swaps
        self._ladders = np.hstack(
            [top[:, :safe], lower[:, :swaps], top[:, safe:], lower[:, swaps:]]
        )
        self._fortune = (
            FORTUNE_MEMORY * self._fortune
            + rng.normal(0, CLUB_FORTUNE, len(self.country))
            + rng.normal(0, COUNTRY_FORTUNE, self.countries)[self.country]
        )


def _ranked(clubs: Integers, merit: Floats) -> Integers:
    return np.take_along_axis(clubs, np.argsort(-merit[clubs], axis=1, kind="stable"), axis=1)
