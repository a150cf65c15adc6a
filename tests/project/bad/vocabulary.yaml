tools:
  - python: tools.py
facts:
  member: {read: get_membr, with: {member_id: inputs.id}}
  account: {read: get_account, with: {membr_id: inputs.id}}
  notices: {read: list_notices}
  charged: {read: charge, with: {member_id: inputs.id, amount: 1}}
  now: {read: get_branch, with: {name: "'a'"}}
  hen: {read: get_branch, with: {name: egg.name}}
  egg: {read: get_branch, with: {name: hen.name}}
  secret: {read: get_branch, with: {name: "'a'"}, privat: true}
  loans: {read: list_loans, with: {member_id: inputs.id}}
conditions:
  Nothing is paid: ! paid
  It is broken: 1 +
  it is BROKEN.: "true"
  It is {member}: "true"
  It is {size:numbr} long: "true"
  All are late: loans.all(loan, loan.overdu)
actions:
  pay: {tools: [chrge]}
  pay more: {tools: [charge], approval: dsk}
steps:
  Pay: charge
causes:
  Tool failure: missing information
  Lost: mising information
responses:
  shrug: ignore
roles:
  desk: {members: [ida], fallback: nobody}
  porters: ida, jon
