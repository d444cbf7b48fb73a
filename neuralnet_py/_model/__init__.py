"""A trained model as plain data, and what is made from it."""
