---
owner: owners
executor: steps
---

# Trim the volume

## Where We Need to Be

- No old logs are left.
- The volume has room.

## How We Get There

1. Delete the old logs.

Permissions:
- May delete old logs, without approval.
