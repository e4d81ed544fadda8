"""SZZ: from a fix to the commits suspected of causing its bug."""
