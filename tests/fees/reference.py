"""Features worked out slowly and plainly from events, to hold the fast ones against."""

from datetime import date
from math import log, nan

from tests.fees.markets import of
from touchline import events

YEAR = 365.25


class Reference:
    def __init__(self, told):
        self.players = {one.id: one for one in of(events.Player, told)}
        self.values, self.moves, self.matches = (
            sorted(of(kind, told), key=lambda event: event.date)
            for kind in (events.MarketValue, events.Transfer, events.Match)
        )
        self.deals = [
            move
            for move in self.moves
            if (move.fee_eur or 0) >= 100_000 and move.kind in ("permanent", "unknown")
        ]
        self.eves = {deal.id: self.valuations(deal.player_id, deal.date, 1) for deal in self.deals}

    def valuations(self, player_id, day, days_before=0):
        """As (days ago, log euros), oldest first."""
        his = [((day - one.date).days, one) for one in self.values if one.player_id == player_id]
        return [(ago, log(one.value_eur)) for ago, one in his if ago >= days_before]

    def player(self, player_id, day):
        values = self.valuations(player_id, day)

        def value(days_before):
            return ([nan] + [level for ago, level in values if ago >= days_before])[-1]

        moves = [one for one in self.moves if one.player_id == player_id and one.date <= day]
        sales = [one for one in moves if one.fee_eur and one.kind in ("permanent", "unknown")]
        return {
            "age": (day - self.players[player_id].born).days / YEAR,
            "day_of_year": (day - date(day.year, 1, 1)).days,
            "log_value": value(0) if values and values[-1][0] <= 365 else nan,
            "value_age": values[-1][0] / YEAR if values else nan,
            "years_valued": values[0][0] / YEAR if values else nan,
            "trend_half_year": value(0) - value(183),
            "trend_year": value(0) - value(366),
            "trend_two_years": value(0) - value(732),
            "last_change": values[-1][1] - values[-2][1] if len(values) > 1 else nan,
            "below_peak": max((level for _, level in values), default=nan) - value(0),
            "last_fee": log(sales[-1].fee_eur) if sales else nan,
            "years_since_bought": (day - sales[-1].date).days / YEAR if sales else nan,
        }

    def form(self, player_id, day):
        def total(field, first, end):
            played = (match for match in self.matches if first <= (day - match.date).days < end)
            lines = (line for match in played for line in match.lines)
            return sum(getattr(line, field) for line in lines if line.player_id == player_id)

        return {
            "minutes_last_year": total("minutes", 0, 365),
            "minutes_year_before": total("minutes", 365, 730) or nan,
            "goals_last_year": total("goals", 0, 365),
            "assists_last_year": total("assists", 0, 365),
            "recent_minutes": total("minutes", 0, 90),
        }

    def buyer(self, club_id, day):
        bought = [one for one in self.deals if one.to_club_id == club_id and one.date < day]
        weights = {one.id: 0.5 ** ((day - one.date).days / 730) for one in bought}
        above = sum(weights[one.id] * log(one.fee_eur / 1e6) for one in bought)
        premiums = {one.id: gap for one in bought if (gap := self.premium(one)) is not None}
        premium = sum(weights[one] * gap for one, gap in premiums.items())
        return {
            "buyer_fees": log(1e6) + above / (sum(weights.values()) + 1.5),
            "buyer_premium": premium / (sum(weights[one] for one in premiums) + 3),
            "buyer_record": max(
                (log(one.fee_eur * weights[one.id]) for one in bought), default=nan
            ),
        }

    def premium(self, deal):
        if not (values := self.eves[deal.id]) or values[-1][0] > 366:
            return None
        dearer = values[-1][1] - log(2e6)
        older = (deal.date - self.players[deal.player_id].born).days / YEAR - 24
        usual = -0.17 + (0.12 if dearer > 0 else -0.37) * dearer - 0.074 * older
        return max(-1.5, min(log(deal.fee_eur) - values[-1][1] - usual, 1.5))
