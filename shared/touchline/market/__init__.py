"""The market behind the forecasts: trends, flows, clubs and the networks that deals form."""
