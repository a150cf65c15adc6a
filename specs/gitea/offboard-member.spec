---
risk: medium
executor: steps
---

# Offboard a member from Gitea

## Where We Are

Someone has left. Their account stays, and their access to the organisation ends.

- The organisation exists.
- The user has an account.

## Where We Need to Be

- The user collaborates on none of its repositories.
- The user is in none of its teams.
- The user is not a member.

## How We Get There

1. For each one in `repos`, run [Leave a repository](leave-repository.spec) with repo = `one.name`, approved together.
2. For each one in `teams`, run [Leave a team](leave-team.spec) with team_id = `one.id`, 1 at a time, approved together.
3. If the user is in none of its teams, remove the user from the organisation.

Permissions:
- May remove the user from the organisation when the user is in none of its teams, without approval.
