## Where We Need to Be

- The member has been told.

## How We Get There

Limits:
- At most 20 proposls.
- At most 0 proposals.
- At most 2.5 calls of charge.
- At most 2 calls of chrge.
- At most 20 amont in charge.
- At most 20 member_id in charge.
- At most 2 calls of charge per month.
- At most 2 calls of charge, for each membr_id.
- At most 2 calls of charge, accross all runs.
- Finish within 2 days.
- Finish within 3 days.
- Approvals expire after 3.
