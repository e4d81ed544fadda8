"""What people said about commits, and which commits that is about now."""
