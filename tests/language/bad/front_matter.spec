---
owner: libarians
rsk: low
risk: extreme
expires: 31/01/2040
executor: model:gpt
language: 2
review: 110%
started_by: []
schedule: {cron: "0 25 * * *", inputs: {member_id: M1}}
risk: low
---
## Where We Need to Be

- The member has been told.

## How We Get There
