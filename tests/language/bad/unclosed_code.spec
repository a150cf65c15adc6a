## Where We Need to Be

- The member has been told.

## How We Get There

```
Permissions:
- May not bar the member.
