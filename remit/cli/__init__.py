"""The `remit` command."""


def main() -> None:
    from remit.cli.app import run

    run()
