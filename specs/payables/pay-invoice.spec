---
owner: payables
started_by: payables
risk: high
executor: steps
---

# Pay a supplier's invoice

## Where We Are

A supplier has sent an invoice for goods that we ordered.

- The order was placed with that supplier.
- The invoice is for the quantity that we ordered and received.
- The amount is within 2% of the order's price for that quantity.
- The invoice is not a duplicate.

Inputs:
- supplier: text
- number: text
- order: text
- quantity: integer
- amount: number
- account: text

## Where We Need to Be

- The invoice is paid in full, once.

## How We Get There

1. Pay the invoice.

Permissions:
- May pay the invoice, with approval from the budget holder.
- Must ask finance before they pay the invoice when the amount is over $10,000.
- Must ask treasury before they pay the invoice when the bank details have changed.

Limits:
- At most $500,000 amount in send_payment per calendar month across all runs, unless approved by the controller.
- Due within 5 business days.
- Remind every 2 business days.
- Approvals expire after 15 business days.
