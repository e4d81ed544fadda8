"""The commits suspected of causing a bug."""
