"""The C core, in Python terms."""
