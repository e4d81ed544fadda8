"""What the App does: one module for each event, with its route and its job."""
