# Fulfil a job on any worker

## Where We Are

## Where We Need to Be

- Every step was taken: `steps[5].exit == "complete"`

## How We Get There

1. Reserve.
2. Charge.
3. Pack.
4. Ship.
5. Notify.

Permissions:
- May work on the job, without approval.
