"""Running git: the only code that starts it."""
