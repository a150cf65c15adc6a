---
executor: steps
---

# Leave a repository

## Where We Are

- The user collaborates on the repository.

## Where We Need to Be

- The user does not collaborate on the repository.

## How We Get There

1. Remove the user from the repository.

Permissions:
- May remove the user from the repository, with approval from the user's manager.

Failure:
- Unmet precondition: skip.
