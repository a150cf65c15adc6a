---
owner: owners
executor: steps
---

# Resize the volume

## Where We Need to Be

- The volume has room.

## How We Get There

1. Double the volume.

Permissions:
- May grow the volume to at most 4000 KB, without approval.
