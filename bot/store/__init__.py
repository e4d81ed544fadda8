"""The durable tables: what people said, and the App's state."""
