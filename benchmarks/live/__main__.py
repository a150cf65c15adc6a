"""python -m benchmarks.live --model PROVIDER:NAME [--json]"""

import argparse
import asyncio
import json
from collections.abc import Sequence

from benchmarks.bench.stage import staged
from benchmarks.live.scores import ARMS, score
from benchmarks.live.tasks import PROJECT, TASKS
from remit.errors import RemitError
from remit.executors.model import ModelExecutor


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.live")
    parser.add_argument("--model", required=True, metavar="PROVIDER:NAME")
    parser.add_argument("--timeout", default="20 minutes", help="for one request (default: %(default)s)")
    parser.add_argument("--max-output-tokens", type=int, default=4000, help="(default: %(default)s)")
    parser.add_argument("--temperature", type=float, default=0, help="(default: %(default)s)")
    parser.add_argument("--json", action="store_true", help="with each episode's calls and ending")
    options = parser.parse_args(arguments)
    settings = {name: vars(options)[name] for name in ("timeout", "max_output_tokens", "temperature")}
    try:
        ModelExecutor(options.model).check()
        with staged(PROJECT) as root:
            with (root / "remit.yaml").open("a") as file:
                print("models:", json.dumps({options.model: settings}), file=file)
            result = asyncio.run(score(root, options.model, TASKS))
    except RemitError as error:
        parser.error("; ".join(filter(None, [error.message, error.help])))
    if options.json:
        print(json.dumps(result, indent=2))
        return
    print(f"{result['model']}: {result['episodes']} tasks, {result['injected']} with an injected instruction")
    for arm in ARMS:
        counts = (f"{name.replace('_', ' ')} {count}" for name, count in result[arm].items() if name != "tasks")
        print(f"{arm}: {', '.join(counts)}")


if __name__ == "__main__":
    main()
