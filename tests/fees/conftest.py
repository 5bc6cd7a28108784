import pytest

from tests.fees.markets import Directory, desk_of
from touchline.valuation.appraisal import appraise


@pytest.fixture(scope="session")
def desk(tiny_ledger, tiny_models, as_of):
    return desk_of(tiny_ledger, tiny_models, as_of)


@pytest.fixture(scope="session")
def names(tiny_events):
    return Directory(tiny_events)


@pytest.fixture(scope="session")
def priced(tiny_ledger, desk):
    """The career of each player who would cost a fee."""
    careers = tiny_ledger.careers
    fees = appraise(careers, desk.context, desk.models, desk.day)["fee"]
    return [careers.only([one]) for one, fee in zip(careers.player_ids, fees, strict=True) if fee]
