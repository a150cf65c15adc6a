"""Publishing versions of specs and of the settings."""
