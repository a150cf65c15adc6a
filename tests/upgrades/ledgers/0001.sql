BEGIN TRANSACTION;
CREATE TABLE remit_active (
	spec VARCHAR NOT NULL, 
	edition VARCHAR NOT NULL, 
	PRIMARY KEY (spec)
);
INSERT INTO "remit_active" VALUES('refund','fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821');
CREATE TABLE remit_charges (
	meter VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	operation_id VARCHAR NOT NULL, 
	at FLOAT NOT NULL, 
	amount VARCHAR NOT NULL, 
	total VARCHAR NOT NULL, 
	PRIMARY KEY (meter, number)
);
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',1,'431f3254-3975-5243-8dd5-7cbbf39d8f49',1.7982223554497525692e+09,'1','1');
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',2,'76ec2c3e-25e9-5c24-834b-b86ce5a3f16e',1.79822235627538299556e+09,'1','2');
CREATE TABLE remit_contracts (
	edition VARCHAR NOT NULL, 
	spec VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	stored_at FLOAT NOT NULL, 
	contract TEXT, 
	PRIMARY KEY (edition)
);
INSERT INTO "remit_contracts" VALUES('fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91',1.79822235515171337128e+09,'{"name":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91","file":"specs/refund.spec","title":"Give money back","text":"# Give money back\n\n## Where We Are\n\n- The order is on file.\n- The order is delivered.\n- No money has gone back.\n\nInputs:\n- order_id: text\n- amount: number\n\n## Where We Need to Be\n\n- The amount has gone back.\n- The customer has heard.\n\n## How We Get There\n\n1. Pay the amount back.\n2. Write to the customer.\n\nPermissions:\n- May refund up to $100.\n- May refund up to $1,000, with approval from finance.\n- May email the customer, without approval.\n- May tag the order.\n- May read the catalogue.\n- May not change the address.\n\nAlways:\n- No more goes back than was paid.\n\nLimits:\n- At most 50 calls of issue_refund per day, across all runs.\n\nFailure:\n- Tool failure: undo.\n","language":1,"timezone":"UTC","owner":null,"started_by":[],"risk":"medium","expires":null,"executor":null,"schedule":null,"review_share":0.0,"inputs":[{"text":"order_id: text","line":10,"name":"order_id","type":{"kind":"text","choices":[],"item":null},"presence":"required","default":null},{"text":"amount: number","line":11,"name":"amount","type":{"kind":"number","choices":[],"item":null},"presence":"required","default":null}],"outputs":[],"preconditions":[{"text":"The order is on file.","line":5,"check":{"source":"order != null","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"The order is delivered.","line":6,"check":{"source":"order.status == status","bound":{"status":"delivered"},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"No money has gone back.","line":7,"check":{"source":"refunds.total == 0","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"assumptions":[],"goals":[{"text":"The amount has gone back.","line":15,"condition":{"text":"The amount has gone back.","line":15,"check":{"source":"round(refunds.total, 2) == round(inputs.amount, 2)","bound":{},"facts":["refunds"],"inputs":["amount","order_id"],"uses":[]},"guard":null},"judge":null,"closing":null},{"text":"The customer has heard.","line":16,"condition":{"text":"The customer has heard.","line":16,"check":{"source":"size(emails) > 0","bound":{},"facts":["emails"],"inputs":["order_id"],"uses":[]},"guard":null},"judge":null,"closing":null}],"steps":[{"text":"Pay the amount back.","line":20,"guard":null,"kind":"work","calls":[{"tool":"issue_refund","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"amount":{"source":"inputs.amount","bound":{},"facts":[],"inputs":["amount"],"uses":[]}}}]},{"text":"Write to the customer.","line":21,"guard":null,"kind":"work","calls":[{"tool":"send_email","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"to":{"source":"order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"body":{"source":"''Refunded.''","bound":{},"facts":[],"inputs":[],"uses":[]}}}]}],"rules":[{"text":"May refund up to $100.","line":24,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":100},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May refund up to $1,000, with approval from finance.","line":25,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":1000},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":{"role":"finance","count":1}},{"text":"May email the customer, without approval.","line":26,"kind":"may","tools":["send_email"],"when":[{"source":"args.to == order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May tag the order.","line":27,"kind":"may","tools":["add_tag"],"when":[{"source":"args.order_id == inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May read the catalogue.","line":28,"kind":"may","tools":["read_page"],"when":[],"approver":null},{"text":"May not change the address.","line":29,"kind":"may not","tools":["change_address"],"when":[],"approver":null}],"invariants":[{"text":"No more goes back than was paid.","line":32,"check":{"source":"refunds.total <= order.total","bound":{},"facts":["order","refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"limits":[{"text":"At most 50 calls of issue_refund per day, across all runs.","line":35,"tool":"issue_refund","at_most":50.0,"argument":null,"window":86400.0,"for_each":null,"shared":true}],"budgets":{"proposals":102,"tokens":1000000,"dollars":10.0,"seconds":2592000.0,"finish_by":null,"idle_proposals":5,"approval_seconds":604800.0,"question_seconds":604800.0,"escalation_seconds":604800.0,"accept_provisional":false,"stated":{}},"failure":[{"text":"Tool failure: undo.","line":38,"cause":"tool failure","precondition":null,"response":{"action":"undo","role":null,"times":1}}],"facts":{"emails":{"name":"emails","tool":"sent_emails","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"order":{"name":"order","tool":"get_order","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"refunds":{"name":"refunds","tool":"refund_summary","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false}},"tools":{"add_tag":{"name":"add_tag","kind":"effect","description":"Tags the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"tag":{"type":"string"}},"required":["order_id","tag"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"undo":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"resource":null,"changes":["tags"],"predicts":{},"sensitive":[]},"change_address":{"name":"change_address","kind":"effect","description":"Changes where the order''s emails go.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"email":{"type":"string"}},"required":["order_id","email"],"type":"object"},"returns":{"type":"null"},"recovery":{"timeout":30.0,"idempotent":true,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["order"],"predicts":{},"sensitive":[]},"get_order":{"name":"get_order","kind":"read","description":"The order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"anyOf":[{"additionalProperties":true,"type":"object"},{"type":"null"}]},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"issue_refund":{"name":"issue_refund","kind":"effect","description":"Pays money back, twice if it is asked twice.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"amount":{"type":"number"},"reason":{"default":"goodwill","type":"string"}},"required":["order_id","amount"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":true,"settle":0.2},"undo":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"resource":"''order:'' + args.order_id","changes":["refunds"],"predicts":{"refunds":"{''total'': refunds.total + args.amount}"},"sensitive":[]},"read_page":{"name":"read_page","kind":"read","description":"A page of the catalogue, `size` characters long.","parameters":{"additionalProperties":false,"properties":{"number":{"type":"integer"},"size":{"default":10,"type":"integer"}},"required":["number"],"type":"object"},"returns":{"type":"string"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"refund_summary":{"name":"refund_summary","kind":"read","description":"How much of the order has been refunded.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"send_email":{"name":"send_email","kind":"effect","description":"Can be neither recalled nor looked up.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"to":{"type":"string"},"body":{"type":"string"}},"required":["order_id","to","body"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["emails"],"predicts":{},"sensitive":[]},"sent_emails":{"name":"sent_emails","kind":"read","description":"The emails about the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"items":{"additionalProperties":true,"type":"object"},"type":"array"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]}},"predictions":{"issue_refund":{"refunds":{"source":"{''total'': refunds.total + args.amount}","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":["args"]}}}}');
CREATE TABLE remit_efforts (
	id VARCHAR NOT NULL, 
	kind TEXT NOT NULL, 
	subject VARCHAR NOT NULL, 
	version VARCHAR, 
	person VARCHAR NOT NULL, 
	at FLOAT NOT NULL, 
	seconds FLOAT NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE remit_entries (
	run_id VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	at FLOAT NOT NULL, 
	kind VARCHAR NOT NULL, 
	body TEXT NOT NULL, 
	hash VARCHAR NOT NULL, 
	PRIMARY KEY (run_id, number)
);
INSERT INTO "remit_entries" VALUES('refund-1bb182dcf8',1,1.79822235518726706508e+09,'admitted','{"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","executor":"steps","inputs":{"amount":30,"order_id":"A1"},"parent_id":null,"principal":"sam","spec":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','2c94e3f22674c1baed57dba0a332bfd7cbfb54ce7df61e3bec9ce11f3c99080e');
INSERT INTO "remit_entries" VALUES('refund-1bb182dcf8',2,1.79822235533843588833e+09,'entry','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-25T18:12:35.245079Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T18:12:35.245079Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true}}','240483af36ddb95bde9420044914f48b79b60c48cf2c5cf96440dcda5d747a13');
INSERT INTO "remit_entries" VALUES('refund-1bb182dcf8',3,1.79822235536700701717e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"serial":1}','45571f0a3ce633ae7ac0ad2be37cb1d73fcfea7ce20415e6b3cc42ca47ccd3f0');
INSERT INTO "remit_entries" VALUES('refund-1bb182dcf8',4,1.79822235549411892888e+09,'decision','{"call":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-25T18:12:35.448887Z","principal":"sam","steps":{},"usage":{"0":"0"}},"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-25T18:12:35.423927Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T18:12:35.423927Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"431f3254-3975-5243-8dd5-7cbbf39d8f49","votes":[]}','fb5d69ae028cc8c0c2dcc92256078e68ec9b4862e80c7bf9e9e5687cb67d5d14');
INSERT INTO "remit_entries" VALUES('refund-1bb182dcf8',5,1.79822235553140902524e+09,'intent','{"attempt":1,"kind":"effect","operation":"431f3254-3975-5243-8dd5-7cbbf39d8f49","tool":"issue_refund"}','c23457ac6f5fd813ab736dd41d3eadf60afb7ecbf2eeab3f396d60cb725fd121');
INSERT INTO "remit_entries" VALUES('refund-1bb182dcf8',6,1.79822235556911611559e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"431f3254-3975-5243-8dd5-7cbbf39d8f49","outcome":"committed","result":{"amount":30,"id":1,"operation_id":"431f3254-3975-5243-8dd5-7cbbf39d8f49","order_id":"A1","void":0},"source":"tool","tool":"issue_refund"}','91e5084cd7128e9cbdfd1207674d26ce399e6aa6147bf293b3235fe1d90ac31c');
INSERT INTO "remit_entries" VALUES('refund-1bb182dcf8',7,1.79822235561000108713e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-25T18:12:35.581061Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T18:12:35.581061Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','716f653e2b613bbdaab6848d628b6bc66c63db12f99054f791eb84e32a6f44fa');
INSERT INTO "remit_entries" VALUES('refund-1bb182dcf8',8,1798222355.63696,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"serial":2}','f6e99e9bb361658db493b4c37fea708e2d424aee08f1c5bd58b4daffe8080aa7');
INSERT INTO "remit_entries" VALUES('refund-1bb182dcf8',9,1.79822235568450307843e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-25T18:12:35.677065Z","principal":"sam","steps":{},"usage":{}},"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-25T18:12:35.653464Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T18:12:35.653464Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"29827040-a0c4-5c5e-96df-e1a6d5e90933","votes":[]}','d088364fe5c2b6dc563f0c43624bf53873eba800ff113f8de9c67906def8f37d');
INSERT INTO "remit_entries" VALUES('refund-1bb182dcf8',10,1.79822235569529104235e+09,'intent','{"attempt":1,"kind":"effect","operation":"29827040-a0c4-5c5e-96df-e1a6d5e90933","tool":"send_email"}','8c355211b2a18d92046f8f5b6c78e04f27d9c47eb6a90d98a7859c2d93ee8dd0');
INSERT INTO "remit_entries" VALUES('refund-1bb182dcf8',11,1.79822235573641800877e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"29827040-a0c4-5c5e-96df-e1a6d5e90933","outcome":"committed","result":{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"},"source":"tool","tool":"send_email"}','ee760c1f44ee7482bdc2a2982a9eb5ed2c02d8d2339b4c2d0a7280d6f41d1e4e');
INSERT INTO "remit_entries" VALUES('refund-1bb182dcf8',12,1.79822235592855405802e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-25T18:12:35.892829Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T18:12:35.892829Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":[]}','07209f83b73ebf9ee14e46aa40be8673fa5ca205cb0197a4bb1eaebf28122040');
INSERT INTO "remit_entries" VALUES('refund-1bb182dcf8',13,1.79822235602967596054e+09,'verification','{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-25T18:12:35.977479Z","principal":"sam","steps":{},"usage":{}},"facts":{"emails":{"args":{"order_id":"A1"},"at":"2026-12-25T18:12:35.942521Z","error":null,"tool":"sent_emails","value":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}]},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T18:12:35.942521Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"faults":[],"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"outputs":{},"result":"verified"}','6b98738e9395e9c01d3b147f54dd6e504353b3f7f4f6d362f38bc0b37f8377c3');
INSERT INTO "remit_entries" VALUES('refund-1bb182dcf8',14,1.79822235602967596054e+09,'exit','{"exit":"complete","handoff":{"account":null,"cause":null,"evidence":{"emails":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}],"refunds":{"total":30.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"next":null,"questions":[],"reason":"every goal is met","skipped":false,"standing":[{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"operation":"431f3254-3975-5243-8dd5-7cbbf39d8f49","reversible":true,"run":"refund-1bb182dcf8","tool":"issue_refund"},{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"operation":"29827040-a0c4-5c5e-96df-e1a6d5e90933","reversible":false,"run":"refund-1bb182dcf8","tool":"send_email"}],"undone":[],"unknown":[]},"outputs":{},"state":"completed","verification":"verified"}','c5db1b0f350d56bae5fece494fff53a70f91b8464bb1f92d8a8f726fd2c2e6a9');
INSERT INTO "remit_entries" VALUES('refund-fda9375844',1,1.79822235617371106145e+09,'admitted','{"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","executor":"steps","inputs":{"amount":30,"order_id":"A4"},"parent_id":null,"principal":"sam","spec":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','fb27cc289c1785e9cd4bd6a4c8be729431fd34b571b255416c7f26ac7702d87b');
INSERT INTO "remit_entries" VALUES('refund-fda9375844',2,1.79822235621679401402e+09,'entry','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-25T18:12:36.193945Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-25T18:12:36.193945Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true}}','3bc95e05cd4e6760c82d9967e2a6663cb74bcf7921c3001e7d07e78b8dbf4ed7');
INSERT INTO "remit_entries" VALUES('refund-fda9375844',3,1.79822235623338603973e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"serial":1}','e20d4eff0a3c09bbbfb9ae3b793eecb79f22c184c946e9c810e926d8fdbfa64d');
INSERT INTO "remit_entries" VALUES('refund-fda9375844',4,1.79822235627909088133e+09,'decision','{"call":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-25T18:12:36.274614Z","principal":"sam","steps":{},"usage":{"0":"1"}},"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-25T18:12:36.253592Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-25T18:12:36.253592Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"76ec2c3e-25e9-5c24-834b-b86ce5a3f16e","votes":[]}','5a757e502f82dc850254565a32a5c6a9386cdf80fef346ef6ae8f4f3fa855fdf');
INSERT INTO "remit_entries" VALUES('refund-fda9375844',5,1.79822235629207706451e+09,'intent','{"attempt":1,"kind":"effect","operation":"76ec2c3e-25e9-5c24-834b-b86ce5a3f16e","tool":"issue_refund"}','ccca40de78d4a31293e7459295c65d19010f2ea44d4a98462f70494b20280561');
INSERT INTO "remit_entries" VALUES('refund-fda9375844',6,1798222356.31838,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"76ec2c3e-25e9-5c24-834b-b86ce5a3f16e","outcome":"committed","result":{"amount":30,"id":2,"operation_id":"76ec2c3e-25e9-5c24-834b-b86ce5a3f16e","order_id":"A4","void":0},"source":"tool","tool":"issue_refund"}','1da4305ac1b1b31849d8a20afb251d963f50b69711c5cafa9a583860cb9950f6');
INSERT INTO "remit_entries" VALUES('refund-fda9375844',7,1.79822235635283803932e+09,'check','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-25T18:12:36.329139Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-25T18:12:36.329139Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','5f941f60458c0c2ce03425ab3a0b8eb6435bbd1c9b29c9f97c81924a8618be25');
INSERT INTO "remit_entries" VALUES('refund-fda9375844',8,1.79822235637437295913e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"serial":2}','5b1f66ee5e78f9b91af42969c0addf6785589f8147348d2dd5e839b9c6eb772b');
INSERT INTO "remit_entries" VALUES('refund-fda9375844',9,1.79822235640198111535e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-25T18:12:36.397439Z","principal":"sam","steps":{},"usage":{}},"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-25T18:12:36.383812Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-25T18:12:36.383812Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"7bb0bbfa-b607-5740-bee7-1e6060941b1b","votes":[]}','9de9eec0171113535e27a1f77db5f2137fd8756dafd6a6a75b61ac8b055b8348');
INSERT INTO "remit_entries" VALUES('refund-fda9375844',10,1.79822235640505790708e+09,'intent','{"attempt":1,"kind":"effect","operation":"7bb0bbfa-b607-5740-bee7-1e6060941b1b","tool":"send_email"}','8cee0b9233660aaa5c823a9f33f322684e1dab6bbbfb13867896cf1500b294a8');
INSERT INTO "remit_entries" VALUES('refund-fda9375844',11,1.79822235643474388124e+09,'receipt','{"attempt":1,"ended":true,"error":"the shop said no","operation":"7bb0bbfa-b607-5740-bee7-1e6060941b1b","outcome":"refused","result":null,"source":"tool","tool":"send_email"}','0577781342fe19e3e7b4f6bb0999db94457f34877ade73cc6ec23e32f5c484ff');
INSERT INTO "remit_entries" VALUES('refund-fda9375844',12,1.79822235643474388124e+09,'trouble','{"cause":"tool failure","reason":"send_email did nothing: the shop said no","response":"undo"}','47e1610e4219ca6bd25d7f46d30e200fdab921db0499a8fac71d1cc5a69cd90c');
INSERT INTO "remit_entries" VALUES('refund-fda9375844',13,1.79822235648787188532e+09,'undo','{"of_run":"refund-fda9375844","operation":"7abda674-68c4-5f15-bc0e-00bc1fdadd33","tool":"issue_refund","undoes":"76ec2c3e-25e9-5c24-834b-b86ce5a3f16e"}','b0d1174fae0af400ef5245e848d6692619ceb4471f4f545e13b649f0fe193ecd');
INSERT INTO "remit_entries" VALUES('refund-fda9375844',14,1.79822235650875401503e+09,'intent','{"attempt":1,"kind":"undo","operation":"7abda674-68c4-5f15-bc0e-00bc1fdadd33","tool":"issue_refund"}','e97824780bb247e60c71d528bf2abd70cd33e4c19afdc6db59aa24adce78a774');
INSERT INTO "remit_entries" VALUES('refund-fda9375844',15,1.79822235654547810555e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"7abda674-68c4-5f15-bc0e-00bc1fdadd33","outcome":"committed","result":null,"source":"tool","tool":"issue_refund"}','0ae9e18c3d4172c74b91decc990027977ee6a299cf22bad77520a1bad0e4f8bf');
INSERT INTO "remit_entries" VALUES('refund-fda9375844',16,1.79822235662513899802e+09,'exit','{"exit":"failure","handoff":{"account":null,"cause":"tool failure","evidence":{"emails":[],"refunds":{"total":0.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"unmet","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"unmet","text":"The customer has heard."}],"next":"an operator","questions":[],"reason":"send_email did nothing: the shop said no","skipped":false,"standing":[],"undone":[{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"operation":"76ec2c3e-25e9-5c24-834b-b86ce5a3f16e","reversible":true,"run":"refund-fda9375844","tool":"issue_refund"}],"unknown":[]},"outputs":null,"state":"failed","verification":null}','a4fde9a1c7681bab55fcdfa05ff730a3f29723e0f974d75b0f5ec11aa5fe54b4');
INSERT INTO "remit_entries" VALUES('refund-60ec9f27e9',1,1.7982223566499478817e+09,'admitted','{"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","executor":"steps","inputs":{"amount":400,"order_id":"A2"},"parent_id":null,"principal":"sam","spec":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','d537d5de1bf93031516e9d7228ce7eddaff9a6d2788ec511ecb85f76853615e9');
INSERT INTO "remit_entries" VALUES('refund-60ec9f27e9',2,1.79822235668376398083e+09,'entry','{"facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-25T18:12:36.665065Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-25T18:12:36.665065Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true}}','20e89d0b0010e691d94beba47d847b1e76b984ae8babeaaab3061ea5176d30eb');
INSERT INTO "remit_entries" VALUES('refund-60ec9f27e9',3,1.79822235669118404388e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"serial":1}','eb29270d423db51aae3f53e7a3f78658b59e8a7cba44e7d163d4284dd87c0d5a');
INSERT INTO "remit_entries" VALUES('refund-60ec9f27e9',4,1.79822235672945499422e+09,'decision','{"call":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"decision":"escalate","gate":{"approvers":[{"count":1,"role":"finance"}],"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"because":["May refund up to $1,000, with approval from finance."],"decision":"escalate","forbidden":false,"instead":[],"lines":[25],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":400,"order_id":"A2"},"now":"2026-12-25T18:12:36.719166Z","principal":"sam","steps":{},"usage":{"0":"2"}},"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-25T18:12:36.706021Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-25T18:12:36.706021Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"645880a2-66a7-5c3b-bc1b-ea5655a572e2","votes":[]}','a419d1cd41ad08ec3477d099d8e0670a8381c5f0ac8d7c8ad47b0752a2179f23');
INSERT INTO "remit_entries" VALUES('refund-60ec9f27e9',5,1.79822235672945499422e+09,'request','{"claim":null,"deadline":1798827156.7217422,"digest":"0ca6bdc29cde39d76f1d7c901573d1e63e80d773850354214efb9b5df364c664","id":"req-c747446b700c","input":null,"kind":"approval","operation_id":"645880a2-66a7-5c3b-bc1b-ea5655a572e2","role":"finance","text":"Approve issue_refund?","verbs":["approve","reject"]}','1a832d2b6bed46515c10c3eff04bf52c5f721adc6fdca9a594f141c8b58c344a');
CREATE TABLE remit_handoffs (
	run_id VARCHAR NOT NULL, 
	spec VARCHAR NOT NULL, 
	reason VARCHAR NOT NULL, 
	role VARCHAR, 
	status TEXT NOT NULL, 
	since FLOAT NOT NULL, 
	"by" VARCHAR, 
	note VARCHAR, 
	PRIMARY KEY (run_id)
);
INSERT INTO "remit_handoffs" VALUES('refund-fda9375844','refund','send_email did nothing: the shop said no',NULL,'open',1.79822235660166454313e+09,NULL,NULL);
CREATE TABLE remit_incidents (
	id VARCHAR NOT NULL, 
	run_id VARCHAR NOT NULL, 
	spec VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	text VARCHAR NOT NULL, 
	owner VARCHAR, 
	at FLOAT NOT NULL, 
	acknowledged_by VARCHAR, 
	acknowledged_at FLOAT, 
	note VARCHAR, 
	PRIMARY KEY (id)
);
CREATE TABLE remit_leases (
	resource VARCHAR NOT NULL, 
	operation_id VARCHAR NOT NULL, 
	run_id VARCHAR NOT NULL, 
	taken_at FLOAT NOT NULL, 
	PRIMARY KEY (resource)
);
CREATE TABLE remit_meta (
	"key" VARCHAR NOT NULL, 
	value VARCHAR NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "remit_meta" VALUES('id','418920ead615');
INSERT INTO "remit_meta" VALUES('public key','3b6a27bcceb6a42d62a3a8d02a6f0d73653215771de243a63ac048a18b59da29');
CREATE TABLE remit_operations (
	id VARCHAR NOT NULL, 
	run_id VARCHAR NOT NULL, 
	root_id VARCHAR NOT NULL, 
	serial INTEGER NOT NULL, 
	turn INTEGER, 
	edition VARCHAR NOT NULL, 
	kind TEXT NOT NULL, 
	undoes VARCHAR, 
	tool VARCHAR NOT NULL, 
	args TEXT, 
	reversible BOOLEAN NOT NULL, 
	created_at FLOAT NOT NULL, 
	decision TEXT NOT NULL, 
	because TEXT, 
	approved_by TEXT, 
	resource VARCHAR, 
	charged BOOLEAN NOT NULL, 
	allowed_until FLOAT, 
	attempts INTEGER NOT NULL, 
	resends INTEGER NOT NULL, 
	shadowed BOOLEAN NOT NULL, 
	lookup_error VARCHAR, 
	claimed_tick INTEGER, 
	sender VARCHAR, 
	sent_at FLOAT, 
	ended_at FLOAT, 
	outcome TEXT, 
	error VARCHAR, 
	settled_at FLOAT, 
	result TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "remit_operations" VALUES('431f3254-3975-5243-8dd5-7cbbf39d8f49','refund-1bb182dcf8','refund-1bb182dcf8',1,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','effect',NULL,'issue_refund','{"order_id":"A1","amount":30.0,"reason":"goodwill"}',1,1.7982223554497525692e+09,'allow','["May refund up to $100."]','[]','order:A1',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79822235550307536126e+09,NULL,'committed',NULL,1.7982223555658316612e+09,'{"id":1,"order_id":"A1","amount":30,"operation_id":"431f3254-3975-5243-8dd5-7cbbf39d8f49","void":0}');
INSERT INTO "remit_operations" VALUES('29827040-a0c4-5c5e-96df-e1a6d5e90933','refund-1bb182dcf8','refund-1bb182dcf8',2,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','effect',NULL,'send_email','{"order_id":"A1","to":"a1@example.com","body":"Refunded."}',0,1.79822235567781639094e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79822235569476675991e+09,NULL,'committed',NULL,1.79822235573191285132e+09,'{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}');
INSERT INTO "remit_operations" VALUES('76ec2c3e-25e9-5c24-834b-b86ce5a3f16e','refund-fda9375844','refund-fda9375844',1,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','effect',NULL,'issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',1,1.79822235627538299556e+09,'allow','["May refund up to $100."]','[]','order:A4',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79822235629137086869e+09,NULL,'undone',NULL,1.79822235631776833537e+09,'{"id":2,"order_id":"A4","amount":30,"operation_id":"76ec2c3e-25e9-5c24-834b-b86ce5a3f16e","void":0}');
INSERT INTO "remit_operations" VALUES('7bb0bbfa-b607-5740-bee7-1e6060941b1b','refund-fda9375844','refund-fda9375844',2,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','effect',NULL,'send_email','{"order_id":"A4","to":"a4@example.com","body":"Refunded."}',0,1.79822235639809513093e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79822235640454816812e+09,NULL,'refused','the shop said no',1.79822235642389774328e+09,NULL);
INSERT INTO "remit_operations" VALUES('7abda674-68c4-5f15-bc0e-00bc1fdadd33','refund-fda9375844','refund-fda9375844',3,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','undo','76ec2c3e-25e9-5c24-834b-b86ce5a3f16e','issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',0,1.79822235644645237926e+09,'allow','["undo after: tool failure"]','[]','order:A4',0,NULL,1,0,0,NULL,9,'1 elsewhere',1.79822235650826573374e+09,NULL,'committed',NULL,1.79822235654013729095e+09,NULL);
INSERT INTO "remit_operations" VALUES('645880a2-66a7-5c3b-bc1b-ea5655a572e2','refund-60ec9f27e9','refund-60ec9f27e9',1,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','effect',NULL,'issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,1.79822235672174215318e+09,'escalate','["May refund up to $1,000, with approval from finance."]','[]','order:A2',0,NULL,0,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE remit_pieces (
	run_id VARCHAR NOT NULL, 
	digest VARCHAR NOT NULL, 
	salt VARCHAR NOT NULL, 
	text TEXT NOT NULL, 
	PRIMARY KEY (run_id, digest)
);
CREATE TABLE remit_publications (
	id VARCHAR NOT NULL, 
	spec VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	edition VARCHAR NOT NULL, 
	prompt VARCHAR, 
	settings TEXT, 
	base VARCHAR, 
	changes TEXT, 
	author VARCHAR NOT NULL, 
	at FLOAT NOT NULL, 
	role VARCHAR, 
	deadline FLOAT, 
	state TEXT NOT NULL, 
	decided_by VARCHAR, 
	note VARCHAR, 
	changed_at FLOAT NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE remit_requests (
	id VARCHAR NOT NULL, 
	run_id VARCHAR NOT NULL, 
	root_id VARCHAR NOT NULL, 
	spec VARCHAR NOT NULL, 
	kind TEXT NOT NULL, 
	role VARCHAR, 
	risk INTEGER NOT NULL, 
	opened_at FLOAT NOT NULL, 
	deadline FLOAT, 
	text VARCHAR NOT NULL, 
	claim VARCHAR, 
	verbs TEXT, 
	input VARCHAR, 
	operation_id VARCHAR, 
	tool VARCHAR, 
	args TEXT, 
	reversible BOOLEAN, 
	digest VARCHAR, 
	because TEXT, 
	facts TEXT, 
	approvers TEXT, 
	votes TEXT, 
	status TEXT NOT NULL, 
	closed_at FLOAT, 
	verb TEXT, 
	decided_by VARCHAR, 
	answer VARCHAR, 
	edited_args TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "remit_requests" VALUES('req-c747446b700c','refund-60ec9f27e9','refund-60ec9f27e9','refund','approval','finance',1,1.79822235672174215318e+09,1.79882715672174215313e+09,'Approve issue_refund?',NULL,'["approve","reject"]',NULL,'645880a2-66a7-5c3b-bc1b-ea5655a572e2','issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,'0ca6bdc29cde39d76f1d7c901573d1e63e80d773850354214efb9b5df364c664','["May refund up to $1,000, with approval from finance."]','{"order":{"value":{"id":"A2","status":"delivered","total":900.0,"email":"a2@example.com","note":""},"error":null,"tool":"get_order","args":{"order_id":"A2"},"at":"2026-12-25T18:12:36.706021Z"},"refunds":{"value":{"total":0.0},"error":null,"tool":"refund_summary","args":{"order_id":"A2"},"at":"2026-12-25T18:12:36.706021Z"}}','[{"role":"finance","count":1}]','[]','open',NULL,NULL,NULL,NULL,NULL);
CREATE TABLE remit_runs (
	id VARCHAR NOT NULL, 
	workflow_id VARCHAR NOT NULL, 
	execution VARCHAR, 
	spec VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	edition VARCHAR NOT NULL, 
	principal VARCHAR NOT NULL, 
	executor VARCHAR NOT NULL, 
	origin VARCHAR NOT NULL, 
	inputs TEXT, 
	revision INTEGER NOT NULL, 
	created_at FLOAT NOT NULL, 
	root_id VARCHAR NOT NULL, 
	parent_id VARCHAR, 
	position INTEGER NOT NULL, 
	round INTEGER NOT NULL, 
	item INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	tick INTEGER NOT NULL, 
	move TEXT, 
	moved_at FLOAT NOT NULL, 
	progress TEXT, 
	cancel TEXT, 
	head TEXT, 
	ended BOOLEAN NOT NULL, 
	exit TEXT, 
	verification TEXT, 
	outputs TEXT, 
	handoff TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (workflow_id)
);
INSERT INTO "remit_runs" VALUES('refund-1bb182dcf8','refund-1bb182dcf8@remit-418920ead615','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','sam','steps','01a46e57221daaff21f9690c779f49772b11c73c5c8055b3d3d2775f36b34aed','{"order_id":"A1","amount":30}',0,1.79822235511904430387e+09,'refund-1bb182dcf8',NULL,0,0,0,'completed',10,NULL,1.79822235598037290576e+09,'{"entered":true,"revision":0,"began":1798222355.324326,"deadline":1800814355.324326,"spent":[2],"assumed":[],"position":2,"stretch_end":null,"call":0,"step_states":{"1":"done","2":"done"},"step_began":null,"rounds":0,"repeats":0,"held":[],"halted":false,"turn":0,"serial":2,"action":null,"operation":null,"in_doubt":false,"unchecked":null,"lease_since":null,"setbacks":0,"task":null,"proposals":2,"tokens":0,"dollars":0.0,"recent":[],"evidence":[],"idle":0,"answers":[],"account":null,"done_turn":null,"warned":false,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[],"trouble":null,"escalated":false,"cancelled":false,"reset":false,"retired":[],"involved":[],"retries":{},"ending":null,"undoing":false}',NULL,'{"length":14,"hash":"c5db1b0f350d56bae5fece494fff53a70f91b8464bb1f92d8a8f726fd2c2e6a9","signature":"659e9d80ab9bc3111db857c97a795f1e66e36b1a61f115f0bbf2d47c7454af028f4b18a28ae23a0a479a5f66cdbd0711ff1c04f1ecb540e9b45b0e1fabe8c604","seed":""}',1,'complete','verified','{}','{"reason":"every goal is met","cause":null,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"evidence":{"emails":[{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}],"refunds":{"total":30.0}},"standing":[{"run":"refund-1bb182dcf8","tool":"issue_refund","args":{"order_id":"A1","amount":30.0,"reason":"goodwill"},"operation":"431f3254-3975-5243-8dd5-7cbbf39d8f49","reversible":true},{"run":"refund-1bb182dcf8","tool":"send_email","args":{"order_id":"A1","to":"a1@example.com","body":"Refunded."},"operation":"29827040-a0c4-5c5e-96df-e1a6d5e90933","reversible":false}],"undone":[],"unknown":[],"questions":[],"next":null,"account":null,"skipped":false}');
INSERT INTO "remit_runs" VALUES('refund-fda9375844','refund-fda9375844@remit-418920ead615','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','sam','steps','1430341f95c1cfce3b2db25cea6824e6e92b0d4e188598d495c183c29a9440a9','{"order_id":"A4","amount":30}',0,1.79822235616978764538e+09,'refund-fda9375844',NULL,0,0,0,'failed',12,NULL,1.79822235660166454313e+09,'{"entered":true,"revision":0,"began":1798222356.2163436,"deadline":1800814356.2163436,"spent":[2],"assumed":[],"position":1,"stretch_end":2,"call":0,"step_states":{"1":"done","2":"failed"},"step_began":null,"rounds":0,"repeats":0,"held":[0,1],"halted":false,"turn":0,"serial":3,"action":null,"operation":null,"in_doubt":false,"unchecked":null,"lease_since":null,"setbacks":0,"task":null,"proposals":2,"tokens":0,"dollars":0.0,"recent":[],"evidence":[],"idle":0,"answers":[],"account":null,"done_turn":null,"warned":false,"goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[],"trouble":null,"escalated":false,"cancelled":false,"reset":false,"retired":[],"involved":[],"retries":{},"ending":{"cause":"tool failure","reason":"send_email did nothing: the shop said no","precondition":null,"input":null,"exit":null,"response":null},"undoing":true}',NULL,'{"length":16,"hash":"a4fde9a1c7681bab55fcdfa05ff730a3f29723e0f974d75b0f5ec11aa5fe54b4","signature":"fe4899a3996985dc3922a247500cc3034fb02c8fb2c16bae78aa71e840a2224ee8976aab557bc6cd3e264d7af6632b70158fe29a2cbf688edfc44a00eb34890a","seed":""}',1,'failure',NULL,NULL,'{"reason":"send_email did nothing: the shop said no","cause":"tool failure","goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"evidence":{"emails":[],"refunds":{"total":0.0}},"standing":[],"undone":[{"run":"refund-fda9375844","tool":"issue_refund","args":{"order_id":"A4","amount":30.0,"reason":"goodwill"},"operation":"76ec2c3e-25e9-5c24-834b-b86ce5a3f16e","reversible":true}],"unknown":[],"questions":[],"next":"an operator","account":null,"skipped":false}');
INSERT INTO "remit_runs" VALUES('refund-60ec9f27e9','refund-60ec9f27e9@remit-418920ead615','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','sam','steps','46db7f74e30da00f6b22ed90adb930ae8650f565a3702edb68f5f4a5ba2dd3c2','{"order_id":"A2","amount":400}',0,1.79822235664881539341e+09,'refund-60ec9f27e9',NULL,0,0,0,'escalated',3,'{"do":"collect","summary":"Waiting for finance: approval req-c747446b700c","wait":604800.0,"request":"req-c747446b700c","children":[]}',1.79822235672174215318e+09,'{"entered":true,"revision":0,"began":1798222356.6833053,"deadline":1800814356.6833053,"spent":[],"assumed":[],"position":0,"stretch_end":2,"call":0,"step_states":{"1":"running"},"step_began":null,"rounds":0,"repeats":0,"held":[],"halted":false,"turn":0,"serial":1,"action":{"serial":1,"proposal":{"kind":"call","tool":"issue_refund","args":{"order_id":"A2","amount":400}},"turn":null,"closing":false,"goal":null,"gated":true,"edited_by":null,"votes":[],"votes_digest":null,"votes_expire":0.0,"lapses":0,"feedback":null},"operation":null,"in_doubt":false,"unchecked":null,"lease_since":null,"setbacks":0,"task":null,"proposals":1,"tokens":0,"dollars":0.0,"recent":[],"evidence":[],"idle":0,"answers":[],"account":null,"done_turn":null,"warned":false,"goals":[],"judgements":{},"judging":null,"closed":[],"provisional":[],"trouble":null,"escalated":false,"cancelled":false,"reset":false,"retired":[],"involved":[],"retries":{},"ending":null,"undoing":false}',NULL,'{"length":5,"hash":"1a832d2b6bed46515c10c3eff04bf52c5f721adc6fdca9a594f141c8b58c344a","signature":"7c5522cec5c1d37a771d4777f64b9966e56c714dcbc997d3a5ed487679dd7fc24848c9b747f700deb954c016089252419e253e79b98d901d14c759cedcb1df09","seed":""}',0,NULL,NULL,NULL,NULL);
CREATE TABLE remit_schema (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT remit_schema_pkc PRIMARY KEY (version_num)
);
INSERT INTO "remit_schema" VALUES('0001');
CREATE TABLE remit_step_results (
	run_id VARCHAR NOT NULL, 
	position INTEGER NOT NULL, 
	value TEXT, 
	PRIMARY KEY (run_id, position)
);
CREATE TABLE remit_suspensions (
	scope VARCHAR NOT NULL, 
	"by" VARCHAR NOT NULL, 
	reason VARCHAR NOT NULL, 
	at FLOAT NOT NULL, 
	PRIMARY KEY (scope)
);
CREATE TABLE remit_tokens (
	id VARCHAR NOT NULL, 
	hash VARCHAR NOT NULL, 
	use TEXT NOT NULL, 
	person VARCHAR, 
	run VARCHAR, 
	operator BOOLEAN NOT NULL, 
	label VARCHAR NOT NULL, 
	parent_id VARCHAR, 
	created_at FLOAT NOT NULL, 
	expires_at FLOAT NOT NULL, 
	revoked_at FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (hash)
);
CREATE TABLE remit_turns (
	run_id VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	batch INTEGER NOT NULL, 
	"key" VARCHAR, 
	proposal TEXT, 
	feedback TEXT, 
	PRIMARY KEY (run_id, number)
);
CREATE TABLE remit_wakeups (
	id VARCHAR NOT NULL, 
	run_id VARCHAR NOT NULL, 
	at FLOAT NOT NULL, 
	PRIMARY KEY (id)
);
CREATE INDEX ix_remit_charges_by_time ON remit_charges (meter, at, number);
CREATE INDEX ix_remit_charges_operation_id ON remit_charges (operation_id);
CREATE INDEX ix_remit_contracts_spec ON remit_contracts (spec);
CREATE INDEX ix_remit_efforts_at ON remit_efforts (at);
CREATE INDEX ix_remit_handoffs_waiting ON remit_handoffs (status, role, since);
CREATE INDEX ix_remit_incidents_acknowledged_at ON remit_incidents (acknowledged_at);
CREATE INDEX ix_remit_incidents_at ON remit_incidents (at);
CREATE INDEX ix_remit_incidents_run_id ON remit_incidents (run_id);
CREATE INDEX ix_remit_incidents_spec ON remit_incidents (spec);
CREATE INDEX ix_remit_leases_operation_id ON remit_leases (operation_id);
CREATE INDEX ix_remit_operations_by_outcome ON remit_operations (outcome, sent_at);
CREATE UNIQUE INDEX ix_remit_operations_of_run ON remit_operations (run_id, serial);
CREATE INDEX ix_remit_operations_root_id ON remit_operations (root_id);
CREATE INDEX ix_remit_publications_by_state ON remit_publications (state, spec);
CREATE INDEX ix_remit_requests_inbox ON remit_requests (status, risk, opened_at);
CREATE INDEX ix_remit_requests_operation_id ON remit_requests (operation_id);
CREATE INDEX ix_remit_requests_root_id ON remit_requests (root_id);
CREATE INDEX ix_remit_requests_run_id ON remit_requests (run_id);
CREATE INDEX ix_remit_runs_by_spec ON remit_runs (spec, created_at, id);
CREATE INDEX ix_remit_runs_by_state ON remit_runs (state, created_at, id);
CREATE INDEX ix_remit_runs_children ON remit_runs (parent_id, ended, item);
CREATE INDEX ix_remit_runs_live ON remit_runs (ended, id);
CREATE INDEX ix_remit_runs_newest ON remit_runs (parent_id, created_at, id);
CREATE INDEX ix_remit_runs_root_id ON remit_runs (root_id);
CREATE INDEX ix_remit_tokens_expires_at ON remit_tokens (expires_at);
CREATE INDEX ix_remit_tokens_parent_id ON remit_tokens (parent_id);
CREATE INDEX ix_remit_wakeups_run_id ON remit_wakeups (run_id);
COMMIT;
