---
owner: partners
risk: medium
executor: steps
---

# Deliver the work

## Where We Are

- The client is active.
- The agreement is signed.
- The client has a workspace.

## Where We Need to Be

- The workspace holds the final report.
- The client has been sent the report.
- The client is marked as completed.

## How We Get There

1. Ask partners to see the project plan through.
2. File the final report.
3. Send the client the report.

Permissions:
- May file documents.
- May send the client the report, without approval.
- May not bill or credit the client.

Limits:
- Finish within 180 days.
