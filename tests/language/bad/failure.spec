## Where We Need to Be

- The member has been told.

## How We Get There

Failure:
- Verificaton failure: undo.
- Tool failure: udno.
- Stale state: escalate to libarians.
- Unknown member: fail.
- Unknown outcome: continue.
- Cancelled: retry.
- Broken invariant: continue.
- Denied action: skip.
- Any other failure: retry.
- No progress: fail.
- No progress: undo.
- Give up.
