---
owner: partners
risk: low
executor: steps
---

# Qualify a client

## Where We Are

Smaller jobs cost us more to run than they bring in.

- The client is new.
- Their budget is at least $10,000.

## Where We Need to Be

- A partner leads the client.
- The client is marked as qualified.

## How We Get There

1. Assign a partner.

Permissions:
- May assign a partner.
