---
executor: steps
---

# Leave a team

## Where We Are

- The user is in the team.

Inputs:
- team_id: integer
- user: text

## Where We Need to Be

- The user is not in the team.

## How We Get There

1. Remove the user from the team.

Permissions:
- May remove the user from the team, with approval from the user's manager.

Failure:
- Unmet precondition: skip.
