"""The HTTP door: an API for programs and pages for people, under the same rules."""
