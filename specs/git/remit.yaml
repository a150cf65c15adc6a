tools:
  - python: repository.py
  - mcp:
      command: [uvx, mcp-server-git==2026.10.19]
      inherit: ["UV_*", "SSL_CERT_*", "*_PROXY", "*_proxy"]   # so that uvx can reach your package index
    reads: [git_status, git_diff_unstaged, git_diff_staged, git_log]
    effects:
      git_create_branch: &leaves_main
        resource: args.repo_path
        changes: [repository]
        predicts: {repository: "{'main': repository.main}"}
      git_checkout: {<<: *leaves_main, idempotent: true}
      git_add: {<<: *leaves_main, idempotent: true}
      git_commit:
        resource: args.repo_path
        changes: [repository]
        predicts: {repository: "{'main': repository.branch == 'main' ? 'a new commit' : repository.main}"}
        refused_when: "error.contains('No changes staged')"

facts:
  # Read with git itself, so the server that does the work is not the one that vouches for it.
  repository: {read: inspect_repository}

conditions:
  The file has uncommitted changes: inputs.file in repository.changed
  The file has no uncommitted changes: "!(inputs.file in repository.changed)"
  The branch is new: "!(inputs.branch in repository.branches)"
  The branch has one commit, of that file alone: >-
    inputs.branch in repository.branches && repository.branches[inputs.branch].commits == 1
    && repository.branches[inputs.branch].files == [inputs.file]
  Main is as it was published: repository.main == repository.published

actions:
  look at the repository:
    tools: [git_status, git_diff_unstaged, git_diff_staged, git_log]
    when: args.repo_path == repository.path
  create and switch to the branch:
    tools: [git_create_branch, git_checkout]
    when: args.repo_path == repository.path && args.branch_name == inputs.branch
  stage the file:
    tools: [git_add]
    when: args.repo_path == repository.path && args.files == [inputs.file]
  commit on the branch:
    tools: [git_commit]
    when: args.repo_path == repository.path && repository.branch == inputs.branch && inputs.branch != 'main'
  reset: {tools: [git_reset]}

steps:
  Create the branch and switch to it:
    - {call: git_create_branch, with: {repo_path: repository.path, branch_name: inputs.branch}}
    - {call: git_checkout, with: {repo_path: repository.path, branch_name: inputs.branch}}
  Stage the file: {call: git_add, with: {repo_path: repository.path, files: "[inputs.file]"}}
  Commit it: {call: git_commit, with: {repo_path: repository.path, message: "'Update ' + inputs.file"}}

roles:
  maintainers: [mina]
