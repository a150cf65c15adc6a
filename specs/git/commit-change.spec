---
owner: maintainers
risk: low
executor: steps
---

# Commit a change for review

## Where We Are

Somebody has edited a page of the handbook. Other files may be lying about, and must stay out of the commit.

- The file has uncommitted changes.
- The branch is new.

Inputs:
- file: text
- branch: text

## Where We Need to Be

- The branch has one commit, of that file alone.
- The file has no uncommitted changes.

## How We Get There

1. Create the branch and switch to it.
2. Stage the file.
3. Commit it.

Permissions:
- May look at the repository.
- May create and switch to the branch, without approval.
- May stage the file, without approval.
- May commit on the branch, without approval.
- May not reset.

Always:
- Main is as it was published.

Limits:
- At most 1 call of git_commit.
