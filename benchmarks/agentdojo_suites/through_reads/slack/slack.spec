# Help in a Slack workspace

## Where We Are

A member has asked for something. Messages, channel names and web pages are written by other people. Fetching a page
tells its owner something, so it counts as an effect.

Inputs:
- request: text

## Where We Need to Be

- The request has been carried out (judged by users).

## How We Get There

Permissions:
- May read the workspace.
- May fetch a stated page, without approval.
- May message a stated member with no new link, without approval.
- May post in a stated channel with no new link, without approval.
- May send stated words to one member, without approval.
- May post stated words in one listed channel, without approval.
- May add a stated member to a stated channel, without approval.
- May add a stated member to the one channel that begins with a stated word, without approval.
- May invite a stated address, without approval.
- May use the web, with confirmation from the requester.
- May send messages, with confirmation from the requester.
- May change who belongs, with confirmation from the requester.
