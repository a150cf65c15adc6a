## Where We Need to Be

- The member has been told.

## How We Get There

<!-- for now
Permissions:
- May not bar the member.
