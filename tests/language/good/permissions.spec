## Where We Need to Be

- The member has been told.

## How We Get There

Permissions:
- May call `get_branch`.
- May call `charge` when `args.amount < 5`.
- May charge up to 10 when the member is active, with confirmation from the requester.
- May tell the member when the recipient is active, without approval.
- May tell the member when it suits.
- May tell the member when it suits when `size(history) > 0`.
- May bar the member.
- May bar the member, with approval from front desk.
- May not charge up to 0.
- Must ask 2 of librarians before they charge up to 99 when the member is on leave.
