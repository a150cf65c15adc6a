"""The JSON API. Each module has a `router`, which is served under /api behind a login."""
