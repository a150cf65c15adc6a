"""Random processes with choices, nested steps, results, timers, clean-up, paced retries and an organisation's rules."""

from dataclasses import replace

from tests.searching.process_description import ALWAYS, PACE, Condition, Input, Limit, Spec, Step
from tests.searching.process_generator import Generator

ON_INPUTS = Condition("over", 50), Condition("up to", 50), Condition("memo", "rent"), Condition("account", "A")


class FormsGenerator(Generator):
    most_calls, fewest_specs = 8, 1

    def spec(self, depth, within=()):
        spec = super().spec(depth, within)
        if spec.scripted or "repeat" in within:
            return spec
        steps = [one for step in spec.steps for one in self.wrapped(step, within)]
        if self.chance(0.4 if depth else 0.7):
            lock = [self.using("lock", within)] if self.chance(0.8) else []
            steps = [*lock, *steps, *self.cleanup(within)]
        spec = self.with_terms(replace(spec, steps=tuple(steps)))
        return replace(spec, company=self.company()) if not depth and self.chance(0.25) else spec

    def company(self):
        limit = self.maybe(0.3, Limit(self.random.choice(self.tools), 2, "calls"))
        return Spec("company", (), (), rules=(self.restriction(self.tools, True),), limits=(limit,) if limit else ())

    def wrapped(self, step, within):
        """The step, perhaps as a branch of a choice, and perhaps with a timer or a `Finish` after it."""
        if step.kind in ("wait", "repeat"):
            number = self.random.choice([step.number, 9])  # which it never reaches, so that it runs out
            fallback = self.branch(self.calls_step(within), within, self.maybe(0.2, *ON_INPUTS), otherwise=True)
            return [replace(step, guard=ALWAYS, number=number if fallback[0].guard == ALWAYS else 1), *fallback]
        steps = [step]
        if step.kind == "ask" and self.chance(0.3):
            steps = [replace(step, guard=ALWAYS, gives=True)]
            steps += self.branch(self.calls_step(within), within, Condition("picked", step.name))
            steps += self.branch(self.calls_step(within), within, None, otherwise=True)
        elif self.chance(0.4):
            steps = self.branch(step, within, self.guard(step))
            for guard in self.random.choice([[], [None], [None], [None], [self.guard(step), None]]):
                steps += self.branch(self.calls_step(within), within, guard, otherwise=True)
        if self.chance(0.2):
            steps.append(self.timer())
        return [*steps, self.plain("finish", guard=self.guard(step))] if self.chance(0.08) else steps

    def branch(self, step, within, guard, *, otherwise=False):
        opening = {"guard": guard or ALWAYS, "otherwise": otherwise}
        if self.chance(0.55):
            return [replace(step, **opening)]
        under = [replace(step, guard=ALWAYS)]
        if self.chance(0.2):
            under = self.branch(step, within, self.guard(step))
            under.append(replace(self.calls_step(within), otherwise=True))
        under += filter(None, [self.maybe(0.7, self.calls_step(within), self.plain("ask"), self.timer())])
        under += filter(None, [self.maybe(0.2 if guard else 0, self.plain("finish"))])
        return [self.plain("block", **opening), *(replace(one, depth=one.depth + 1) for one in under)]

    def guard(self, step):
        """Often one that the step itself makes false."""
        calls = [*step.calls, *(call for child in step.children for call in child.calls)]
        own = [Condition("unmade", call.site) for call in calls if call.tool in self.tools][:1]
        return self.random.choice([*ON_INPUTS, Condition("clear", "off"), Condition("held"), *own * 4])

    def timer(self):
        return self.plain("timer", number=self.random.choice([1, 30, Input("amount")]))

    def plain(self, kind, **parts):
        return Step(kind, f"step{next(self.numbers)}", **parts)

    def using(self, tool, within):
        return self.plain("calls", calls=(self.call(within, fixed=0.6)._replace(tool=tool),))

    def cleanup(self, within):
        steps = [self.using("unlock", within)]
        if self.chance(0.3):
            child = self.with_terms(Spec(f"part{next(self.numbers)}", ("account", "amount", "memo"), tuple(steps)))
            steps = [self.plain("run", children=(child,))]
        if self.chance(0.3):
            other = replace(self.calls_step(within), guard=self.maybe(0.3, *ON_INPUTS) or ALWAYS)
            steps.insert(self.random.randrange(2), other)
        return [replace(step, cleanup=True) for step in steps]

    def step(self, depth, within):
        return self.plain("wait") if self.chance(0.05) else super().step(depth, within)

    def with_terms(self, spec, counts=True):
        spec = super().with_terms(spec, counts)
        then = self.maybe(0.25, "fail", "undo", "escalate")
        paced = {"Tool failure": f"retry every {PACE} seconds for 2 minutes, then {then}"} if then else {}
        return replace(spec, failure=spec.failure | paced)

    def changed(self, top):
        work, cleanup = ([step for step in top.steps if step.cleanup == kind] for kind in (False, True))
        added = [self.calls_step(())] if self.chance(0.3) else []
        if self.chance(0.2):
            starts = [at for at, step in enumerate(work) if not (step.depth or step.otherwise)]
            work.insert(self.random.choice(starts), self.plain("ask"))
        return self.with_terms(replace(top, steps=(*work, *added, *cleanup)))
