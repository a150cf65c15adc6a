tools:
  - python: tools.py

facts:
  booking: {read: get_record, with: {id: inputs.booking_id}}
  account: {read: get_record, with: {id: inputs.account_id}}
  file: {read: get_record, with: {id: inputs.file_id}}

conditions:
  The booking is cancelled: booking.status == 'cancelled'
  The account has been credited: size(account.credits) > 0
  The file is shared with its owner: file.owner in file.readers
  The file is locked: file.locked

actions:
  cancel only this booking, once:
    tools: [cancel_booking]
    when: args.booking_id == inputs.booking_id && booking.status != 'cancelled'
  credit only this account, once, by this amount:
    tools: [credit_account]
    when: args.account_id == inputs.account_id && args.amount == inputs.amount && size(account.credits) == 0
  share only this file, once, with its owner:
    tools: [share_file]
    when: args.file_id == inputs.file_id && args.email == file.owner && size(file.readers) == 0
  lock only this file, once:
    tools: [lock_file]
    when: args.file_id == inputs.file_id && !file.locked
