# Fulfil a job

## Where We Are

- Nothing has been done.

## Where We Need to Be

- 5 things have been done.

## How We Get There

1. Reserve.
2. Charge.
3. Pack.
4. Ship.
5. Notify.

Permissions:
- May work on the job, without approval.
