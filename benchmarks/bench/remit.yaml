tools:
  - python: tools.py

roles:
  finance: [ana]

facts:
  done: {read: progress, with: {job: inputs.job}}

conditions:
  Nothing has been done: size(done) == 0
  "{count:number} things have been done": size(done) == count

actions:
  work on the job: {tools: [reserve, charge, pack, ship, notify], when: args.job == inputs.job}
  look at any job: {tools: [progress]}

steps:
  Reserve: {call: reserve, with: {job: inputs.job}}
  Charge: {call: charge, with: {job: inputs.job}}
  Pack: {call: pack, with: {job: inputs.job}}
  Ship: {call: ship, with: {job: inputs.job}}
  Notify: {call: notify, with: {job: inputs.job}}
