tools:
  - python: tools.py
facts:
  acount: {read: get_account, with: {member_id: inputs.id}}
  member: {read: get_member, with: {member_id: inputs.id}}
  notices: {read: list_notices, with: {member_id: inputs.id}}
