"""Trains every model that the records allow."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from touchline.context import Context
from touchline.days import day_of
from touchline.errors import NotEnoughDataError
from touchline.ledger.book import Ledger
from touchline.models import Models
from touchline.models.fee_training import Examples, FeeTrainer


def train(ledger: Ledger, as_of: date, progress: Callable[[str], None] = lambda _: None) -> Models:
    """From what is dated before ``as_of``. The same records always give the same bytes."""
    progress("Rating clubs and indexing prices")
    context = Context.build(ledger, day_of(as_of))
    models = Models(as_of, missing=[])
    for subject, add in _STEPS.items():
        progress(f"Training the {subject} model")
        try:
            models = add(models, ledger, context)
        except NotEnoughDataError as error:
            models = replace(models, missing=[*models.missing, str(error)])
    if len(models.missing) == len(_STEPS):
        raise NotEnoughDataError(
            f"Nothing can be trained as of {as_of}: {'; '.join(models.missing)}"
        )
    return models


def _with_fees(models: Models, ledger: Ledger, context: Context) -> Models:
    fee, record = FeeTrainer(Examples.gather(ledger.careers, context)).train(context.day)
    return replace(models, fee=fee, fee_record=record)


_STEPS: dict[str, Callable[[Models, Ledger, Context], Models]] = {"fee": _with_fees}
