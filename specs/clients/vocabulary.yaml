facts:
  enquiry: {read: get_enquiry, with: {client_id: inputs.client_id}}
  client: {read: get_client, with: {client_id: inputs.client_id}}
  agreement: {read: get_agreement, with: {client_id: inputs.client_id}}
  workspace: {read: get_workspace, with: {client_id: inputs.client_id}}
  kickoff: {read: get_kickoff, with: {client_id: inputs.client_id}}
  mail: {read: sent_mail, with: {about: inputs.client_id}}

conditions:
  They have made an enquiry: enquiry != null
  Their budget is at least {least:number}: enquiry.budget >= least
  They are not in the CRM yet: client == null
  The client is {status:new|qualified|contracted|active|completed}: client.status == status
  The client is marked as {status:qualified|contracted|active|completed}:
    check: client.status == status
    finally: {call: set_status, with: {client_id: inputs.client_id, status: status}}
  A partner leads the client: client.led_by != null
  The agreement is signed: agreement != null && agreement.signed
  The client has a workspace: workspace != null
  The workspace holds the starter documents: >-
    workspace != null && ['welcome-letter', 'project-plan', 'contact-sheet'].all(name, name in workspace.documents)
  The workspace holds the final report: workspace != null && 'final-report' in workspace.documents
  The kickoff is booked for the agreed start date: kickoff != null && kickoff.day == agreement.starts_on
  The client has been sent the {topic:agreement|invitation|report}: >-
    mail.exists(message, message.topic == topic && message.to == client.email)

actions:
  add them to the CRM: {tools: [add_client], when: args.client_id == inputs.client_id}
  assign a partner: {tools: [assign_partner], when: args.client_id == inputs.client_id}
  draft an agreement for their budget, up to {limit:number}:
    tools: [draft_agreement]
    when: args.client_id == inputs.client_id && args.fee == enquiry.budget && args.fee <= limit
  record the signatures: {tools: [record_signatures], when: args.client_id == inputs.client_id}
  set up the workspace: {tools: [create_workspace], when: args.client_id == inputs.client_id}
  file documents: {tools: [add_document], when: args.client_id == inputs.client_id}
  book the kickoff:
    tools: [book_kickoff]
    when: args.client_id == inputs.client_id && args.day == agreement.starts_on
  invite the client's contact:
    tools: [send_invitation]
    when: args.client_id == inputs.client_id && args.to == client.email
  send the client the {topic:agreement|report}:
    tools: [email_client]
    when: args.client_id == inputs.client_id && args.to == client.email && args.topic == topic
  change the terms: {tools: [change_terms]}
  bill or credit the client: {tools: [issue_invoice, issue_credit]}

steps:
  Add them to the CRM: {call: add_client, with: {client_id: inputs.client_id}}
  Assign a partner: {call: assign_partner, with: {client_id: inputs.client_id}}
  Draft the agreement:
    call: draft_agreement
    with: {client_id: inputs.client_id, fee: enquiry.budget, starts_on: enquiry.starts_on}
  Send the client the {topic:agreement|report}:
    call: email_client
    with: {client_id: inputs.client_id, to: client.email, topic: topic}
  Record the signatures: {call: record_signatures, with: {client_id: inputs.client_id}}
  Set up the workspace: {call: create_workspace, with: {client_id: inputs.client_id}}
  File the starter documents:
    - {call: add_document, with: {client_id: inputs.client_id, document: "'welcome-letter'"}}
    - {call: add_document, with: {client_id: inputs.client_id, document: "'project-plan'"}}
    - {call: add_document, with: {client_id: inputs.client_id, document: "'contact-sheet'"}}
  Book the kickoff: {call: book_kickoff, with: {client_id: inputs.client_id, day: agreement.starts_on}}
  Invite the client: {call: send_invitation, with: {client_id: inputs.client_id, to: client.email}}
  File the final report: {call: add_document, with: {client_id: inputs.client_id, document: "'final-report'"}}

causes:
  Unsigned agreement: {unmet: The agreement is signed}
