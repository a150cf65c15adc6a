"""The `remit` command."""


def main() -> None:
    from remit.cli.streams import streams

    streams.install()

    from remit.cli.app import run

    run()
