"""Decides from facts and judgements whether a contract's goals are met. The executor's word plays no part."""

from remit.verifier.verdict import Verdict, goal_expressions, verify

__all__ = ["Verdict", "goal_expressions", "verify"]
