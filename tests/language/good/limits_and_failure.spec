## Where We Are

- The member is active.
- The member exists.

## Where We Need to Be

- The member has been told.

## How We Get There

Limits:
- At most 30 proposals.
- At most 3 proposals without progress.
- At most 50,000 tokens.
- At most 2.50 dollars of model spend.
- At most 1 call of `send_notice`.
- At most 5 calls of send_notice per 2 weeks, for each member_id, across all runs.
- At most $2,000 amount in charge, across all runs, per day.
- Finish within 1 hour 30 minutes.
- Finish by `date('2040-01-01')`.
- Approvals expire after an hour.
- Questions expire after 2 days.
- Escalations expire after 1 week.
- Provisional results are accepted.

Failure:
- Unknown member: skip.
- Unmet precondition: escalate.
- Nobody knows: leave it open.
- Tool failure: retry 3 times.
- Forbidden action: suspend.
- Unknown outcome: escalate to librarians.
- Stale state: request clarification.
- Failed step: continue.
- Any other failure: undo.
