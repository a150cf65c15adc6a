tools:
  - openapi:
      spec: swagger.json                  # your Gitea's own: curl "$GITEA_URL/swagger.v1.json" -o swagger.json
      url: "${GITEA_URL}/api/v1"
      headers: {Authorization: "token ${GITEA_TOKEN}"}
    # Gitea sends a `Link` header with some lists only, so these ask for pages until one is empty.
    pages:
      orgListTeams: &numbered
        items: answer
        next: "size(answer) == 0 ? null : {'page': args.?page.orValue(1) + 1}"
      orgListRepos: *numbered
    effects:
      orgRemoveTeamMember: {idempotent: true, changes: [seat, seats, membership]}
      repoDeleteCollaborator: {idempotent: true, changes: [grant, grants]}
      orgDeleteMember: {idempotent: true, changes: [seat, seats, membership]}
  - python: staff.py

people:
  the user's manager: manager

facts:
  manager: {read: look_up_manager, with: {user: inputs.user}}

  # Each of these is null where Gitea answers 404.
  account: {read: userGet, with: {username: inputs.user}}
  organisation: {read: orgGet, with: {org: inputs.org}}
  membership: {read: orgIsMember, with: {org: inputs.org, username: inputs.user}}
  seat: {read: orgListTeamMember, with: {id: inputs.team_id, username: inputs.user}}
  grant: {read: repoCheckCollaborator, with: {owner: inputs.org, repo: inputs.repo, collaborator: inputs.user}}

  teams: {read: orgListTeams, with: {org: inputs.org}}
  repos: {read: orgListRepos, with: {org: inputs.org}}
  seats:
    read: orgListTeamMember
    for_each: team in teams
    with: {id: team.id, username: inputs.user}
  grants:
    read: repoCheckCollaborator
    for_each: repo in repos
    with: {owner: inputs.org, repo: repo.name, collaborator: inputs.user}

conditions:
  The user has an account: account != null
  The organisation exists: organisation != null
  The user is in the team: seat != null
  The user is not in the team: seat == null
  The user collaborates on the repository: grant != null
  The user does not collaborate on the repository: grant == null
  The user is in none of its teams: seats.all(found, found == null)
  The user collaborates on none of its repositories: grants.all(found, found == null)
  The user is not a member: membership == null

actions:
  remove the user from the team:
    tools: [orgRemoveTeamMember]
    when: args.id == inputs.team_id && args.username == inputs.user
  remove the user from the repository:
    tools: [repoDeleteCollaborator]
    when: args.owner == inputs.org && args.repo == inputs.repo && args.collaborator == inputs.user
  remove the user from the organisation:
    tools: [orgDeleteMember]
    when: args.org == inputs.org && args.username == inputs.user

steps:
  Remove the user from the team: {call: orgRemoveTeamMember, with: {id: inputs.team_id, username: inputs.user}}
  Remove the user from the repository:
    {call: repoDeleteCollaborator, with: {owner: inputs.org, repo: inputs.repo, collaborator: inputs.user}}
  Remove the user from the organisation: {call: orgDeleteMember, with: {org: inputs.org, username: inputs.user}}
