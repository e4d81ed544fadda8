"""Facts about a change that a reviewer can check."""
