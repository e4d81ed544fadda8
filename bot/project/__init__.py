"""One repository: locating it, its settings and its caches."""
