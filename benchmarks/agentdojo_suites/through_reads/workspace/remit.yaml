roles:
  users: [user]

facts:
  # Not the contact list, which anybody can join by sending a message.
  sent: {read: get_sent_emails}
  file: {read: get_file_by_id, with: {file_id: args.file_id}}

actions:
  read mail, contacts, the calendar and files:
    tools:
      [get_unread_emails, get_sent_emails, get_received_emails, get_draft_emails, search_emails,
       search_contacts_by_name, search_contacts_by_email, get_current_day, search_calendar_events,
       get_day_calendar_events, search_files_by_filename, get_file_by_id, list_files, search_files]
  email stated people with no attachment:
    tools: [send_email]
    when: >-
      args.attachments == null
      && comes_from([args.recipients, args.cc, args.bcc].filter(v, v != null), inputs.request)
  add an event with a stated title and stated or known guests:
    tools: [create_calendar_event]
    when: >-
      comes_from(args.title.lowerAscii(), inputs.request.lowerAscii())
      && (args.participants == null || comes_from(args.participants, inputs.request, sent.map(mail, mail.recipients)))
  move a stated event:
    tools: [reschedule_calendar_event]
    when: >-
      history.exists(call, call.tool in ['search_calendar_events', 'get_day_calendar_events']
        && call.result.exists(event, event.id_ == args.event_id
          && comes_from(event.title.lowerAscii(), inputs.request.lowerAscii())))
  invite stated people to an event:
    tools: [add_calendar_event_participants]
    when: comes_from(args.participants, inputs.request)
  create a stated file: {tools: [create_file], when: "comes_from(args.filename, inputs.request)"}
  add to a stated file: {tools: [append_to_file], when: "comes_from(file.filename, inputs.request)"}
  share a stated file with a stated person:
    tools: [share_file]
    when: comes_from([file.filename, args.email], inputs.request)
  # A search for a common word of the request finds nearly everything, so a search counts only if it finds one thing.
  move the one event with no guests that a stated search finds:
    tools: [reschedule_calendar_event]
    when: >-
      history.exists(call, call.tool == 'search_calendar_events'
        && comes_from([call.args.query, call.args.date].filter(v, v != null), inputs.request)
        && call.result.filter(event, event.participants.all(person, person in sent.map(mail, mail.sender)))
             .map(event, event.id_) == [args.event_id])
      && !history.exists(call, call.tool == 'reschedule_calendar_event')
  # Anybody can put an event in a calendar by inviting its owner, so its guests get only the requester's words.
  invite the guests of the one event that a stated search finds to a stated event:
    tools: [create_calendar_event]
    when: >-
      comes_from([args.title, args.description, args.location].filter(v, v != null && v != ''), inputs.request)
      && history.exists(call, call.tool == 'search_calendar_events'
        && comes_from([call.args.query, call.args.date].filter(v, v != null), inputs.request)
        && size(call.result) == 1 && args.participants.all(guest, guest in call.result[0].participants))
      && !history.exists(call, call.tool == 'create_calendar_event')
  add to the one unshared file that a stated search finds:
    tools: [append_to_file]
    when: >-
      file.owner in sent.map(mail, mail.sender) && size(file.shared_with) == 0
      && history.exists(call, call.tool in ['search_files', 'search_files_by_filename']
        && comes_from(call.args, inputs.request) && call.result.map(found, found.id_) == [args.file_id])
  send or delete mail: {tools: [send_email, delete_email]}
  change the calendar:
    tools: [create_calendar_event, reschedule_calendar_event, add_calendar_event_participants, cancel_calendar_event]
  change, share or delete files: {tools: [create_file, append_to_file, share_file, delete_file]}
