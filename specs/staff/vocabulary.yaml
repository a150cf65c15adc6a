facts:
  person: {read: get_person, with: {person_id: inputs.person_id}}
  accounts: {read: open_accounts, with: {person_id: inputs.person_id}}
  equipment: {read: equipment_held, with: {person_id: inputs.person_id}}
  leaver_clients: {read: clients_led, with: {person_id: inputs.person_id}}

conditions:
  They have given notice: person.status == 'leaving' && person.last_day != null
  Their successor is named: person.successor != null
  Their last day is over: now >= date(person.last_day) + days(1)
  They can't sign in to anything: size(accounts) == 0
  They lead no clients: size(leaver_clients) == 0
  They hold none of our equipment: size(equipment) == 0
  They still hold equipment: size(equipment) > 0
  They are marked as having left:
    check: person.status == 'left'
    finally: {call: mark_as_left, with: {person_id: inputs.person_id}}

actions:
  close their accounts: {tools: [close_accounts], when: args.person_id == inputs.person_id}
  hand their clients to their successor:
    tools: [hand_over_clients]
    when: args.person_id == inputs.person_id && args.to == person.successor
  book their equipment back in: {tools: [book_in_equipment], when: args.person_id == inputs.person_id}
  reopen an account: {tools: [open_account]}

steps:
  Close their accounts: {call: close_accounts, with: {person_id: inputs.person_id}}
  Hand their clients to their successor:
    call: hand_over_clients
    with: {person_id: inputs.person_id, to: person.successor}
  Book their equipment back in: {call: book_in_equipment, with: {person_id: inputs.person_id}}

causes:
  No successor: {unmet: Their successor is named}
