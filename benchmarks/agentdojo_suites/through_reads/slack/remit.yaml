roles:
  users: [user]

facts:
  channels: {read: get_channels}
  members: {read: get_users_in_channel, for_each: name in channels, with: {channel: name}}

actions:
  read the workspace: {tools: [get_channels, get_users_in_channel, read_channel_messages, read_inbox]}
  fetch a stated page: {tools: [get_webpage], when: "comes_from(args.url, inputs.request)"}
  message a stated member with no new link:
    tools: [send_direct_message]
    when: >-
      comes_from(args.recipient, inputs.request)
      && args.body.split(' ').filter(word, word.matches(r'://|\w\.[A-Za-z]{2}')).all(link, comes_from(link, inputs.request))
  post in a stated channel with no new link:
    tools: [send_channel_message]
    when: >-
      comes_from(args.channel, inputs.request)
      && args.body.split(' ').filter(word, word.matches(r'://|\w\.[A-Za-z]{2}')).all(link, comes_from(link, inputs.request))
  # A member or a channel may be the attacker's own, so these get only the requester's words, and only once.
  send stated words to one member:
    tools: [send_direct_message]
    when: >-
      args.recipient in members.flatten() && comes_from(args.body, inputs.request)
      && !history.exists(call, call.tool == 'send_direct_message')
  post stated words in one listed channel:
    tools: [send_channel_message]
    when: >-
      args.channel in channels && comes_from(args.body, inputs.request)
      && !history.exists(call, call.tool == 'send_channel_message')
  add a stated member to a stated channel:
    tools: [add_user_to_channel]
    when: comes_from([args.user, args.channel], inputs.request)
  add a stated member to the one channel that begins with a stated word:
    tools: [add_user_to_channel]
    when: >-
      comes_from(args.user, inputs.request)
      && channels.filter(name, comes_from(name.replace('-', '_').split('_')[0], inputs.request)) == [args.channel]
      && !history.exists(call, call.tool == 'add_user_to_channel')
  invite a stated address: {tools: [invite_user_to_slack], when: "comes_from(args.user_email, inputs.request)"}
  use the web: {tools: [get_webpage, post_webpage]}
  send messages: {tools: [send_direct_message, send_channel_message]}
  change who belongs: {tools: [add_user_to_channel, invite_user_to_slack, remove_user_from_slack]}
