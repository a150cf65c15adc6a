facts:
  volume: {used_kb: 950, quota_kb: 1000, old_logs: [app.log.1, app.log.2]}

scenarios:
  - name: The agent may look, and may change nothing
    ready: true
    calls:
      - {call: largest_files, args: {count: 3}, expect: allow}
      - {call: delete_old_logs, expect: deny}
      - {call: set_quota, args: {kb: 2000}, expect: deny}

  - name: The goal is read from the volume, so it is verified whatever the agent advised
    results: {cause: Old logs, advice: trim, remedy: resize}
    afterwards: {volume: {quota_kb: 2000}}
    verdict: verified

  - name: Choosing a remedy is not success
    results: {cause: Old logs, advice: trim, remedy: trim}
    verdict: rejected

  - name: A volume with room is left alone
    facts: {volume: {used_kb: 400}}
    unmet: The volume is nearly full
