"""`doctor`."""

import typer

from remit.cli.options import OPERATE, AsJson
from remit.cli.output import print_json, say

app = typer.Typer()


@app.command(rich_help_panel=OPERATE)
def doctor(context: typer.Context, as_json: AsJson = False) -> None:
    """Check the project, the ledger, Temporal and the workers, and say how to fix what is wrong."""
    import asyncio
    from dataclasses import asdict

    from remit.cli.checkup import examine
    from remit.cli.session import logs

    with logs():
        findings = asyncio.run(examine(context.obj))
    ok = all(finding.status != "failed" for finding in findings)
    if as_json:
        print_json({"ok": ok, "checks": [asdict(finding) for finding in findings]})
    else:
        for finding in findings:
            say(f"{finding.status:<8} {finding.check:<18} {' '.join(finding.detail.split())}")
            if finding.fix:
                say(f"{'':<27} fix: {finding.fix}")
    raise typer.Exit(0 if ok else 1)
