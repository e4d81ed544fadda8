"""The pages that create the GitHub App from its manifest."""
