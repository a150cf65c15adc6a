---
owner: legal
risk: high
executor: steps
---

# Agree the contract

## Where We Are

- The client is qualified.
- A partner leads the client.

## Where We Need to Be

- The client has been sent the agreement.
- The agreement is signed.
- The client is marked as contracted.

## How We Get There

1. Draft the agreement.
2. Send the client the agreement.
3. Record the signatures.

Legal approves the last step once they hold a copy signed by both sides.

Permissions:
- May draft an agreement for their budget, up to $50,000.
- May draft an agreement for their budget, up to $250,000, with approval from 2 of partners.
- May send the client the agreement, without approval.
- May record the signatures, with approval from legal.
- May not change the terms.

Limits:
- Approvals expire after 14 days.
- Finish within 30 days.
