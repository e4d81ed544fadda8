"""Which commits are bug fixes, and which are worth asking about."""
