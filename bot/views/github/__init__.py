"""What the App writes on GitHub."""
