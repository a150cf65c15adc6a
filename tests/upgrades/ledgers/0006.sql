BEGIN TRANSACTION;
CREATE TABLE remit_active (
	spec VARCHAR NOT NULL, 
	edition VARCHAR NOT NULL, 
	PRIMARY KEY (spec)
);
CREATE TABLE remit_changes (
	root_id VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	operation_id VARCHAR NOT NULL, 
	nonce VARCHAR NOT NULL, 
	PRIMARY KEY (root_id, number)
);
INSERT INTO "remit_changes" VALUES('refund-4fbe539869',1,'ed3fbce8-4630-5a42-8331-0b6f211656a4','da65ed3de85f');
INSERT INTO "remit_changes" VALUES('refund-4fbe539869',2,'f245f8d9-04ba-5021-9dca-0d91062ec3b2','d17848d9029c');
INSERT INTO "remit_changes" VALUES('refund-2baf800324',1,'66c6046e-516d-54a5-9d69-cb991d4db3ad','325eb6126ec2');
INSERT INTO "remit_changes" VALUES('refund-2baf800324',2,'46cbd0e1-2224-5d8e-acaa-f6d65c860d0e','c59213f3a6a2');
INSERT INTO "remit_changes" VALUES('refund-2baf800324',3,'66c6046e-516d-54a5-9d69-cb991d4db3ad','b41dbc42322b');
CREATE TABLE remit_charges (
	meter VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	operation_id VARCHAR NOT NULL, 
	at FLOAT NOT NULL, 
	amount VARCHAR NOT NULL, 
	total VARCHAR NOT NULL, 
	PRIMARY KEY (meter, number)
);
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',1,'ed3fbce8-4630-5a42-8331-0b6f211656a4',1.79870942155744886403e+09,'1','1');
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',2,'66c6046e-516d-54a5-9d69-cb991d4db3ad',1.79870942165600538253e+09,'1','2');
CREATE TABLE remit_contracts (
	edition VARCHAR NOT NULL, 
	spec VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	stored_at FLOAT NOT NULL, 
	contract TEXT, 
	PRIMARY KEY (edition)
);
INSERT INTO "remit_contracts" VALUES('ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91',1.79870942152317476276e+09,'{"name":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91","file":"specs/refund.spec","title":"Give money back","text":"# Give money back\n\n## Where We Are\n\n- The order is on file.\n- The order is delivered.\n- No money has gone back.\n\nInputs:\n- order_id: text\n- amount: number\n\n## Where We Need to Be\n\n- The amount has gone back.\n- The customer has heard.\n\n## How We Get There\n\n1. Pay the amount back.\n2. Write to the customer.\n\nPermissions:\n- May refund up to $100.\n- May refund up to $1,000, with approval from finance.\n- May email the customer, without approval.\n- May tag the order.\n- May read the catalogue.\n- May not change the address.\n\nAlways:\n- No more goes back than was paid.\n\nLimits:\n- At most 50 calls of issue_refund per day, across all runs.\n\nFailure:\n- Tool failure: undo.\n","language":1,"timezone":"UTC","owner":null,"started_by":[],"risk":"medium","expires":null,"executor":null,"schedule":null,"review_share":0.0,"inputs":[{"text":"order_id: text","line":10,"name":"order_id","type":{"kind":"text","choices":[],"item":null},"presence":"required","default":null},{"text":"amount: number","line":11,"name":"amount","type":{"kind":"number","choices":[],"item":null},"presence":"required","default":null}],"outputs":[],"preconditions":[{"text":"The order is on file.","line":5,"check":{"source":"order != null","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"The order is delivered.","line":6,"check":{"source":"order.status == status","bound":{"status":"delivered"},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"No money has gone back.","line":7,"check":{"source":"refunds.total == 0","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"assumptions":[],"goals":[{"text":"The amount has gone back.","line":15,"condition":{"text":"The amount has gone back.","line":15,"check":{"source":"round(refunds.total, 2) == round(inputs.amount, 2)","bound":{},"facts":["refunds"],"inputs":["amount","order_id"],"uses":[]},"guard":null},"judge":null,"closing":null},{"text":"The customer has heard.","line":16,"condition":{"text":"The customer has heard.","line":16,"check":{"source":"size(emails) > 0","bound":{},"facts":["emails"],"inputs":["order_id"],"uses":[]},"guard":null},"judge":null,"closing":null}],"steps":[{"text":"Pay the amount back.","line":20,"guard":null,"kind":"work","calls":[{"tool":"issue_refund","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"amount":{"source":"inputs.amount","bound":{},"facts":[],"inputs":["amount"],"uses":[]}}}]},{"text":"Write to the customer.","line":21,"guard":null,"kind":"work","calls":[{"tool":"send_email","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"to":{"source":"order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"body":{"source":"''Refunded.''","bound":{},"facts":[],"inputs":[],"uses":[]}}}]}],"rules":[{"text":"May refund up to $100.","line":24,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":100},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May refund up to $1,000, with approval from finance.","line":25,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":1000},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":{"role":"finance","count":1}},{"text":"May email the customer, without approval.","line":26,"kind":"may","tools":["send_email"],"when":[{"source":"args.to == order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May tag the order.","line":27,"kind":"may","tools":["add_tag"],"when":[{"source":"args.order_id == inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May read the catalogue.","line":28,"kind":"may","tools":["read_page"],"when":[],"approver":null},{"text":"May not change the address.","line":29,"kind":"may not","tools":["change_address"],"when":[],"approver":null}],"invariants":[{"text":"No more goes back than was paid.","line":32,"check":{"source":"refunds.total <= order.total","bound":{},"facts":["order","refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"limits":[{"text":"At most 50 calls of issue_refund per day, across all runs.","line":35,"tool":"issue_refund","at_most":50.0,"argument":null,"window":86400.0,"for_each":null,"shared":true}],"budgets":{"proposals":102,"tokens":1000000,"dollars":10.0,"seconds":2592000.0,"finish_by":null,"idle_proposals":5,"approval_seconds":604800.0,"question_seconds":604800.0,"escalation_seconds":604800.0,"accept_provisional":false,"stated":{}},"failure":[{"text":"Tool failure: undo.","line":38,"cause":"tool failure","precondition":null,"response":{"action":"undo","role":null,"times":1}}],"facts":{"emails":{"name":"emails","tool":"sent_emails","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"order":{"name":"order","tool":"get_order","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"refunds":{"name":"refunds","tool":"refund_summary","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false}},"tools":{"add_tag":{"name":"add_tag","kind":"effect","description":"Tags the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"tag":{"type":"string"}},"required":["order_id","tag"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"undo":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"resource":null,"changes":["tags"],"predicts":{},"sensitive":[]},"change_address":{"name":"change_address","kind":"effect","description":"Changes where the order''s emails go.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"email":{"type":"string"}},"required":["order_id","email"],"type":"object"},"returns":{"type":"null"},"recovery":{"timeout":30.0,"idempotent":true,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["order"],"predicts":{},"sensitive":[]},"get_order":{"name":"get_order","kind":"read","description":"The order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"anyOf":[{"additionalProperties":true,"type":"object"},{"type":"null"}]},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"issue_refund":{"name":"issue_refund","kind":"effect","description":"Pays money back, twice if it is asked twice.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"amount":{"type":"number"},"reason":{"default":"goodwill","type":"string"}},"required":["order_id","amount"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":true,"settle":0.2},"undo":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"resource":"''order:'' + args.order_id","changes":["refunds"],"predicts":{"refunds":"{''total'': refunds.total + args.amount}"},"sensitive":[],"shows_defaults":true},"read_page":{"name":"read_page","kind":"read","description":"A page of the catalogue, `size` characters long.","parameters":{"additionalProperties":false,"properties":{"number":{"type":"integer"},"size":{"default":10,"type":"integer"}},"required":["number"],"type":"object"},"returns":{"type":"string"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[],"shows_defaults":true},"refund_summary":{"name":"refund_summary","kind":"read","description":"How much of the order has been refunded.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"send_email":{"name":"send_email","kind":"effect","description":"Can be neither recalled nor looked up.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"to":{"type":"string"},"body":{"type":"string"}},"required":["order_id","to","body"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["emails"],"predicts":{},"sensitive":[]},"sent_emails":{"name":"sent_emails","kind":"read","description":"The emails about the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"items":{"additionalProperties":true,"type":"object"},"type":"array"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]}},"predictions":{"issue_refund":{"refunds":{"source":"{''total'': refunds.total + args.amount}","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":["args"]}}}}');
CREATE TABLE remit_delegations (
	"key" VARCHAR NOT NULL, 
	person VARCHAR NOT NULL, 
	"to" VARCHAR NOT NULL, 
	since FLOAT NOT NULL, 
	until FLOAT NOT NULL, 
	PRIMARY KEY ("key")
);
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
INSERT INTO "remit_entries" VALUES('refund-4fbe539869',1,1.798709421530837059e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A1"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','991bfe0c80059bfa41cfd065b24ac98dcd25b2d0473d90f82ce45f04cc9ebaee');
INSERT INTO "remit_entries" VALUES('refund-4fbe539869',2,1.79870942154637193676e+09,'entry','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T09:30:21.537405Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T09:30:21.537405Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','eea9eb03a2669d4859649d2e852eb63feefca1107618750399a5ed357031a640');
INSERT INTO "remit_entries" VALUES('refund-4fbe539869',3,1.79870942154944491384e+09,'state','{"cause":"work_resumed","state":"executing"}','7803e9231f3aabe1506661e793b8976762ab9d14ad8313fc4b1c2710f6be205a');
INSERT INTO "remit_entries" VALUES('refund-4fbe539869',4,1.79870942154944491384e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"serial":1}','36d936759520e4bf3409e4387c21c50c1850d4956ade4b10dd06cadb109e509c');
INSERT INTO "remit_entries" VALUES('refund-4fbe539869',5,1.79870942156650900833e+09,'decision','{"call":{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-31T09:30:21.557023Z","principal":"sam","steps":{},"usage":{"0":"0"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T09:30:21.553982Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T09:30:21.553982Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"ed3fbce8-4630-5a42-8331-0b6f211656a4","revision":4,"votes":[]}','47f94afec25a66a6f9dd995c8f683cdb0e74240bd27aac21817e8f7048996406');
INSERT INTO "remit_entries" VALUES('refund-4fbe539869',6,1.79870942157451701171e+09,'intent','{"attempt":1,"kind":"effect","operation":"ed3fbce8-4630-5a42-8331-0b6f211656a4","tool":"issue_refund"}','b4e3b65c2a374d018a218190dbd0a95e3c282af5f7b8f31a2cefd2dcb46749e7');
INSERT INTO "remit_entries" VALUES('refund-4fbe539869',7,1.79870942158137202262e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"ed3fbce8-4630-5a42-8331-0b6f211656a4","outcome":"committed","result":{"amount":30,"id":1,"operation_id":"ed3fbce8-4630-5a42-8331-0b6f211656a4","order_id":"A1","void":0},"source":"tool","tool":"issue_refund"}','721fd0c0b7fff5607e87dc881325ea2dd9c1f1ce85c085800e4e479f19f016ad');
INSERT INTO "remit_entries" VALUES('refund-4fbe539869',8,1.79870942158639097216e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T09:30:21.582287Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T09:30:21.582287Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','a552fe6d5242786de1dc81e073da3c95acd7115b8581a7f335c8b28b2a32e570');
INSERT INTO "remit_entries" VALUES('refund-4fbe539869',9,1.79870942158926796911e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"serial":2}','571d75907cb1e5f07f1f8ec6b0fc7abfd29a4e8375f545a2c9edd08a2569baae');
INSERT INTO "remit_entries" VALUES('refund-4fbe539869',10,1.79870942159703207019e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-31T09:30:21.594920Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T09:30:21.592135Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T09:30:21.592135Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"f245f8d9-04ba-5021-9dca-0d91062ec3b2","revision":4,"votes":[]}','a928fbd13436cc43eaf74cd822508a34bf2d53d4aa03834ed65ae6c32d8eb571');
INSERT INTO "remit_entries" VALUES('refund-4fbe539869',11,1.79870942159861207012e+09,'intent','{"attempt":1,"kind":"effect","operation":"f245f8d9-04ba-5021-9dca-0d91062ec3b2","tool":"send_email"}','58ec8d4cd0bb5c007664dce43d3f3210c535fae655d3fc169dfaf830ffc11b70');
INSERT INTO "remit_entries" VALUES('refund-4fbe539869',12,1.79870942160197710988e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"f245f8d9-04ba-5021-9dca-0d91062ec3b2","outcome":"committed","result":{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"},"source":"tool","tool":"send_email"}','832ad624fe848defed08b22fc4495ad1e32ee0296028054c6af0de1bb8713a83');
INSERT INTO "remit_entries" VALUES('refund-4fbe539869',13,1.79870942160620188709e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T09:30:21.602789Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T09:30:21.602789Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":[]}','2f97f43388083d03e538f612708e60caab3aa549363ddd4b77e60776ea10385c');
INSERT INTO "remit_entries" VALUES('refund-4fbe539869',14,1.79870942161795806888e+09,'verification','{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-31T09:30:21.611611Z","principal":"sam","steps":{},"usage":{}},"facts":{"emails":{"args":{"order_id":"A1"},"at":"2026-12-31T09:30:21.607321Z","error":null,"tool":"sent_emails","value":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}]},"order":{"args":{"order_id":"A1"},"at":"2026-12-31T09:30:21.607321Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T09:30:21.607321Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"faults":[],"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"outputs":{},"result":"verified"}','b856bb54c99477ccd0e95e52f5ab851d514b0a7d0dad9d196a534f678b972e4c');
INSERT INTO "remit_entries" VALUES('refund-4fbe539869',15,1.79870942161795806888e+09,'exit','{"exit":"complete","handoff":{"account":null,"cause":null,"evidence":{"emails":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}],"order":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0},"refunds":{"total":30.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"next":null,"questions":[],"reason":"every goal is met","skipped":false,"standing":[{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"operation":"ed3fbce8-4630-5a42-8331-0b6f211656a4","reversible":true,"run":"refund-4fbe539869","tool":"issue_refund"},{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"operation":"f245f8d9-04ba-5021-9dca-0d91062ec3b2","reversible":false,"run":"refund-4fbe539869","tool":"send_email"}],"undone":[],"unknown":[]},"outputs":{},"state":"completed","verification":"verified"}','1b90ead7532e9ebd8420cafdfcd5bae76821bd6dd2a6019bc8dbee6968a0ba7b');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',1,1.79870942164215302469e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A4"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','8184df58ada50a1eb8c1f57050cdb5ac26068493f19b9d5850c504b15fb92f28');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',2,1.79870942164828801152e+09,'entry','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T09:30:21.644531Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T09:30:21.644531Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','5f7b6f9ef49c62096b18b60f674847e3bb2b30d0cd322c57873a1a9a5d07726c');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',3,1.79870942164980793004e+09,'state','{"cause":"work_resumed","state":"executing"}','04496aa28462b19cfc3713e9ebb76e0866d7231c3e46a4a56e8cb0b5aa381cc8');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',4,1.79870942164980793004e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"serial":1}','6cfe61e2edd8d1ccf0d869df3af59ed0df3e59d965e563cca2ad33e6338a4ecd');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',5,1.7987094216572840214e+09,'decision','{"call":{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-31T09:30:21.655403Z","principal":"sam","steps":{},"usage":{"0":"1"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T09:30:21.652553Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T09:30:21.652553Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"66c6046e-516d-54a5-9d69-cb991d4db3ad","revision":4,"votes":[]}','1456fc04d07cf7e891f1429711db3dc2888dae6e5cf4db0f015b1a095a9edb78');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',6,1.79870942165929889678e+09,'intent','{"attempt":1,"kind":"effect","operation":"66c6046e-516d-54a5-9d69-cb991d4db3ad","tool":"issue_refund"}','14d19b52d54e0186339d63bd6625fe004f9f0e36d75904b4e3e5e05f5a816e9e');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',7,1.7987094216632409096e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"66c6046e-516d-54a5-9d69-cb991d4db3ad","outcome":"committed","result":{"amount":30,"id":2,"operation_id":"66c6046e-516d-54a5-9d69-cb991d4db3ad","order_id":"A4","void":0},"source":"tool","tool":"issue_refund"}','7d8d97448626904cf701579cb2e10264abe25e2cc1697dafe2a22f1f944672ae');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',8,1.79870942166753101346e+09,'check','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T09:30:21.664170Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T09:30:21.664170Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','99123cab69a0b640db9e602d2e9ba81ee4bb73350d770aee48ea007b740a2b2b');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',9,1.79870942167044210431e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"serial":2}','54f921594fb560bb4c56501d19e9cb6cb57509a3f61da03d85eb05fc04e196a2');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',10,1.79870942167765188214e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-31T09:30:21.676475Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T09:30:21.673705Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T09:30:21.673705Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"bd32dda7-1387-5e44-a86c-0b2fa56ca2c5","revision":4,"votes":[]}','e16d7bc2c54491b54d1b4e718076d57ddc18e9c0adc0c5928ceed4ea23fcc7f5');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',11,1.79870942167921590805e+09,'intent','{"attempt":1,"kind":"effect","operation":"bd32dda7-1387-5e44-a86c-0b2fa56ca2c5","tool":"send_email"}','0302853dd7ccd3ff2a18650fc952bc6ffb567e3a4a2311889bd772cd6d16790d');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',12,1.79870942168439507482e+09,'receipt','{"attempt":1,"ended":true,"error":"the shop said no","operation":"bd32dda7-1387-5e44-a86c-0b2fa56ca2c5","outcome":"refused","result":null,"source":"tool","tool":"send_email"}','b8d9e6c3be7ddb467c5aa1546605354660a03abb4ee6d3418f3a1e40209361a0');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',13,1.79870942168439507482e+09,'trouble','{"cause":"tool failure","reason":"send_email did nothing: the shop said no","response":"undo"}','d4e62b98177e716e40211f0acba29f0965ac5fc897d9db601ffef062c417d878');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',14,1.79870942168439507482e+09,'state','{"cause":"undo_started","state":"compensating"}','51696f69b6a4f953b3c18ca00c040e97f1695092c1fa1d254fc7bb33bdb8e8e1');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',15,1.79870942169088292124e+09,'undo','{"of_run":"refund-2baf800324","operation":"46cbd0e1-2224-5d8e-acaa-f6d65c860d0e","tool":"issue_refund","undoes":"66c6046e-516d-54a5-9d69-cb991d4db3ad"}','20bb48cc520892ce21e416cdbd6de14870bd9431529dbb1a8322777e9a41d0fa');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',16,1.7987094216927409172e+09,'intent','{"attempt":1,"kind":"undo","operation":"46cbd0e1-2224-5d8e-acaa-f6d65c860d0e","tool":"issue_refund"}','6d5952a36bd5a3dc672745fa2fceb7371af0a685d797f198fc59b36619ed2d04');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',17,1.79870942169722199434e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"46cbd0e1-2224-5d8e-acaa-f6d65c860d0e","outcome":"committed","result":null,"source":"tool","tool":"issue_refund"}','2410a856327ce13e0260294dbcb7d5804374bf6a87ee983fb2ece0dad59786f6');
INSERT INTO "remit_entries" VALUES('refund-2baf800324',18,1.7987094217068910598e+09,'exit','{"exit":"failure","handoff":{"account":null,"cause":"tool failure","evidence":{"emails":[],"refunds":{"total":0.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"unmet","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"unmet","text":"The customer has heard."}],"next":"an operator","questions":[],"reason":"send_email did nothing: the shop said no","skipped":false,"standing":[],"undone":[{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"operation":"66c6046e-516d-54a5-9d69-cb991d4db3ad","reversible":true,"run":"refund-2baf800324","tool":"issue_refund"}],"unknown":[]},"outputs":null,"state":"failed","verification":null}','db66261b239fc493b0582e8614b0318632441ed1cc100d3ccfb12f44bef9d397');
INSERT INTO "remit_entries" VALUES('refund-a3f04682a4',1,1.7987094217142469883e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":400,"order_id":"A2"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','6f8ac301a8111dd128256a29b52615cc8162afe20fb51ee1d8d5c644f3dc1b0f');
INSERT INTO "remit_entries" VALUES('refund-a3f04682a4',2,1.79870942172068905826e+09,'entry','{"facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-31T09:30:21.716763Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-31T09:30:21.716763Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','38d74aa9682e682d75bb7318b5370f8ff6ad2546b5e71842597a2b65c2595d3b');
INSERT INTO "remit_entries" VALUES('refund-a3f04682a4',3,1.79870942172223091128e+09,'state','{"cause":"work_resumed","state":"executing"}','6b646f32139e3514b4e648f20384103a48bbbdf32e0f05cb2d29aa3da5d37556');
INSERT INTO "remit_entries" VALUES('refund-a3f04682a4',4,1.79870942172223091128e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"serial":1}','015b64cac5e61ec09a39d9c5b5993bd08c643508fc6ee61ec6a1cd590f13d5c4');
INSERT INTO "remit_entries" VALUES('refund-a3f04682a4',5,1.79870942173199796672e+09,'decision','{"call":{"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"escalate","gate":{"approvers":[{"count":1,"role":"finance"}],"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"because":["May refund up to $1,000, with approval from finance."],"decision":"escalate","forbidden":false,"instead":[],"lines":[25],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":400,"order_id":"A2"},"now":"2026-12-31T09:30:21.728191Z","principal":"sam","steps":{},"usage":{"0":"2"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-31T09:30:21.725103Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-31T09:30:21.725103Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"8203ae54-e08b-543a-8fa3-cc2d82872049","revision":4,"votes":[]}','c187859465cc6c040a17dd86e4a1ef947c6b4215355bcfcd933bc1537c6da50b');
INSERT INTO "remit_entries" VALUES('refund-a3f04682a4',6,1.79870942173199796672e+09,'request','{"approvers":[{"count":1,"role":"finance"}],"claim":null,"deadline":1799314221.7288003,"digest":"5c752dc4b9b618cc858b656adb10b814526a266d5b4536239c8f1bc89c900fd3","id":"req-55c70ca086d6","input":null,"kind":"approval","operation_id":"8203ae54-e08b-543a-8fa3-cc2d82872049","role":"finance","text":"Approve issue_refund?","verbs":["approve","reject"]}','efa19466dc799c263c55284bda471235774397b2ae18356b0e6b6b0f4f400a59');
INSERT INTO "remit_entries" VALUES('refund-a3f04682a4',7,1.79870942173199796672e+09,'state','{"cause":"person_needed","state":"escalated"}','66577bd9d72a886adb65865f385c7356c2e566862f6107b000ea1c1ddd4e426e');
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
INSERT INTO "remit_handoffs" VALUES('refund-2baf800324','refund','send_email did nothing: the shop said no',NULL,'open',1.7987094217038135528e+09,NULL,NULL);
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
	mode TEXT NOT NULL, 
	run_id VARCHAR NOT NULL, 
	taken_at FLOAT NOT NULL, 
	PRIMARY KEY (resource, operation_id)
);
CREATE TABLE remit_meta (
	"key" VARCHAR NOT NULL, 
	value VARCHAR NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "remit_meta" VALUES('id','14759d57cfb1');
INSERT INTO "remit_meta" VALUES('public key','3b6a27bcceb6a42d62a3a8d02a6f0d73653215771de243a63ac048a18b59da29');
INSERT INTO "remit_meta" VALUES('measures of issue_refund','[[null, null]]');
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
	result TEXT, running TEXT DEFAULT '[]', overtook_undo BOOLEAN DEFAULT 0 NOT NULL, step INTEGER, 
	PRIMARY KEY (id)
);
INSERT INTO "remit_operations" VALUES('ed3fbce8-4630-5a42-8331-0b6f211656a4','refund-4fbe539869','refund-4fbe539869',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A1","amount":30.0,"reason":"goodwill"}',1,1.79870942155744886403e+09,'allow','["May refund up to $100."]','[]','order:A1',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79870942157226085668e+09,NULL,'committed',NULL,1.79870942157835960384e+09,'{"id":1,"order_id":"A1","amount":30,"operation_id":"ed3fbce8-4630-5a42-8331-0b6f211656a4","void":0}','[]',0,1);
INSERT INTO "remit_operations" VALUES('f245f8d9-04ba-5021-9dca-0d91062ec3b2','refund-4fbe539869','refund-4fbe539869',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A1","to":"a1@example.com","body":"Refunded."}',0,1.79870942159555149073e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79870942159825873371e+09,NULL,'committed',NULL,1.79870942160149860375e+09,'{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}','[]',0,2);
INSERT INTO "remit_operations" VALUES('66c6046e-516d-54a5-9d69-cb991d4db3ad','refund-2baf800324','refund-2baf800324',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',1,1.79870942165600538253e+09,'allow','["May refund up to $100."]','[]','order:A4',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.7987094216587438583e+09,NULL,'undone',NULL,1.79870942169609379767e+09,'{"id":2,"order_id":"A4","amount":30,"operation_id":"66c6046e-516d-54a5-9d69-cb991d4db3ad","void":0}','[]',0,1);
INSERT INTO "remit_operations" VALUES('bd32dda7-1387-5e44-a86c-0b2fa56ca2c5','refund-2baf800324','refund-2baf800324',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A4","to":"a4@example.com","body":"Refunded."}',0,1.7987094216770575046e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79870942167879486082e+09,NULL,'refused','the shop said no',1.79870942168143963814e+09,NULL,'[]',0,2);
INSERT INTO "remit_operations" VALUES('46cbd0e1-2224-5d8e-acaa-f6d65c860d0e','refund-2baf800324','refund-2baf800324',3,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','undo','66c6046e-516d-54a5-9d69-cb991d4db3ad','issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',0,1.79870942168582272522e+09,'allow','["undo after: tool failure"]','[]','order:A4',0,NULL,1,0,0,NULL,9,'1 elsewhere',1798709421.69216,NULL,'committed',NULL,1.79870942169609379767e+09,NULL,'[]',0,NULL);
INSERT INTO "remit_operations" VALUES('8203ae54-e08b-543a-8fa3-cc2d82872049','refund-a3f04682a4','refund-a3f04682a4',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,1.79870942172880029672e+09,'escalate','["May refund up to $1,000, with approval from finance."]','[]','order:A2',0,NULL,0,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',0,1);
CREATE TABLE remit_outbox (
	id VARCHAR NOT NULL, 
	channel TEXT NOT NULL, 
	recipient VARCHAR NOT NULL, 
	notice TEXT, 
	at FLOAT NOT NULL, 
	due_at FLOAT, 
	attempts INTEGER NOT NULL, 
	error VARCHAR, 
	PRIMARY KEY (id)
);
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
INSERT INTO "remit_requests" VALUES('req-55c70ca086d6','refund-a3f04682a4','refund-a3f04682a4','refund','approval','finance',1,1.79870942172880029672e+09,1.79931422172880029677e+09,'Approve issue_refund?',NULL,'["approve","reject"]',NULL,'8203ae54-e08b-543a-8fa3-cc2d82872049','issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,'5c752dc4b9b618cc858b656adb10b814526a266d5b4536239c8f1bc89c900fd3','["May refund up to $1,000, with approval from finance."]','{"order":{"value":{"id":"A2","status":"delivered","total":900.0,"email":"a2@example.com","note":""},"error":null,"tool":"get_order","args":{"order_id":"A2"},"at":"2026-12-31T09:30:21.725103Z"},"refunds":{"value":{"total":0.0},"error":null,"tool":"refund_summary","args":{"order_id":"A2"},"at":"2026-12-31T09:30:21.725103Z"}}','[{"role":"finance","count":1}]','[]','open',NULL,NULL,NULL,NULL,NULL);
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
	handoff TEXT, earlier_tries TEXT DEFAULT '[]', retried_as VARCHAR, void BOOLEAN DEFAULT 0 NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (workflow_id)
);
INSERT INTO "remit_runs" VALUES('refund-4fbe539869','refund-4fbe539869@remit-14759d57cfb1','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','01a46e57221daaff21f9690c779f49772b11c73c5c8055b3d3d2775f36b34aed','{"order_id":"A1","amount":30}',0,1.79870942152011418341e+09,'refund-4fbe539869',NULL,0,0,0,'completed',10,NULL,1.79870942161307382578e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798709421.5453367,"deadline":1801301421.5453367,"held":[],"ended":[2],"spent":[2],"assumed":[],"unchecked":null},"alarms":{"since":1798709421.5201142,"due":null,"late":false,"reminders":{}},"place":{"position":2,"step_states":{"1":"done","2":"done"},"assigned_until":null,"assigned_after":0,"call":0,"counted":2,"parked":{},"step_began":null,"guarded":null,"opened":[],"chosen":{},"timers":{},"rounds":0,"repeats":0,"uncounted":[],"is_last_round":false,"exhausted":false,"has_children":false,"halted":false},"batch":{"asked":[],"listed":[],"decided":null,"grants":[],"struck":{}},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"replaced":{},"steps":{},"facts":{},"kept":[],"taken_back":[],"taken_back_above":[],"follows":false,"by_hand":null,"left_behind_at":0.0,"relied_on":{}},"cleanup":{"inputs":null,"began":null,"ended":null,"left":null,"escalation":null,"cancel":null,"given_up":[],"changes":[],"failing_since":null,"request":null},"turns":{"last":0,"serial":2,"pending":null,"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"aside":{"calls":[],"active_at":null},"spending":{"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"retrying_since":{},"cancelled":false,"ending":null,"undoing":false},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false},"rules":null,"versions":[]}',NULL,'{"length":15,"hash":"1b90ead7532e9ebd8420cafdfcd5bae76821bd6dd2a6019bc8dbee6968a0ba7b","signature":"6c7fecc3e13bbebd9ee17788f1363b03a86a23681aa8d6acd46ac3cc8361c0bc253175f57ae9962978c8b9a49388840f095c900c94ff237879eeaae430780d04","seed":""}',1,'complete','verified','{}','{"reason":"every goal is met","cause":null,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"evidence":{"emails":[{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}],"order":{"id":"A1","status":"delivered","total":80.0,"email":"a1@example.com","note":""},"refunds":{"total":30.0}},"standing":[{"run":"refund-4fbe539869","tool":"issue_refund","args":{"order_id":"A1","amount":30.0,"reason":"goodwill"},"operation":"ed3fbce8-4630-5a42-8331-0b6f211656a4","reversible":true},{"run":"refund-4fbe539869","tool":"send_email","args":{"order_id":"A1","to":"a1@example.com","body":"Refunded."},"operation":"f245f8d9-04ba-5021-9dca-0d91062ec3b2","reversible":false}],"undone":[],"unknown":[],"questions":[],"next":null,"account":null,"skipped":false}','[]',NULL,0);
INSERT INTO "remit_runs" VALUES('refund-2baf800324','refund-2baf800324@remit-14759d57cfb1','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','1430341f95c1cfce3b2db25cea6824e6e92b0d4e188598d495c183c29a9440a9','{"order_id":"A4","amount":30}',0,1.79870942163895559309e+09,'refund-2baf800324',NULL,0,0,0,'failed',12,NULL,1.7987094217038135528e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798709421.6479893,"deadline":1801301421.6479893,"held":[0,1],"ended":[2],"spent":[2],"assumed":[],"unchecked":null},"alarms":{"since":1798709421.6389556,"due":null,"late":false,"reminders":{}},"place":{"position":1,"step_states":{"1":"done","2":"failed"},"assigned_until":2,"assigned_after":0,"call":0,"counted":1,"parked":{},"step_began":null,"guarded":null,"opened":[],"chosen":{},"timers":{},"rounds":0,"repeats":0,"uncounted":[],"is_last_round":false,"exhausted":false,"has_children":false,"halted":false},"batch":{"asked":[],"listed":[],"decided":null,"grants":[],"struck":{}},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"replaced":{},"steps":{},"facts":{},"kept":[],"taken_back":[],"taken_back_above":[],"follows":false,"by_hand":null,"left_behind_at":0.0,"relied_on":{}},"cleanup":{"inputs":null,"began":null,"ended":null,"left":null,"escalation":null,"cancel":null,"given_up":[],"changes":[],"failing_since":null,"request":null},"turns":{"last":0,"serial":3,"pending":null,"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"aside":{"calls":[],"active_at":null},"spending":{"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"retrying_since":{},"cancelled":false,"ending":{"cause":"tool failure","reason":"send_email did nothing: the shop said no","precondition":null,"input":null,"exit":null,"response":null},"undoing":true},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false},"rules":null,"versions":[]}',NULL,'{"length":18,"hash":"db66261b239fc493b0582e8614b0318632441ed1cc100d3ccfb12f44bef9d397","signature":"8d96d0732fd350a33a3bd283d1ecebe3c7aa6550639cb1b7a1fd8c7d4ebd7d45d3a09dadfedda8b984d7ef8dd4a0265983aca773978f479ebf12fca28cff740a","seed":""}',1,'failure',NULL,NULL,'{"reason":"send_email did nothing: the shop said no","cause":"tool failure","goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"evidence":{"emails":[],"refunds":{"total":0.0}},"standing":[],"undone":[{"run":"refund-2baf800324","tool":"issue_refund","args":{"order_id":"A4","amount":30.0,"reason":"goodwill"},"operation":"66c6046e-516d-54a5-9d69-cb991d4db3ad","reversible":true}],"unknown":[],"questions":[],"next":"an operator","account":null,"skipped":false}','[]',NULL,0);
INSERT INTO "remit_runs" VALUES('refund-a3f04682a4','refund-a3f04682a4@remit-14759d57cfb1','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','46db7f74e30da00f6b22ed90adb930ae8650f565a3702edb68f5f4a5ba2dd3c2','{"order_id":"A2","amount":400}',0,1.79870942171113085746e+09,'refund-a3f04682a4',NULL,0,0,0,'escalated',3,'{"do":"collect","summary":"Waiting for finance: approval req-55c70ca086d6","wait":604800.0,"tool":"issue_refund","request":"req-55c70ca086d6","role":"finance","children":[],"suspended":false,"idle":false}',1.79870942172880029672e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798709421.7203672,"deadline":1801301421.7203672,"held":[],"ended":[],"spent":[],"assumed":[],"unchecked":null},"alarms":{"since":1798709421.7111309,"due":null,"late":false,"reminders":{}},"place":{"position":0,"step_states":{"1":"running"},"assigned_until":2,"assigned_after":0,"call":0,"counted":0,"parked":{},"step_began":null,"guarded":null,"opened":[],"chosen":{},"timers":{},"rounds":0,"repeats":0,"uncounted":[],"is_last_round":false,"exhausted":false,"has_children":false,"halted":false},"batch":{"asked":[],"listed":[],"decided":null,"grants":[],"struck":{}},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"replaced":{},"steps":{},"facts":{},"kept":[],"taken_back":[],"taken_back_above":[],"follows":false,"by_hand":null,"left_behind_at":0.0,"relied_on":{}},"cleanup":{"inputs":null,"began":null,"ended":null,"left":null,"escalation":null,"cancel":null,"given_up":[],"changes":[],"failing_since":null,"request":null},"turns":{"last":0,"serial":1,"pending":{"serial":1,"proposal":{"kind":"call","tool":"issue_refund","args":{"order_id":"A2","amount":400}},"turn":null,"closing":false,"goal":null,"gated":true,"edited_by":null,"votes":[],"votes_digest":null,"votes_expire":0.0,"refilled":false,"repeats":null,"is_resent":false,"lapses":0,"feedback":null},"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"aside":{"calls":[],"active_at":null},"spending":{"proposals":1,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"retrying_since":{},"cancelled":false,"ending":null,"undoing":false},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false},"rules":null,"versions":[]}',NULL,'{"length":7,"hash":"66577bd9d72a886adb65865f385c7356c2e566862f6107b000ea1c1ddd4e426e","signature":"6323bada6b0a7bb0dc98bd42c4c14fe8bdc730ee23b97b649fb71dedf5520acf9b8b1d209741484c741fb7431ce753d6f8fd35d8e10113d4f06e9fc34ab3df06","seed":""}',0,NULL,NULL,NULL,NULL,'[]',NULL,0);
CREATE TABLE remit_schema (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT remit_schema_pkc PRIMARY KEY (version_num)
);
INSERT INTO "remit_schema" VALUES('0006');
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
	revoked_at FLOAT, confirmation VARCHAR, 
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
CREATE INDEX ix_remit_operations_by_outcome ON remit_operations (outcome, sent_at);
CREATE UNIQUE INDEX ix_remit_operations_of_run ON remit_operations (run_id, serial);
CREATE INDEX ix_remit_operations_root_id ON remit_operations (root_id);
CREATE INDEX ix_remit_outbox_due_at ON remit_outbox (due_at);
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
CREATE INDEX ix_remit_leases_operation_id ON remit_leases (operation_id);
CREATE INDEX ix_remit_turns_by_key ON remit_turns (run_id, "key", number);
CREATE INDEX ix_remit_operations_by_turn ON remit_operations (run_id, turn, serial);
COMMIT;
