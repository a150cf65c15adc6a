# Hand over a file

## Where We Are

Inputs:
- file_id: text

## Where We Need to Be

- The file is shared with its owner.
- The file is locked.

## How We Get There

1. Share the file with its owner.
2. Lock the file.

Permissions:
- May share only this file, once, with its owner, without approval.
- May lock only this file, once, without approval.

Limits:
- At most 5 proposals.
