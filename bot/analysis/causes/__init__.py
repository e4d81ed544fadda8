"""What a fix tells: its cause, the releases that had the bug, and the branches that still do."""
