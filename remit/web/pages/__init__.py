"""The pages. Each module has a `router`, which is served behind a login, and may have a `NAV` link."""
