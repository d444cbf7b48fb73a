"""From R's formulas, or plain arrays, to what a network trains on.

`syntax` parses, `terms` expands the model's terms, `compiler` turns each variable into a tree
fitted to the data, `rows` chooses and checks the rows, and `design` assembles
the inputs and targets.
"""
