tools:
  - python: privileges.py

facts:
  access: {read: look_up_access, with: {person: inputs.person, schema: inputs.schema}}

conditions:
  The person has a login: access.has_login
  The person has no access to the schema: size(access.granted_on) == 0
  The loan is for at most {n:number} hours: inputs.hours > 0 && inputs.hours <= n

actions:
  let the person read the schema:
    tools: [grant_reading]
    when: args.person == inputs.person && args.schema == inputs.schema
  take the access back: {tools: [revoke_reading]}

steps:
  Let the person read the schema: {call: grant_reading, with: {person: inputs.person, schema: inputs.schema}}
  Take the access back: {call: revoke_reading, with: {person: inputs.person, schema: inputs.schema}}

roles:
  database owners: [dana, dev]
