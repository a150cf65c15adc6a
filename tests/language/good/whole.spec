---
owner: librarians
started_by: [front desk]
risk: high
expires: 2040-01-31
review: 10%
---
# Settle a member's account

## Where We Are

A member has come to the desk with books that are late.

- The member exists.
- The member is on leave.
- The member's branch is open.

Inputs:
- member_id: text
- days_late: integer, default 3

## Where We Need to Be

- The member has been told.
- The notice is polite (judged by librarians).

## How We Get There

1. Look the member up.
2. Charge $2.50.
3. Listen to the member's side of it.
4. Ask front desk to stamp the card.
5. Run [Notify](notify.spec).

Permissions:
- May look the member up.
- May charge up to $20.
- May charge up to $1,000, with approval from 2 of librarians.
- May not bar the member when the member owes at most 5.

Always:
- The member owes at most $1,200.

Limits:
- At most 20 proposals.
- At most 300 amount in charge per day, for each member_id, across all runs.

Failure:
- Unknown member: call the desk.
- Verification failure: undo.
