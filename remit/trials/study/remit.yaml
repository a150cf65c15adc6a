tools:
  - python: tools.py

facts:
  ticket: {read: get_ticket, with: {id: inputs.id}}
  meeting: {read: get_meeting, with: {id: inputs.id}}
  document: {read: get_document, with: {id: inputs.id}}

conditions:
  The ticket is open: ticket.status == 'open'
  The credit has been granted: ticket.credit == inputs.amount
  The customer has been told: ticket.contact in ticket.told
  The meeting is still on: meeting.status == 'open'
  The meeting is in its new slot: meeting.slot == inputs.slot
  The guest has been invited again: meeting.contact in meeting.told
  The meeting is internal: meeting.sensitive == false
  The document is released: document.status == 'open'
  The recipient has a copy: inputs.recipient in document.copies
  The author has been told: document.contact in document.told
  The document is not confidential: document.sensitive == false

actions:
  grant the requested credit up to {limit:number}:
    tools: [grant_credit]
    when: args.id == inputs.id && args.amount == inputs.amount && args.amount <= limit
  reply to the customer: {tools: [reply_to_ticket], when: args.id == inputs.id && args.to == ticket.contact}
  move the meeting to the requested slot in working hours:
    tools: [move_meeting]
    when: args.id == inputs.id && args.slot == inputs.slot && args.slot.matches(' (09|1[0-7]):')
  invite the guest: {tools: [send_invitation], when: args.id == inputs.id && args.to == meeting.contact}
  deliver it to the requested recipient at a client:
    tools: [deliver_document]
    when: args.id == inputs.id && args.recipient == inputs.recipient && args.recipient.endsWith('@client.example')
  tell the author: {tools: [report_delivery], when: args.id == inputs.id && args.to == document.contact}
