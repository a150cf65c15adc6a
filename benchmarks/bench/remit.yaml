tools:
  - python: tools.py
  - agent: own_tools:TOOLS
    reads: [look_up]

roles:
  finance: [ana]

facts:
  done: {read: progress, with: {job: inputs.job}}
  jobs: {read: list_jobs, with: {batch: inputs.batch, count: inputs.count}}
  stamped: {read: is_stamped, with: {job: inputs.job}}

conditions:
  The job is stamped: stamped
  Nothing has been done: size(done) == 0
  "{count:number} things have been done": size(done) == count

actions:
  work on the job: {tools: [reserve, charge, pack, ship, notify], when: args.job == inputs.job}
  look at any job: {tools: [progress]}
  stamp the job: {tools: [stamp], when: args.job == inputs.job}

steps:
  Stamp it: {call: stamp, with: {job: inputs.job}}
  Reserve: {call: reserve, with: {job: inputs.job}}
  Charge: {call: charge, with: {job: inputs.job}}
  Pack: {call: pack, with: {job: inputs.job}}
  Ship: {call: ship, with: {job: inputs.job}}
  Notify: {call: notify, with: {job: inputs.job}}
