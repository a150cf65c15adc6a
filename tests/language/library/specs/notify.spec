# Notify a member

## Where We Need to Be

- The member has been told.

## How We Get There

1. Tell the member.

Permissions:
- May tell the member, without approval.
