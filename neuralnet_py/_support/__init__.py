"""Checks of arguments, warnings and other plumbing, which know nothing of networks."""
