BEGIN TRANSACTION;
CREATE TABLE remit_active (
	spec VARCHAR NOT NULL, 
	edition VARCHAR NOT NULL, 
	PRIMARY KEY (spec)
);
CREATE TABLE remit_charges (
	meter VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	operation_id VARCHAR NOT NULL, 
	at FLOAT NOT NULL, 
	amount VARCHAR NOT NULL, 
	total VARCHAR NOT NULL, 
	PRIMARY KEY (meter, number)
);
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',1,'a772b367-611b-5a68-9869-7b73c66803eb',1.79859893894367957115e+09,'1','1');
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',2,'74f05610-f7da-5c61-b2ab-b4a48c3edbf9',1.79859893917559289936e+09,'1','2');
CREATE TABLE remit_contracts (
	edition VARCHAR NOT NULL, 
	spec VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	stored_at FLOAT NOT NULL, 
	contract TEXT, 
	PRIMARY KEY (edition)
);
INSERT INTO "remit_contracts" VALUES('ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91',1.7985989388683125972e+09,'{"name":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91","file":"specs/refund.spec","title":"Give money back","text":"# Give money back\n\n## Where We Are\n\n- The order is on file.\n- The order is delivered.\n- No money has gone back.\n\nInputs:\n- order_id: text\n- amount: number\n\n## Where We Need to Be\n\n- The amount has gone back.\n- The customer has heard.\n\n## How We Get There\n\n1. Pay the amount back.\n2. Write to the customer.\n\nPermissions:\n- May refund up to $100.\n- May refund up to $1,000, with approval from finance.\n- May email the customer, without approval.\n- May tag the order.\n- May read the catalogue.\n- May not change the address.\n\nAlways:\n- No more goes back than was paid.\n\nLimits:\n- At most 50 calls of issue_refund per day, across all runs.\n\nFailure:\n- Tool failure: undo.\n","language":1,"timezone":"UTC","owner":null,"started_by":[],"risk":"medium","expires":null,"executor":null,"schedule":null,"review_share":0.0,"inputs":[{"text":"order_id: text","line":10,"name":"order_id","type":{"kind":"text","choices":[],"item":null},"presence":"required","default":null},{"text":"amount: number","line":11,"name":"amount","type":{"kind":"number","choices":[],"item":null},"presence":"required","default":null}],"outputs":[],"preconditions":[{"text":"The order is on file.","line":5,"check":{"source":"order != null","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"The order is delivered.","line":6,"check":{"source":"order.status == status","bound":{"status":"delivered"},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"No money has gone back.","line":7,"check":{"source":"refunds.total == 0","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"assumptions":[],"goals":[{"text":"The amount has gone back.","line":15,"condition":{"text":"The amount has gone back.","line":15,"check":{"source":"round(refunds.total, 2) == round(inputs.amount, 2)","bound":{},"facts":["refunds"],"inputs":["amount","order_id"],"uses":[]},"guard":null},"judge":null,"closing":null},{"text":"The customer has heard.","line":16,"condition":{"text":"The customer has heard.","line":16,"check":{"source":"size(emails) > 0","bound":{},"facts":["emails"],"inputs":["order_id"],"uses":[]},"guard":null},"judge":null,"closing":null}],"steps":[{"text":"Pay the amount back.","line":20,"guard":null,"kind":"work","calls":[{"tool":"issue_refund","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"amount":{"source":"inputs.amount","bound":{},"facts":[],"inputs":["amount"],"uses":[]}}}]},{"text":"Write to the customer.","line":21,"guard":null,"kind":"work","calls":[{"tool":"send_email","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"to":{"source":"order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"body":{"source":"''Refunded.''","bound":{},"facts":[],"inputs":[],"uses":[]}}}]}],"rules":[{"text":"May refund up to $100.","line":24,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":100},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May refund up to $1,000, with approval from finance.","line":25,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":1000},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":{"role":"finance","count":1}},{"text":"May email the customer, without approval.","line":26,"kind":"may","tools":["send_email"],"when":[{"source":"args.to == order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May tag the order.","line":27,"kind":"may","tools":["add_tag"],"when":[{"source":"args.order_id == inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May read the catalogue.","line":28,"kind":"may","tools":["read_page"],"when":[],"approver":null},{"text":"May not change the address.","line":29,"kind":"may not","tools":["change_address"],"when":[],"approver":null}],"invariants":[{"text":"No more goes back than was paid.","line":32,"check":{"source":"refunds.total <= order.total","bound":{},"facts":["order","refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"limits":[{"text":"At most 50 calls of issue_refund per day, across all runs.","line":35,"tool":"issue_refund","at_most":50.0,"argument":null,"window":86400.0,"for_each":null,"shared":true}],"budgets":{"proposals":102,"tokens":1000000,"dollars":10.0,"seconds":2592000.0,"finish_by":null,"idle_proposals":5,"approval_seconds":604800.0,"question_seconds":604800.0,"escalation_seconds":604800.0,"accept_provisional":false,"stated":{}},"failure":[{"text":"Tool failure: undo.","line":38,"cause":"tool failure","precondition":null,"response":{"action":"undo","role":null,"times":1}}],"facts":{"emails":{"name":"emails","tool":"sent_emails","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"order":{"name":"order","tool":"get_order","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"refunds":{"name":"refunds","tool":"refund_summary","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false}},"tools":{"add_tag":{"name":"add_tag","kind":"effect","description":"Tags the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"tag":{"type":"string"}},"required":["order_id","tag"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"undo":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"resource":null,"changes":["tags"],"predicts":{},"sensitive":[]},"change_address":{"name":"change_address","kind":"effect","description":"Changes where the order''s emails go.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"email":{"type":"string"}},"required":["order_id","email"],"type":"object"},"returns":{"type":"null"},"recovery":{"timeout":30.0,"idempotent":true,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["order"],"predicts":{},"sensitive":[]},"get_order":{"name":"get_order","kind":"read","description":"The order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"anyOf":[{"additionalProperties":true,"type":"object"},{"type":"null"}]},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"issue_refund":{"name":"issue_refund","kind":"effect","description":"Pays money back, twice if it is asked twice.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"amount":{"type":"number"},"reason":{"default":"goodwill","type":"string"}},"required":["order_id","amount"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":true,"settle":0.2},"undo":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"resource":"''order:'' + args.order_id","changes":["refunds"],"predicts":{"refunds":"{''total'': refunds.total + args.amount}"},"sensitive":[],"shows_defaults":true},"read_page":{"name":"read_page","kind":"read","description":"A page of the catalogue, `size` characters long.","parameters":{"additionalProperties":false,"properties":{"number":{"type":"integer"},"size":{"default":10,"type":"integer"}},"required":["number"],"type":"object"},"returns":{"type":"string"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[],"shows_defaults":true},"refund_summary":{"name":"refund_summary","kind":"read","description":"How much of the order has been refunded.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"send_email":{"name":"send_email","kind":"effect","description":"Can be neither recalled nor looked up.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"to":{"type":"string"},"body":{"type":"string"}},"required":["order_id","to","body"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["emails"],"predicts":{},"sensitive":[]},"sent_emails":{"name":"sent_emails","kind":"read","description":"The emails about the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"items":{"additionalProperties":true,"type":"object"},"type":"array"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]}},"predictions":{"issue_refund":{"refunds":{"source":"{''total'': refunds.total + args.amount}","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":["args"]}}}}');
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
INSERT INTO "remit_entries" VALUES('refund-8cf512df64',1,1.79859893887694692613e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A1"},"parent_id":null,"principal":"sam","spec":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','a2c516f111efd86ca766b183c036e893833472584785267f9663bbb4d5616b26');
INSERT INTO "remit_entries" VALUES('refund-8cf512df64',2,1798598938.91927,'entry','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T02:48:58.899053Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T02:48:58.899053Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true}}','dad5584ce19dad6b1901d9cc35b8abde30cba5ab751568f0543b18b9584bab15');
INSERT INTO "remit_entries" VALUES('refund-8cf512df64',3,1.79859893892644906042e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"serial":1}','5a48ce6b73fafff9025c2aab572997d1ffce480db82b86e38004e0ec60670c3d');
INSERT INTO "remit_entries" VALUES('refund-8cf512df64',4,1.79859893895700192448e+09,'decision','{"call":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-30T02:48:58.943034Z","principal":"sam","steps":{},"usage":{"0":"0"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T02:48:58.935696Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T02:48:58.935696Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"a772b367-611b-5a68-9869-7b73c66803eb","revision":2,"votes":[]}','a57f8c9c7c1c5bdf70f6f76ccc9064cfe0d4a88d41249817e23828583de3eef5');
INSERT INTO "remit_entries" VALUES('refund-8cf512df64',5,1.79859893897753310206e+09,'intent','{"attempt":1,"kind":"effect","operation":"a772b367-611b-5a68-9869-7b73c66803eb","tool":"issue_refund"}','16eeb167b6971bc0e3c388e04bb643c93969499bc1a3a8a337114c5abfd1d4f2');
INSERT INTO "remit_entries" VALUES('refund-8cf512df64',6,1.79859893898746895789e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"a772b367-611b-5a68-9869-7b73c66803eb","outcome":"committed","result":{"amount":30,"id":1,"operation_id":"a772b367-611b-5a68-9869-7b73c66803eb","order_id":"A1","void":0},"source":"tool","tool":"issue_refund"}','a61452fbf566fe2bbb1a76e950be61e73ce42d4ec2c774358e627c258ac3b1cc');
INSERT INTO "remit_entries" VALUES('refund-8cf512df64',7,1.79859893900606107718e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T02:48:58.993557Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T02:48:58.993557Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','f56c97b579f0d62afc8918ec7bb54b30e8626fbe49e73a67e77d33313bfcdcdd');
INSERT INTO "remit_entries" VALUES('refund-8cf512df64',8,1.79859893901708507539e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"serial":2}','f434aa9d6af70e3751d0d8013fe49c5a0d4d14f52f4ee8b9c9e1664ea06280be');
INSERT INTO "remit_entries" VALUES('refund-8cf512df64',9,1.79859893903857302665e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-30T02:48:59.037329Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T02:48:59.026665Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T02:48:59.026665Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"189c2ba8-95a0-54dc-ac25-ad7f7fd0cb21","revision":2,"votes":[]}','5be697c704e1c6ee830daf913b4f66812884e8af6a76899b51239842d1dee0e0');
INSERT INTO "remit_entries" VALUES('refund-8cf512df64',10,1.79859893904234695435e+09,'intent','{"attempt":1,"kind":"effect","operation":"189c2ba8-95a0-54dc-ac25-ad7f7fd0cb21","tool":"send_email"}','0baaa952320b2e2a028e87591016fa18c00b6afcd75edc8c5ed279a8fa26b088');
INSERT INTO "remit_entries" VALUES('refund-8cf512df64',11,1.79859893905406594276e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"189c2ba8-95a0-54dc-ac25-ad7f7fd0cb21","outcome":"committed","result":{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"},"source":"tool","tool":"send_email"}','3f720ff7a0e3f0c3cdcfd9a6520154250b841c0a6502a19c8782538fb094d1fd');
INSERT INTO "remit_entries" VALUES('refund-8cf512df64',12,1.79859893907001209254e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T02:48:59.055064Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T02:48:59.055064Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":[]}','39269fa6dfbda2d0a77722360cc5736f918714c574494e4204fd3e2857063956');
INSERT INTO "remit_entries" VALUES('refund-8cf512df64',13,1.79859893909076499944e+09,'verification','{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-30T02:48:59.086994Z","principal":"sam","steps":{},"usage":{}},"facts":{"emails":{"args":{"order_id":"A1"},"at":"2026-12-30T02:48:59.073746Z","error":null,"tool":"sent_emails","value":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}]},"order":{"args":{"order_id":"A1"},"at":"2026-12-30T02:48:59.073746Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T02:48:59.073746Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"faults":[],"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"outputs":{},"result":"verified"}','711054efcb9e8c8250cabf8a2864d86b0f6ba8589f2e18d06570d91bda10304f');
INSERT INTO "remit_entries" VALUES('refund-8cf512df64',14,1.79859893909076499944e+09,'exit','{"exit":"complete","handoff":{"account":null,"cause":null,"evidence":{"emails":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}],"order":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0},"refunds":{"total":30.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"next":null,"questions":[],"reason":"every goal is met","skipped":false,"standing":[{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"operation":"a772b367-611b-5a68-9869-7b73c66803eb","reversible":true,"run":"refund-8cf512df64","tool":"issue_refund"},{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"operation":"189c2ba8-95a0-54dc-ac25-ad7f7fd0cb21","reversible":false,"run":"refund-8cf512df64","tool":"send_email"}],"undone":[],"unknown":[]},"outputs":{},"state":"completed","verification":"verified"}','4551fd43b0d5377d182e29dc5729954efa35544d7d27673813c90778c30bdd0f');
INSERT INTO "remit_entries" VALUES('refund-58f18d7509',1,1.79859893913889503473e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A4"},"parent_id":null,"principal":"sam","spec":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','a228c209ec33de0b50af362e4f11544fdb7f79cadc7cd2e7b6be3e3ae1b7dfe1');
INSERT INTO "remit_entries" VALUES('refund-58f18d7509',2,1798598939.15804,'entry','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T02:48:59.145692Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T02:48:59.145692Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true}}','5afe80a8ab030611afbd91c66499a9fd9bd71da0a5cc9456380849b15bbfac11');
INSERT INTO "remit_entries" VALUES('refund-58f18d7509',3,1.79859893915949606898e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"serial":1}','2642a5614da503c11f429fb3f50f7e3a464cc37069ab75e78b6b60cfe0698298');
INSERT INTO "remit_entries" VALUES('refund-58f18d7509',4,1.79859893918187808991e+09,'decision','{"call":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-30T02:48:59.174963Z","principal":"sam","steps":{},"usage":{"0":"1"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T02:48:59.169296Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T02:48:59.169296Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"74f05610-f7da-5c61-b2ab-b4a48c3edbf9","revision":2,"votes":[]}','d2e30ad271e18018760bbfb80f7e832a755ffad5f222d989b75dee3ccac12570');
INSERT INTO "remit_entries" VALUES('refund-58f18d7509',5,1.79859893918662691117e+09,'intent','{"attempt":1,"kind":"effect","operation":"74f05610-f7da-5c61-b2ab-b4a48c3edbf9","tool":"issue_refund"}','f903826eb607d05578bbba107cd63dfcfe59a6f58a15c02eec93c5025b8864fe');
INSERT INTO "remit_entries" VALUES('refund-58f18d7509',6,1.79859893920036602015e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"74f05610-f7da-5c61-b2ab-b4a48c3edbf9","outcome":"committed","result":{"amount":30,"id":2,"operation_id":"74f05610-f7da-5c61-b2ab-b4a48c3edbf9","order_id":"A4","void":0},"source":"tool","tool":"issue_refund"}','2f12db6d9316f329a03a4b479ab9d9a33ed33990d3698ff84997ac5bd0b03a91');
INSERT INTO "remit_entries" VALUES('refund-58f18d7509',7,1.79859893921409511562e+09,'check','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T02:48:59.201874Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T02:48:59.201874Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','3c843e39893b4d5e2cc012ceb6e8179e9936a019d7a94bff44448251302b8ec4');
INSERT INTO "remit_entries" VALUES('refund-58f18d7509',8,1.79859893922024798398e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"serial":2}','0db6ad90fcefa2ba4ad78741497cb458ac5b7eb2351738272b31e1bd81f40318');
INSERT INTO "remit_entries" VALUES('refund-58f18d7509',9,1.79859893924106693267e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-30T02:48:59.239655Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T02:48:59.227250Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T02:48:59.227250Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"183c91d0-40e8-5bcd-a69c-991484e1e86a","revision":2,"votes":[]}','cf7c780d479f4c12caf6c7125a314fc76a78fa605a34f405a5421173b7ea8adb');
INSERT INTO "remit_entries" VALUES('refund-58f18d7509',10,1.7985989392427530289e+09,'intent','{"attempt":1,"kind":"effect","operation":"183c91d0-40e8-5bcd-a69c-991484e1e86a","tool":"send_email"}','ef14b5f3141eb642b10b9ea5ba2a09975a69266a6da9c2cf10a840bbbcbc0f34');
INSERT INTO "remit_entries" VALUES('refund-58f18d7509',11,1.79859893925371599199e+09,'receipt','{"attempt":1,"ended":true,"error":"the shop said no","operation":"183c91d0-40e8-5bcd-a69c-991484e1e86a","outcome":"refused","result":null,"source":"tool","tool":"send_email"}','5b1223198033c32a00f4881f764e1ec5485b6603f80ef014a2bc9e2245ab0864');
INSERT INTO "remit_entries" VALUES('refund-58f18d7509',12,1.79859893925371599199e+09,'trouble','{"cause":"tool failure","reason":"send_email did nothing: the shop said no","response":"undo"}','86bba7c5c61dbfbcb8d9ee25ca3180309940ed9f6f20605ded0d47fa7fe9c4e0');
INSERT INTO "remit_entries" VALUES('refund-58f18d7509',13,1.79859893926476192469e+09,'undo','{"of_run":"refund-58f18d7509","operation":"e36988ca-76a7-538b-8aa5-dcd06e40982a","tool":"issue_refund","undoes":"74f05610-f7da-5c61-b2ab-b4a48c3edbf9"}','2e9eb8fa1d4e3ab25edb887165c9913625142bc24979d8394c1e5ec69c62af64');
INSERT INTO "remit_entries" VALUES('refund-58f18d7509',14,1.79859893927062797552e+09,'intent','{"attempt":1,"kind":"undo","operation":"e36988ca-76a7-538b-8aa5-dcd06e40982a","tool":"issue_refund"}','ebbd975b557220d083d6d7ef21545fec589476437dac1a082a0e4754779e7574');
INSERT INTO "remit_entries" VALUES('refund-58f18d7509',15,1798598939.27454,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"e36988ca-76a7-538b-8aa5-dcd06e40982a","outcome":"committed","result":null,"source":"tool","tool":"issue_refund"}','c9264af610172cea7ae633649c1dfbd1f1c15415858f1b1ed2b493907a32bcee');
INSERT INTO "remit_entries" VALUES('refund-58f18d7509',16,1.79859893929485607148e+09,'exit','{"exit":"failure","handoff":{"account":null,"cause":"tool failure","evidence":{"emails":[],"refunds":{"total":0.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"unmet","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"unmet","text":"The customer has heard."}],"next":"an operator","questions":[],"reason":"send_email did nothing: the shop said no","skipped":false,"standing":[],"undone":[{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"operation":"74f05610-f7da-5c61-b2ab-b4a48c3edbf9","reversible":true,"run":"refund-58f18d7509","tool":"issue_refund"}],"unknown":[]},"outputs":null,"state":"failed","verification":null}','96dd476311461dfdf1a7e77e8db1e27b0384f965517e5d046a94eabb96d8b23d');
INSERT INTO "remit_entries" VALUES('refund-b48f343593',1,1.79859893931064796445e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":400,"order_id":"A2"},"parent_id":null,"principal":"sam","spec":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','e165497eb8d1736e4c8f8976e0c6ed9ed167dc6a4d9caaaa455fe9b2b79f4d16');
INSERT INTO "remit_entries" VALUES('refund-b48f343593',2,1.79859893932201194768e+09,'entry','{"facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-30T02:48:59.312688Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-30T02:48:59.312688Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true}}','0c65b2711fdd66d88b10524a74b37b3a0f8ba98d4a380003d99410ab9008905d');
INSERT INTO "remit_entries" VALUES('refund-b48f343593',3,1.79859893932345604903e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"serial":1}','03ef1cf2b3c7182c034f113ce55cca54495978d7961b2f64a73f3eaed9ae2fa5');
INSERT INTO "remit_entries" VALUES('refund-b48f343593',4,1.79859893934373688698e+09,'decision','{"call":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"decision":"escalate","gate":{"approvers":[{"count":1,"role":"finance"}],"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"because":["May refund up to $1,000, with approval from finance."],"decision":"escalate","forbidden":false,"instead":[],"lines":[25],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":400,"order_id":"A2"},"now":"2026-12-30T02:48:59.337423Z","principal":"sam","steps":{},"usage":{"0":"2"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-30T02:48:59.329600Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-30T02:48:59.329600Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"29982b4b-92cf-5ef6-98e5-1c35e32ed8f4","revision":2,"votes":[]}','0a6edf83c622036b1cf4e3d5257e5756c1944282f13d574bb0deca1598ba2cef');
INSERT INTO "remit_entries" VALUES('refund-b48f343593',5,1.79859893934373688698e+09,'request','{"claim":null,"deadline":1799203739.3380156,"digest":"80264d46cf9c0007eae7c1397448e63624cb8d50d6a450ee2266e7ad7afe8d59","id":"req-9a1fb4f8d498","input":null,"kind":"approval","operation_id":"29982b4b-92cf-5ef6-98e5-1c35e32ed8f4","role":"finance","text":"Approve issue_refund?","verbs":["approve","reject"]}','b4dc55c5e1c8c33568cf951594a06033c3430cd752dba8fc140d332787400fff');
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
INSERT INTO "remit_handoffs" VALUES('refund-58f18d7509','refund','send_email did nothing: the shop said no',NULL,'open',1.79859893928666830058e+09,NULL,NULL);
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
INSERT INTO "remit_meta" VALUES('id','ac40aebdd0dc');
INSERT INTO "remit_meta" VALUES('home','{"identity":"1798598938713032442","marker":"/srv/shop/.remit/home-ledger","replaced_at":0.0,"is_behind":false,"copied_at":0.0,"original":""}');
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
	result TEXT, running TEXT DEFAULT '[]', overtook_undo BOOLEAN DEFAULT 0 NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "remit_operations" VALUES('a772b367-611b-5a68-9869-7b73c66803eb','refund-8cf512df64','refund-8cf512df64',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A1","amount":30.0,"reason":"goodwill"}',1,1.79859893894367957115e+09,'allow','["May refund up to $100."]','[]','order:A1',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79859893896906876563e+09,NULL,'committed',NULL,1.79859893898117136957e+09,'{"id":1,"order_id":"A1","amount":30,"operation_id":"a772b367-611b-5a68-9869-7b73c66803eb","void":0}','[]',0);
INSERT INTO "remit_operations" VALUES('189c2ba8-95a0-54dc-ac25-ad7f7fd0cb21','refund-8cf512df64','refund-8cf512df64',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A1","to":"a1@example.com","body":"Refunded."}',0,1.79859893903792953488e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79859893904195976255e+09,NULL,'committed',NULL,1.79859893905363917346e+09,'{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}','[]',0);
INSERT INTO "remit_operations" VALUES('74f05610-f7da-5c61-b2ab-b4a48c3edbf9','refund-58f18d7509','refund-58f18d7509',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',1,1.79859893917559289936e+09,'allow','["May refund up to $100."]','[]','order:A4',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79859893918614244462e+09,NULL,'undone',NULL,1.79859893919991874699e+09,'{"id":2,"order_id":"A4","amount":30,"operation_id":"74f05610-f7da-5c61-b2ab-b4a48c3edbf9","void":0}','[]',0);
INSERT INTO "remit_operations" VALUES('183c91d0-40e8-5bcd-a69c-991484e1e86a','refund-58f18d7509','refund-58f18d7509',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A4","to":"a4@example.com","body":"Refunded."}',0,1.79859893924039816858e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79859893924240708349e+09,NULL,'refused','the shop said no',1.79859893924724316598e+09,NULL,'[]',0);
INSERT INTO "remit_operations" VALUES('e36988ca-76a7-538b-8aa5-dcd06e40982a','refund-58f18d7509','refund-58f18d7509',3,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','undo','74f05610-f7da-5c61-b2ab-b4a48c3edbf9','issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',0,1.79859893925515031817e+09,'allow','["undo after: tool failure"]','[]','order:A4',0,NULL,1,0,0,NULL,9,'1 elsewhere',1798598939.27016,NULL,'committed',NULL,1798598939.2737,NULL,'[]',0);
INSERT INTO "remit_operations" VALUES('29982b4b-92cf-5ef6-98e5-1c35e32ed8f4','refund-b48f343593','refund-b48f343593',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,1.79859893933801555637e+09,'escalate','["May refund up to $1,000, with approval from finance."]','[]','order:A2',0,NULL,0,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',0);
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
INSERT INTO "remit_requests" VALUES('req-9a1fb4f8d498','refund-b48f343593','refund-b48f343593','refund','approval','finance',1,1.79859893933801555637e+09,1.79920373933801555632e+09,'Approve issue_refund?',NULL,'["approve","reject"]',NULL,'29982b4b-92cf-5ef6-98e5-1c35e32ed8f4','issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,'80264d46cf9c0007eae7c1397448e63624cb8d50d6a450ee2266e7ad7afe8d59','["May refund up to $1,000, with approval from finance."]','{"order":{"value":{"id":"A2","status":"delivered","total":900.0,"email":"a2@example.com","note":""},"error":null,"tool":"get_order","args":{"order_id":"A2"},"at":"2026-12-30T02:48:59.329600Z"},"refunds":{"value":{"total":0.0},"error":null,"tool":"refund_summary","args":{"order_id":"A2"},"at":"2026-12-30T02:48:59.329600Z"}}','[{"role":"finance","count":1}]','[]','open',NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "remit_runs" VALUES('refund-8cf512df64','refund-8cf512df64@remit-ac40aebdd0dc','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','01a46e57221daaff21f9690c779f49772b11c73c5c8055b3d3d2775f36b34aed','{"order_id":"A1","amount":30}',0,1.79859893886091303828e+09,'refund-8cf512df64',NULL,0,0,0,'completed',10,NULL,1.79859893908853125574e+09,'{"entered":true,"revision":0,"began":1798598938.9184294,"deadline":1801190938.9184294,"spent":[2],"ended":[],"assumed":[],"position":2,"stretch_end":null,"stretch_began":0,"call":0,"step_states":{"1":"done","2":"done"},"step_began":null,"guarded":null,"rounds":0,"repeats":0,"held":[],"has_children":false,"halted":false,"turn":0,"serial":2,"action":null,"operation":null,"in_doubt":false,"unchecked":null,"lease_since":null,"setbacks":0,"throttles":0,"not_before":null,"task":null,"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":null,"faults":[],"recent":[],"evidence":[],"idle":0,"answers":[],"account":null,"done_turn":null,"warned":false,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[],"trouble":null,"escalated":false,"cancelled":false,"reset":false,"is_behind":false,"presumed":null,"retired":[],"involved":[],"scheduled":false,"starter_unknown":false,"last_signal":["",0],"signals_refused":0,"uncounted":[],"retries":{},"ending":null,"undoing":false}',NULL,'{"length":14,"hash":"4551fd43b0d5377d182e29dc5729954efa35544d7d27673813c90778c30bdd0f","signature":"f056379b8f63c2b999072a8779082674358e05975afa192783f09ee81051deeb2bccfa9e341032d3154bcbf200ba2713d5a4f9fcff4dd3e2a7f27544dd65ad08","seed":""}',1,'complete','verified','{}','{"reason":"every goal is met","cause":null,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"evidence":{"emails":[{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}],"order":{"id":"A1","status":"delivered","total":80.0,"email":"a1@example.com","note":""},"refunds":{"total":30.0}},"standing":[{"run":"refund-8cf512df64","tool":"issue_refund","args":{"order_id":"A1","amount":30.0,"reason":"goodwill"},"operation":"a772b367-611b-5a68-9869-7b73c66803eb","reversible":true},{"run":"refund-8cf512df64","tool":"send_email","args":{"order_id":"A1","to":"a1@example.com","body":"Refunded."},"operation":"189c2ba8-95a0-54dc-ac25-ad7f7fd0cb21","reversible":false}],"undone":[],"unknown":[],"questions":[],"next":null,"account":null,"skipped":false}');
INSERT INTO "remit_runs" VALUES('refund-58f18d7509','refund-58f18d7509@remit-ac40aebdd0dc','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','1430341f95c1cfce3b2db25cea6824e6e92b0d4e188598d495c183c29a9440a9','{"order_id":"A4","amount":30}',0,1.79859893913191699983e+09,'refund-58f18d7509',NULL,0,0,0,'failed',12,NULL,1.79859893928666830058e+09,'{"entered":true,"revision":0,"began":1798598939.1578233,"deadline":1801190939.1578233,"spent":[2],"ended":[],"assumed":[],"position":1,"stretch_end":2,"stretch_began":0,"call":0,"step_states":{"1":"done","2":"failed"},"step_began":null,"guarded":null,"rounds":0,"repeats":0,"held":[0,1],"has_children":false,"halted":false,"turn":0,"serial":3,"action":null,"operation":null,"in_doubt":false,"unchecked":null,"lease_since":null,"setbacks":0,"throttles":0,"not_before":null,"task":null,"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":null,"faults":[],"recent":[],"evidence":[],"idle":0,"answers":[],"account":null,"done_turn":null,"warned":false,"goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[],"trouble":null,"escalated":false,"cancelled":false,"reset":false,"is_behind":false,"presumed":null,"retired":[],"involved":[],"scheduled":false,"starter_unknown":false,"last_signal":["",0],"signals_refused":0,"uncounted":[],"retries":{},"ending":{"cause":"tool failure","reason":"send_email did nothing: the shop said no","precondition":null,"input":null,"exit":null,"response":null},"undoing":true}',NULL,'{"length":16,"hash":"96dd476311461dfdf1a7e77e8db1e27b0384f965517e5d046a94eabb96d8b23d","signature":"72aa7ffce5fc1f8cbb68c80d30f14044f50b01a25fda314716211d005bd5eff979e18d32dd8a36fa074b5d0350024792a04ef00ff206623e8f25a4160036fd05","seed":""}',1,'failure',NULL,NULL,'{"reason":"send_email did nothing: the shop said no","cause":"tool failure","goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"evidence":{"emails":[],"refunds":{"total":0.0}},"standing":[],"undone":[{"run":"refund-58f18d7509","tool":"issue_refund","args":{"order_id":"A4","amount":30.0,"reason":"goodwill"},"operation":"74f05610-f7da-5c61-b2ab-b4a48c3edbf9","reversible":true}],"unknown":[],"questions":[],"next":"an operator","account":null,"skipped":false}');
INSERT INTO "remit_runs" VALUES('refund-b48f343593','refund-b48f343593@remit-ac40aebdd0dc','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','46db7f74e30da00f6b22ed90adb930ae8650f565a3702edb68f5f4a5ba2dd3c2','{"order_id":"A2","amount":400}',0,1.79859893930426025391e+09,'refund-b48f343593',NULL,0,0,0,'escalated',3,'{"do":"collect","summary":"Waiting for finance: approval req-9a1fb4f8d498","wait":604800.0,"request":"req-9a1fb4f8d498","children":[]}',1.79859893933801555637e+09,'{"entered":true,"revision":0,"began":1798598939.321787,"deadline":1801190939.321787,"spent":[],"ended":[],"assumed":[],"position":0,"stretch_end":2,"stretch_began":0,"call":0,"step_states":{"1":"running"},"step_began":null,"guarded":null,"rounds":0,"repeats":0,"held":[],"has_children":false,"halted":false,"turn":0,"serial":1,"action":{"serial":1,"proposal":{"kind":"call","tool":"issue_refund","args":{"order_id":"A2","amount":400}},"turn":null,"closing":false,"goal":null,"gated":true,"edited_by":null,"votes":[],"votes_digest":null,"votes_expire":0.0,"refilled":false,"repeats":null,"lapses":0,"feedback":null},"operation":null,"in_doubt":false,"unchecked":null,"lease_since":null,"setbacks":0,"throttles":0,"not_before":null,"task":null,"proposals":1,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":null,"faults":[],"recent":[],"evidence":[],"idle":0,"answers":[],"account":null,"done_turn":null,"warned":false,"goals":[],"judgements":{},"judging":null,"closed":[],"provisional":[],"trouble":null,"escalated":false,"cancelled":false,"reset":false,"is_behind":false,"presumed":null,"retired":[],"involved":[],"scheduled":false,"starter_unknown":false,"last_signal":["",0],"signals_refused":0,"uncounted":[],"retries":{},"ending":null,"undoing":false}',NULL,'{"length":5,"hash":"b4dc55c5e1c8c33568cf951594a06033c3430cd752dba8fc140d332787400fff","signature":"b430cbae9fb1fc4bee5670163f222f39df7f5608d900362cb9194606953706b1f09f3edd448988f7e2f2ec218c4551b989db9b1cb488d42ea8eb4344a0ff9802","seed":""}',0,NULL,NULL,NULL,NULL);
CREATE TABLE remit_schema (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT remit_schema_pkc PRIMARY KEY (version_num)
);
INSERT INTO "remit_schema" VALUES('0002');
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
COMMIT;
