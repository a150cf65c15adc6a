"""Each module here has an `app` of commands. They import what they need when they run, so that `--help` is quick."""
