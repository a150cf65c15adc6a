---
kind: conversation
---

# Talk about a job

Inputs:
- job: text

Permissions:
- May call `look_up` when `args.job == inputs.job`.
- May call `add_note` when `args.job == inputs.job`, without approval.

Limits:
- At most 1000 calls of `add_note`.
