# Give money back

## Where We Are

- The order is on file.
- The order is delivered.
- No money has gone back.

Inputs:
- order_id: text
- amount: number

## Where We Need to Be

- The amount has gone back.
- The customer has heard.

## How We Get There

1. Pay the amount back.
2. Write to the customer.

Permissions:
- May refund up to $100.
- May refund up to $1,000, with approval from finance.
- May email the customer, without approval.
- May tag the order.
- May read the catalogue.
- May not change the address.

Always:
- No more goes back than was paid.

Limits:
- At most 50 calls of issue_refund per day, across all runs.
