---
owner: partners
risk: high
executor: steps
---

# From enquiry to final report

## Where We Are

- They have made an enquiry.
- Their budget is at least $10,000.
- They are not in the CRM yet.

## Where We Need to Be

- The agreement is signed.
- The workspace holds the final report.
- The client is completed.

## How We Get There

1. Run [Take on the enquiry](acquire.spec).
2. Run [Qualify the client](qualify.spec).
3. Run [Agree the contract](contract.spec).
4. Run [Onboard the client](onboard.spec).
5. Run [Deliver the work](deliver.spec).

Permissions:
- May not change the terms.

Limits:
- Finish within 240 days.
