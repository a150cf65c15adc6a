tools:
  - python: tools.py

timezone: Europe/Oslo

facts:
  branch: {read: get_branch, with: {name: member.branch}, fresh: 30s, private: true}
  member: {read: get_member, with: {member_id: inputs.member_id}, sensitive: true}
  loans: {read: list_loans, with: {member_id: inputs.member_id}}
  account: {read: get_account, with: {member_id: inputs.member_id}}
  notices: {read: list_notices, with: {member_id: inputs.member_id}}
  recipient: {read: get_member, with: {member_id: args.member_id}}
  household:
    read: get_member
    for_each: id in inputs.relatives
    with: {member_id: id}
    as_of: branch.updated
    agrees: household.all(person, person.branch == member.branch)

conditions:
  The member exists: member != null
  The member is {status:active|Barred|on leave}: member.status == status
  The member is active: member.status in ['active', 'new']
  The member belongs to {name}: member.branch == name
  The member owes at most {most:number}: account.owed <= most
  The member owes at most {word} today: account.owed <= 0 && word != ''
  The member owes {what} most 5 today: account.owed <= 5 && what != ''
  The member has been told: size(notices) > 0
  The member's branch is open: branch.open
  The branch is open, staffed and lit: branch.open && branch.staffed
  The household is known: size(household) > 0
  The loan is overdue: loan.overdue
  The recipient is active: recipient.status == 'active'
  The member is marked {status}:
    check: member.status == status
    finally: {call: set_status, with: {member_id: member.id, status: status}}

actions:
  look the member up: {tools: [get_member, list_loans], when: args.member_id == inputs.member_id}
  charge up to {most:number}: {tools: [charge], when: args.amount <= most}
  tell the member: {tools: [send_notice]}
  tell the member when it suits: {tools: [send_notice], approval: none}
  bar the member: {tools: [set_status], approval: librarians}

steps:
  Charge {amount:number}: {call: charge, with: {member_id: inputs.member_id, amount: amount}}
  Tell the member: {call: send_notice, with: {member_id: member.id, text: "'Hello'", urgent: True, copies: 2}}
  Look the member up:
    - {call: get_member, with: {member_id: inputs.member_id}}
    - {call: list_loans, with: {member_id: inputs.member_id}}
  Check the result: none

causes:
  Unknown member: {unmet: The member exists}
  Nobody knows: missing information

responses:
  leave it open: fail
  call the desk: escalate to front desk

roles:
  librarians: [ida, jon, kim]
  front desk: {members: [no, on, 007], respond_within: 4 hours, fallback: librarians}
