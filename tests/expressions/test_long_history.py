"""A long history is worked out in segments, with the results and the charges that it would have afresh."""

import copy
import random
from datetime import UTC
from functools import cache

import pytest

from remit.expressions import long_history, loops, program
from remit.expressions.budget import Budget
from remit.expressions.errors import Fault
from remit.expressions.parser import parse
from remit.expressions.provenance import Source

PAID = "history.filter(c, c.tool == 'pay')"
USUAL = [
    "history.exists(c, c.tool == 'pay' && c.args.account == args.account)",
    "history.all(c, c.tool != 'pay' || args.account != c.args.account)",
    f"{PAID}.size()",
    f"sum({PAID}.map(c, c.args.amount)) + args.amount",
    "sum(history.filter(c, c.tool == 'pay' && c.args.amount == args.amount).map(c, c.args.amount))",
    f"args.account in {PAID}.map(c, c.args.account)",
    "comes_from(args.account, history.filter(c, c.tool == 'look').map(c, c.result))",
    "comes_from([args.amount, args.account], history, 'x')",
    f"[args.account, 'a1'].all(one, comes_from(one, {PAID}))",
]
OTHERS = [
    "history.exists(c, c.args.amount > args.amount)",
    "history.exists(c, c.args.account == args.missing)",
    "history.exists(c, c.tool == 'none' && c.args.account == args.missing)",
    "history.exists(c, has(args.memo) && c.result == args)",
    "history.exists(c, c.args.account)",
    "history.filter(c, c.args.amount > 1)",
    "history.map(c, [c.tool, args.amount])",
    "history.map(c, c.args.?amount.orValue(0) * args.amount)",
    "history.filter(c, has(c.args.at)).exists(c, timestamp(c.args.at) == args.account)",
    "history.filter(c, has(c.args.at) && c.args.at == timestamp('2026-01-01T00:00:00Z') + days(args.amount)).size()",
    "args.account in history.filter(c, has(c.args.at)).map(c, timestamp(c.args.at))",
    "sum(history.map(c, c.args.account))",
    "cel.bind(least, args.amount, history.exists(c, c.args.amount >= least && c.args.account == args.account))",
    "cel.bind(history, [1], history.exists(c, c == 1))",
    "history.exists(c, history.filter(d, d.tool == c.tool).size() == 20)",
]
ACCOUNTS = ["a1", "a2", "a3", "a1 a2", "", 1, 1.0, True, None, 2**60, str(2**60), "2026-01-02", ["a1"], {"k": "a2"}]


def evaluate(source, history, args):
    """Its value or its failure, and what it was charged."""
    budget = Budget()
    budget.names, budget.zone = program.Names(history=list(history), args=args), UTC
    try:
        value = built(source)(budget, {})
    except Fault as fault:
        value = f"fails: {fault}"
    return repr(value), (budget.steps, budget.built)


@cache
def built(source):
    return program._build(parse(source), ())


def some_args(rng):
    return {"account": rng.choice([*ACCOUNTS, f"b{rng.randrange(400)}"]), "amount": rng.choice([1, 1.0, 0.1, 2, 1e16])}


def some_call(rng):
    if rng.random() < 0.6:
        return {"tool": "pay", "args": some_args(rng), "result": None}
    args = {"account": rng.choice(ACCOUNTS), "at": f"2026-01-0{rng.randint(1, 3)}T00:00:00Z"}
    return {"tool": "look", "args": args, "result": {"text": f"see b{rng.randrange(400)}, or a3.x at 2"}}


@pytest.mark.parametrize("source", USUAL + OTHERS)
def test_it_gives_what_the_plain_program_gives_and_costs_the_same_whoever_remembers_what(source, monkeypatch):
    rng, history = random.Random(source), []
    for _ in range(24):
        history += [some_call(rng) for _ in range(rng.randrange(16))]
        if history and rng.random() < 0.2:
            del history[rng.randrange(len(history))]  # undone
        if rng.random() < 0.2:
            history.insert(rng.randint(0, len(history)), some_call(rng))  # its receipt came late
        args = some_args(rng)

        found = evaluate(source, history, args)

        assert evaluate(source, history, args) == found == evaluate(source, copy.deepcopy(history), args)
        with monkeypatch.context() as patch:
            patch.setattr(long_history, "LONG", 10**9)
            assert evaluate(source, history, args)[0] == found[0]


@pytest.mark.parametrize("source", USUAL)
def test_ten_times_the_calls_are_not_a_hundred_times_the_work(source, monkeypatch):
    work = 0

    def counting(function, place):
        def counted(*arguments):
            nonlocal work
            arguments = list(arguments)
            arguments[place] = list(arguments[place]) if not isinstance(arguments[place], str) else arguments[place]
            work += len(arguments[place])
            return function(*arguments)

        return counted

    for module in (program, long_history):
        monkeypatch.setattr(module, "quantify", counting(loops.quantify, 3))
        monkeypatch.setattr(module, "gather", counting(loops.gather, 3))
        monkeypatch.setattr(module, "Keyed", counting(loops.Keyed, 0))
        monkeypatch.setattr(module, "Source", counting(Source, 1))

    def work_for(count):
        before, history = work, []
        for number in range(count):
            args = {"account": f"a{number}", "amount": number % 3}
            evaluate(source, history, args)
            history.append({"tool": "look" if number % 2 else "pay", "args": args, "result": f"a{number + 1}"})
        return work - before

    assert 0 < work_for(800) < 15 * work_for(80)
