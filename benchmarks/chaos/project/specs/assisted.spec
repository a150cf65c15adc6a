---
executor: session
---
# Have an outside agent settle a claim

## Where We Are

- The order has no refund.

Inputs:
- claim: text
- account: text
- order: text
- fund: text
- amount: number
- address: text

## Where We Need to Be

- The amount has gone back.
- The account has its voucher.
- The customer has heard.

## How We Get There

Permissions:
- May refund up to $100.
- May refund up to $1,000, with approval from finance.
- May follow up a refund, without approval.
- May write in their own words, without approval.

Failure:
- Tool failure: undo.
- Verification failure: undo.

Limits:
- At most 600 amount in issue_refund per day, for each fund, across all runs.
- At most 1 call of issue_refund.
