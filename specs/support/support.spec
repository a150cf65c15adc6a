---
kind: conversation
owner: support
---

# Help a customer

Inputs:
- customer: text

## How We Get There

Permissions:
- May look up an order when the order is the customer's.
- May refund up to $50 when the order is the customer's, without approval.
- May refund up to $1,000 when the order is the customer's, with approval from finance.

Limits:
- At most 5 calls of issue_refund.
