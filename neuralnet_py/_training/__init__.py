"""The one pipeline from data to a fit."""
