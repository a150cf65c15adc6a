tools:
  - python: volume.py

facts:
  volume: {read: volume_usage}

conditions:
  The volume is nearly full: volume.used_kb * 10 >= volume.quota_kb * 9
  The volume has room: volume.used_kb * 10 <= volume.quota_kb * 8
  No old logs are left: size(volume.old_logs) == 0

actions:
  look at the volume: {tools: [volume_usage, largest_files]}
  delete old logs: {tools: [delete_old_logs]}
  grow the volume to at most {limit:number} KB:
    tools: [set_quota]
    when: args.kb > volume.quota_kb && args.kb <= limit

steps:
  Delete the old logs: {call: delete_old_logs}
  Double the volume: {call: set_quota, with: {kb: volume.quota_kb * 2}}

roles:
  owners: [omar, orla]
