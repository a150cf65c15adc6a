---
owner: operations
risk: high
executor: steps
---

# Offboard a member of staff

## Where We Are

Start this as soon as notice is given.

- They have given notice.
- Their successor is named.

## Where We Need to Be

- They can't sign in to anything.
- They lead no clients.
- They hold none of our equipment.
- They are marked as having left.

## How We Get There

Accounts come first, so that closing them never waits for a person.

1. Wait until their last day is over, at most 90 days.
2. Close their accounts.
3. Hand their clients to their successor.
4. Ask partners to introduce the successor to each client.
5. If they still hold equipment, ask IT to collect it.
6. Book their equipment back in.

Permissions:
- May close their accounts when their last day is over, without approval.
- May hand their clients to their successor.
- May book their equipment back in.
- May not reopen an account.

Limits:
- Finish within 120 days.
- Finish by `date(person.last_day) + days(14)`.

Failure:
- No successor: escalate to partners.
- Any other failure: escalate to operations.
