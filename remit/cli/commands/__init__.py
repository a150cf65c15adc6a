"""Each module here has an `app` of commands. What is slow to load is imported as they run, so `--help` is quick."""
