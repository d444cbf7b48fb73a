"""Data, labels, formulas and the coding of predictors."""
