# Settle a claim

## Where We Are

- The order has no refund.

Inputs:
- claim: text
- account: text
- order: text
- amount: number

## Where We Need to Be

- The amount has gone back.
- The account has its voucher.
- The customer has heard.

## How We Get There

1. Pay the amount back.
2. Grant the voucher.
3. Write to the customer.

Permissions:
- May refund up to $100.
- May refund up to $1,000, with approval from finance.
- May follow up a refund, without approval.

Failure:
- Verification failure: undo.

Limits:
