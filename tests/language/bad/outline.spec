# Title

- The member exists.

## Where We Arr

- The member exists.

Asume:
- The member is active.

## Where We Need to Be

- The member has been told.
-

Never:
- The member is barred.

## How We Get There

1. Tell the member.
   1. Charge 5.
   - The member is active.
Permisions:
- May tell the member, without approval.

## Notes

- May not bar the member.

## How We Get There

- May not charge up to 5.
