## Where We Need to Be

- The member has been told.

## How We Get There

Permissions:
- Can look the member up.
- May look the membr up.
- May call `get_membr`.
- May tell the member.
- May call `set_status`.
- May bar the member, without approval.
- May charge up to 5, with approval from libarians.
- May charge up to 5, with aproval from librarians.
- May charge up to 5, with approval from 4 of wizards.
- May charge up to 5 when `args.amont > 1`.
- May charge up to 5 when small, with approval from librarians: `true`
- May not bar the member, without approval.
- Must ask nobody before they bar the member.
