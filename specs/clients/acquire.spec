---
owner: partners
risk: low
executor: steps
---

# Take on an enquiry

## Where We Are

- They have made an enquiry.
- They are not in the CRM yet.

## Where We Need to Be

- The client is new.

## How We Get There

1. Add them to the CRM.

Permissions:
- May add them to the CRM.
