# Settle a claim, and keep the refund if the voucher is refused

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

1. Pay the amount back.
2. Grant the voucher.
3. Send the brief letter.

Permissions:
- May refund up to $100.
- May refund up to $1,000, with approval from finance.
- May follow up a refund, without approval.

Failure:
- Tool failure: fail.
- Verification failure: undo.

Limits:
- At most 600 amount in issue_refund per day, for each fund, across all runs.
