"""The contract, earlier moves and loans.

In the public data only players with a future have a transfer history. That is harmless for fees,
where every player has one, but a model of anyone else could read the future from these columns
merely being known.
"""

import numpy as np

from touchline.features.table import Columns, Moment, log_euros

TOPICS = {
    "contract_years": "Contract",
    "years_at_club": "Time at the club",
    "moves": "Time at the club",
    "last_fee": "Last fee",
    "years_since_bought": "Last fee",
    "last_premium": "Last fee",
    "rise_since_bought": "Last fee",
    "value_over_last_fee": "Last fee",
    "on_loan": "Loans",
    "loans": "Loans",
    "years_since_loan": "Loans",
    "value_when_loaned": "Loans",
    "rise_since_loaned": "Loans",
}


def columns(moment: Moment) -> Columns:
    now, value = moment.situation, moment.log_value
    last_fee, when_bought = log_euros(now["last_fee"]), log_euros(now["value_when_bought"])
    # An option to buy is priced when the loan begins.
    when_loaned = np.where(moment.lately_on_loan, log_euros(now["value_when_loaned"]), np.nan)
    return {
        "contract_years": -moment.years_since(now["contract_until"]),
        "years_at_club": moment.years_since(now["joined_on"]),
        "moves": now["moves"],
        "last_fee": last_fee,
        "years_since_bought": moment.years_since(now["bought_on"]),
        "last_premium": last_fee - when_bought,
        "rise_since_bought": value - when_bought,
        "value_over_last_fee": value - last_fee,
        "on_loan": now["on_loan"],
        "loans": now["loans"],
        "years_since_loan": moment.years_since(now["loan_seen_on"]),
        "value_when_loaned": when_loaned,
        "rise_since_loaned": value - when_loaned,
    }
