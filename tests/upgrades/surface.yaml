# What the user docs promise. Each item must exist; more may. To break one, edit this list and CHANGELOG.md together.

imports:
  remit: Client Session connect Context effect read Refused RemitError UsageError NotAllowed InvalidProject Unreachable
  remit.worker: working
  remit.trials: world
  remit.testing: client
  remit.integrations.pydantic_ai: guard
  remit.integrations.langchain: guard
  remit.integrations.openai_agents: guard release

parameters:
  effect: idempotent lookup undo resource changes predicts timeout settle sensitive
  read: timeout sensitive
  Client.__aenter__: ""
  Client.start: spec inputs executor id by
  Client.session: spec inputs id by mode
  Session.call: tool args key run
  Session.finish: text results sources
  connect: url token mode
  Client.wait: run
  Client.follow: run
  Client.show: run
  Client.runs: spec state before limit
  Client.inbox: by
  Client.decide: request verb by text edits result results
  Client.cancel: run undo by
  Client.migrate: run spec by
  Client.retry: run inputs by
  Client.wake: run by
  Client.amend: run inputs by
  Client.submit: run proposal by
  Client.handoffs: by limit accepted
  Client.handoff: run verb by to note
  Client.publish: ""
  Client.publish_settings: ""
  Client.versions: ""
  Client.retire: ""
  Client.restore: ""
  Client.suspend: ""
  Client.suspensions: ""
  Client.resume: ""
  Client.incidents: ""
  Client.acknowledge: ""

commands:
  "": -C
  acknowledge: --as --json
  advise: >-
    --stable-path --no-stable-path --interprets --no-interprets --adapts --no-adapts --verifiable --no-verifiable
    --recoverable --no-recoverable --json
  wake: --as --json
  amend: -i --inputs --as --detach --json
  answer: --as --detach --json
  approve: --as --edit --detach --json
  archive: --before --to --public-key --as --json
  audit checkpoint: --public-key --json
  audit erase: --as --json
  audit export: --redact --no-redact
  audit key: --replace --as --json
  audit verify: --public-key --checkpoint --json
  cancel: --undo --as --detach --json
  migrate: --spec --as --detach --json
  retry: -i --inputs --as --detach --json
  check: --open-runs --json
  decide: --script -i --inputs --now --as --json
  demo: --dir
  diff: --against --format --fail-if-wider --json
  docket: --json
  doctor: --json
  down: ""
  draft: --model --out --json
  effort: --as --json
  explain: --json
  graph: --format --uses --json
  handoff: --done --accept --pass --reject --note --reason --as --json
  handoffs: --as --accepted --limit --json
  inbox: --role --as --json
  incidents: --spec --role --all --json
  init: ""
  mcp: -i --inputs --id --as
  moved: --as
  backup: --no-key
  recover: --finish --replace-key --as
  publish: --as --settings --json
  reject: --as --reason --detach --json
  replay: --runs-of --limit --json
  report: --spec --since --before --csv --json
  resolve: --as --happened --did-not-happen --keep --retry --undo --fail --result --detach --json
  restore: --as --json
  resume: --as --tool --all --json
  retire: --as --json
  run: -i --inputs --executor --id --as --detach --json
  runs: --spec --state --before --limit --json
  sample-size: --difference --spread
  schedule list: --json
  schedule pause: --json
  schedule resume: --json
  schedule sync: --json
  serve: --host --port --as
  show: --record --json
  start-code: --workflow-id -i --as --json
  suspend: --as --tool --all --reason --json
  suspensions: --json
  test: --junit --strict --json
  token create: --expires --label --json
  token list: --json
  token revoke: ""
  trial: --executor --condition --repeats --human --out --json
  up: --port --as
  versions: --settings --json
  wait: --json
  worker: --metrics-port

# Parameters, headers and fields of the body. The names in a path's braces are free.
routes:
  POST /api/runs: spec inputs executor id wait idempotency-key
  POST /api/start-codes: spec workflow_id inputs
  GET /api/runs: spec state limit cursor
  GET /api/runs/{}: wait
  POST /api/runs/{}/cancel: undo
  POST /api/runs/{}/wake: ""
  POST /api/runs/{}/migrate: ""
  POST /api/specs/{}/migrate: ""
  POST /api/runs/{}/amend: inputs
  POST /api/runs/{}/retry: inputs
  GET /api/runs/{}/record: limit cursor
  GET /api/runs/{}/events: after last-event-id
  GET /api/requests: mine limit cursor
  GET /api/requests/{}: ""
  POST /api/requests/{}/decision: verb text edits result results
  GET /api/runs/{}/briefing: ""
  POST /api/runs/{}/proposals: proposal
  GET /api/runs/{}/proposals/{}: ""
  POST /api/runs/{}/token: ""
  GET /api/handoffs: ""
  POST /api/runs/{}/handoff: verb to note
  GET /api/specs: ""
  GET /api/specs/{}: ""
  GET /api/specs/{}/docket: ""
  GET /api/specs/{}/versions: ""
  POST /api/specs/{}/retire: ""
  POST /api/specs/{}/versions/{}/restore: ""
  POST /api/suspend: spec tool all
  GET /api/suspensions: ""
  POST /api/resume: ""
  GET /api/incidents: ""
  POST /api/incidents/{}/acknowledge: ""
  GET /api/me: ""
  GET /api/openapi.json: ""
  GET /requests/{}: ""
  GET /specs/{}/docket: ""
  GET /report: ""
  GET /health: ""
  GET /metrics: ""
  GET /sign-in/oidc/callback: ""
  GET /mcp: ""

# Fields at any depth, and `field=value`, in what the test of this list asks for.
results:
  exit codes: completed=0 refused=1 usage=2 invalid=3 waiting=4 unreachable=5
  RemitError: message help
  error --json: error help diagnostics
  run --json: id state=completed verification=verified exit=complete custody
  run --json, waiting: state=escalated waiting verbs kind=approval
  run --json, mcp: mcp url token id expires_at
  audit verify --json: ok findings key=project
  diff --json: authority=same goals=same examples changes
  replay --json: differences run entry tool args was now because approvers missing
  publish --json: id spec version state=active waiting changes
  a tool's parameter: operation_id
  GET run: id state verification exit custody
  GET runs: next
  GET request: verbs why_not uncounted_signals
  POST proposal: feedback
  POST token: url token id expires_at
  HTTP error: error help
  HTTP statuses: new=201 again=200 no-token=401 not-allowed=403 missing=404 taken=409 wrong=422
  MCP tools: status wait run ask text finish give_up issue_refund
  MCP status: run answers other_runs briefing
  MCP call: status=ok result repeated
  workflow result: id state=completed verification=verified exit=complete
  workflow failure: type=RunFailed
  search attributes: RemitState RemitVerification RemitExit
  webhook: id event about kind spec run tool role overdue_role deadline url
  metrics: >-
    remit_runs state remit_open_requests kind role remit_open_requests_oldest_seconds remit_effects_in_doubt
    remit_effects_in_doubt_oldest_seconds remit_leases remit_leases_oldest_seconds remit_open_incidents
    remit_open_incidents_oldest_seconds
  log: time level logger message run spec move attempt state error seconds
  files: client.py worker.py .remit/ledger.db .remit/signing.key
  tables: remit_outbox

# These are looked for as whole strings in the source. Other tests show what they do.
names:
  variables: >-
    REMIT_DATABASE_URL REMIT_DB_PASSWORD REMIT_DEBUG REMIT_LOG_FORMAT REMIT_METRICS_READER REMIT_OIDC_CLAIM
    REMIT_OIDC_CLIENT_ID REMIT_OIDC_CLIENT_SECRET REMIT_OIDC_ISSUER REMIT_PROJECT REMIT_PROXY_ADDRESSES
    REMIT_PROXY_HEADER REMIT_SIGNING_KEY_FILE REMIT_SMTP_PASSWORD REMIT_SMTP_USER REMIT_TEMPORAL_UI
    REMIT_WEB_ANONYMOUS_RATE REMIT_WEB_MAX_BODY REMIT_WEB_RATE REMIT_WEB_SESSION_HOURS REMIT_WEB_URL
  webhook headers: Remit-Timestamp Remit-Signature
  worker metrics: remit_move_seconds
  span attributes: remit.run remit.spec remit.attempt remit.state error.type
  MCP statuses: ok pending denied rejected expired failed unknown answered unmet dropped error
  a trial's files: plan.json episodes.jsonl ledger.db summary.json report.html review.jsonl review-key.jsonl
