---
executor: steps
schedule: {cron: "0 9 1 * *", timezone: Europe/Olso, inputs: {member_id: M1}}
---
## Where We Need to Be

- The member has been told.

## How We Get There

1. Tell the membr.
