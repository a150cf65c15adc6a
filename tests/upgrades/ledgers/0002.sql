BEGIN TRANSACTION;
CREATE TABLE remit_active (
	spec VARCHAR NOT NULL, 
	edition VARCHAR NOT NULL, 
	PRIMARY KEY (spec)
);
INSERT INTO "remit_active" VALUES('refund','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26');
CREATE TABLE remit_charges (
	meter VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	operation_id VARCHAR NOT NULL, 
	at FLOAT NOT NULL, 
	amount VARCHAR NOT NULL, 
	total VARCHAR NOT NULL, 
	PRIMARY KEY (meter, number)
);
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',1,'21537f45-ed32-5777-976c-725b36cf1f5c',1.79859388732011938097e+09,'1','1');
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',2,'359edd7f-2790-5f8c-9cf6-32fa87306c7f',1.79859388749602365498e+09,'1','2');
CREATE TABLE remit_contracts (
	edition VARCHAR NOT NULL, 
	spec VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	stored_at FLOAT NOT NULL, 
	contract TEXT, 
	PRIMARY KEY (edition)
);
INSERT INTO "remit_contracts" VALUES('ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91',1.79859388724883913993e+09,'{"name":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91","file":"specs/refund.spec","title":"Give money back","text":"# Give money back\n\n## Where We Are\n\n- The order is on file.\n- The order is delivered.\n- No money has gone back.\n\nInputs:\n- order_id: text\n- amount: number\n\n## Where We Need to Be\n\n- The amount has gone back.\n- The customer has heard.\n\n## How We Get There\n\n1. Pay the amount back.\n2. Write to the customer.\n\nPermissions:\n- May refund up to $100.\n- May refund up to $1,000, with approval from finance.\n- May email the customer, without approval.\n- May tag the order.\n- May read the catalogue.\n- May not change the address.\n\nAlways:\n- No more goes back than was paid.\n\nLimits:\n- At most 50 calls of issue_refund per day, across all runs.\n\nFailure:\n- Tool failure: undo.\n","language":1,"timezone":"UTC","owner":null,"started_by":[],"risk":"medium","expires":null,"executor":null,"schedule":null,"review_share":0.0,"inputs":[{"text":"order_id: text","line":10,"name":"order_id","type":{"kind":"text","choices":[],"item":null},"presence":"required","default":null},{"text":"amount: number","line":11,"name":"amount","type":{"kind":"number","choices":[],"item":null},"presence":"required","default":null}],"outputs":[],"preconditions":[{"text":"The order is on file.","line":5,"check":{"source":"order != null","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"The order is delivered.","line":6,"check":{"source":"order.status == status","bound":{"status":"delivered"},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"No money has gone back.","line":7,"check":{"source":"refunds.total == 0","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"assumptions":[],"goals":[{"text":"The amount has gone back.","line":15,"condition":{"text":"The amount has gone back.","line":15,"check":{"source":"round(refunds.total, 2) == round(inputs.amount, 2)","bound":{},"facts":["refunds"],"inputs":["amount","order_id"],"uses":[]},"guard":null},"judge":null,"closing":null},{"text":"The customer has heard.","line":16,"condition":{"text":"The customer has heard.","line":16,"check":{"source":"size(emails) > 0","bound":{},"facts":["emails"],"inputs":["order_id"],"uses":[]},"guard":null},"judge":null,"closing":null}],"steps":[{"text":"Pay the amount back.","line":20,"guard":null,"kind":"work","calls":[{"tool":"issue_refund","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"amount":{"source":"inputs.amount","bound":{},"facts":[],"inputs":["amount"],"uses":[]}}}]},{"text":"Write to the customer.","line":21,"guard":null,"kind":"work","calls":[{"tool":"send_email","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"to":{"source":"order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"body":{"source":"''Refunded.''","bound":{},"facts":[],"inputs":[],"uses":[]}}}]}],"rules":[{"text":"May refund up to $100.","line":24,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":100},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May refund up to $1,000, with approval from finance.","line":25,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":1000},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":{"role":"finance","count":1}},{"text":"May email the customer, without approval.","line":26,"kind":"may","tools":["send_email"],"when":[{"source":"args.to == order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May tag the order.","line":27,"kind":"may","tools":["add_tag"],"when":[{"source":"args.order_id == inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May read the catalogue.","line":28,"kind":"may","tools":["read_page"],"when":[],"approver":null},{"text":"May not change the address.","line":29,"kind":"may not","tools":["change_address"],"when":[],"approver":null}],"invariants":[{"text":"No more goes back than was paid.","line":32,"check":{"source":"refunds.total <= order.total","bound":{},"facts":["order","refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"limits":[{"text":"At most 50 calls of issue_refund per day, across all runs.","line":35,"tool":"issue_refund","at_most":50.0,"argument":null,"window":86400.0,"for_each":null,"shared":true}],"budgets":{"proposals":102,"tokens":1000000,"dollars":10.0,"seconds":2592000.0,"finish_by":null,"idle_proposals":5,"approval_seconds":604800.0,"question_seconds":604800.0,"escalation_seconds":604800.0,"accept_provisional":false,"stated":{}},"failure":[{"text":"Tool failure: undo.","line":38,"cause":"tool failure","precondition":null,"response":{"action":"undo","role":null,"times":1}}],"facts":{"emails":{"name":"emails","tool":"sent_emails","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"order":{"name":"order","tool":"get_order","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"refunds":{"name":"refunds","tool":"refund_summary","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false}},"tools":{"add_tag":{"name":"add_tag","kind":"effect","description":"Tags the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"tag":{"type":"string"}},"required":["order_id","tag"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"undo":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"resource":null,"changes":["tags"],"predicts":{},"sensitive":[]},"change_address":{"name":"change_address","kind":"effect","description":"Changes where the order''s emails go.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"email":{"type":"string"}},"required":["order_id","email"],"type":"object"},"returns":{"type":"null"},"recovery":{"timeout":30.0,"idempotent":true,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["order"],"predicts":{},"sensitive":[]},"get_order":{"name":"get_order","kind":"read","description":"The order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"anyOf":[{"additionalProperties":true,"type":"object"},{"type":"null"}]},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"issue_refund":{"name":"issue_refund","kind":"effect","description":"Pays money back, twice if it is asked twice.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"amount":{"type":"number"},"reason":{"default":"goodwill","type":"string"}},"required":["order_id","amount"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":true,"settle":0.2},"undo":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"resource":"''order:'' + args.order_id","changes":["refunds"],"predicts":{"refunds":"{''total'': refunds.total + args.amount}"},"sensitive":[],"shows_defaults":true},"read_page":{"name":"read_page","kind":"read","description":"A page of the catalogue, `size` characters long.","parameters":{"additionalProperties":false,"properties":{"number":{"type":"integer"},"size":{"default":10,"type":"integer"}},"required":["number"],"type":"object"},"returns":{"type":"string"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[],"shows_defaults":true},"refund_summary":{"name":"refund_summary","kind":"read","description":"How much of the order has been refunded.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"send_email":{"name":"send_email","kind":"effect","description":"Can be neither recalled nor looked up.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"to":{"type":"string"},"body":{"type":"string"}},"required":["order_id","to","body"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["emails"],"predicts":{},"sensitive":[]},"sent_emails":{"name":"sent_emails","kind":"read","description":"The emails about the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"items":{"additionalProperties":true,"type":"object"},"type":"array"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]}},"predictions":{"issue_refund":{"refunds":{"source":"{''total'': refunds.total + args.amount}","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":["args"]}}}}');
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
INSERT INTO "remit_entries" VALUES('refund-2b3bb3ec1d',1,1.79859388726084089282e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A1"},"parent_id":null,"principal":"sam","spec":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','7b50eba38466532bb8603393cd7353c234c359e43e7c1a2deb9570f7ebe6dd15');
INSERT INTO "remit_entries" VALUES('refund-2b3bb3ec1d',2,1.79859388729659199716e+09,'entry','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T01:24:47.281051Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T01:24:47.281051Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true}}','cdd0ea4a788f0c765ee95769d34c4c7320044bf97053840ebd7da5437c777b1e');
INSERT INTO "remit_entries" VALUES('refund-2b3bb3ec1d',3,1.79859388730056405066e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"serial":1}','48e06feea3d24ec249d4988d4aa3d669283c6178e2ab5ba4a789af1f2e05591a');
INSERT INTO "remit_entries" VALUES('refund-2b3bb3ec1d',4,1.79859388732959890361e+09,'decision','{"call":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-30T01:24:47.319404Z","principal":"sam","steps":{},"usage":{"0":"0"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T01:24:47.315214Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T01:24:47.315214Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"21537f45-ed32-5777-976c-725b36cf1f5c","revision":2,"votes":[]}','3a5282443804ef1d74c4bda4bd304a5aae40f0ce69047efef0d4af7b29bc770a');
INSERT INTO "remit_entries" VALUES('refund-2b3bb3ec1d',5,1.79859388734112906455e+09,'intent','{"attempt":1,"kind":"effect","operation":"21537f45-ed32-5777-976c-725b36cf1f5c","tool":"issue_refund"}','9525ef8a3fd35d9626b28bb9b56a297d8e8b449a2c4ae1505bea8285ea8eaec5');
INSERT INTO "remit_entries" VALUES('refund-2b3bb3ec1d',6,1798593887.35481,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"21537f45-ed32-5777-976c-725b36cf1f5c","outcome":"committed","result":{"amount":30,"id":1,"operation_id":"21537f45-ed32-5777-976c-725b36cf1f5c","order_id":"A1","void":0},"source":"tool","tool":"issue_refund"}','b4b3c61ac4d920531d60ee67a4b713a5d3553b267d9e1be5f52ecae604f5856c');
INSERT INTO "remit_entries" VALUES('refund-2b3bb3ec1d',7,1.79859388736580896373e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T01:24:47.357811Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T01:24:47.357811Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','126c742ac5a33beb9d16456afd912fc367d2fc987b58f21a1bbaad72de255255');
INSERT INTO "remit_entries" VALUES('refund-2b3bb3ec1d',8,1798593887.37113,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"serial":2}','5b977a04e44634cdc795ca8bbdd2eab1fd5fd6396e7aeb1138cda2623b933f4a');
INSERT INTO "remit_entries" VALUES('refund-2b3bb3ec1d',9,1.79859388738449406624e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-30T01:24:47.383119Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T01:24:47.379174Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T01:24:47.379174Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"dd6fe569-42c2-545c-b775-ffc700935879","revision":2,"votes":[]}','517ad29e165c8cbbaa7f7178c3913cd085cd8324772e7e456a8e7567cc79757a');
INSERT INTO "remit_entries" VALUES('refund-2b3bb3ec1d',10,1.79859388739002203942e+09,'intent','{"attempt":1,"kind":"effect","operation":"dd6fe569-42c2-545c-b775-ffc700935879","tool":"send_email"}','51cbb34a50ace8b1f518245da847eaf3a3069ebd935ed851f0ec9c1fbd9e8fb6');
INSERT INTO "remit_entries" VALUES('refund-2b3bb3ec1d',11,1.79859388739924407011e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"dd6fe569-42c2-545c-b775-ffc700935879","outcome":"committed","result":{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"},"source":"tool","tool":"send_email"}','5771a73f1f27adff2742cf6993cc25ca5c4ff62376c7148a2b135819b0a276c7');
INSERT INTO "remit_entries" VALUES('refund-2b3bb3ec1d',12,1.79859388740986895563e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T01:24:47.401837Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T01:24:47.401837Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":[]}','8a77ad603160ec14804e5068ee9fae7ff9b4580e579f754f5a595e5e06104733');
INSERT INTO "remit_entries" VALUES('refund-2b3bb3ec1d',13,1.7985938874269170761e+09,'verification','{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-30T01:24:47.418652Z","principal":"sam","steps":{},"usage":{}},"facts":{"emails":{"args":{"order_id":"A1"},"at":"2026-12-30T01:24:47.415074Z","error":null,"tool":"sent_emails","value":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}]},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T01:24:47.415074Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"faults":[],"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"outputs":{},"result":"verified"}','654227efa327ceee15b5ee2b4b104fdc5552472079f145636f81396d619eeaa9');
INSERT INTO "remit_entries" VALUES('refund-2b3bb3ec1d',14,1.7985938874269170761e+09,'exit','{"exit":"complete","handoff":{"account":null,"cause":null,"evidence":{"emails":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}],"refunds":{"total":30.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"next":null,"questions":[],"reason":"every goal is met","skipped":false,"standing":[{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"operation":"21537f45-ed32-5777-976c-725b36cf1f5c","reversible":true,"run":"refund-2b3bb3ec1d","tool":"issue_refund"},{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"operation":"dd6fe569-42c2-545c-b775-ffc700935879","reversible":false,"run":"refund-2b3bb3ec1d","tool":"send_email"}],"undone":[],"unknown":[]},"outputs":{},"state":"completed","verification":"verified"}','9a979121e4aaa6c266c4a0b485389d107e2c379a56622a68f0a8e04acdfaab7e');
INSERT INTO "remit_entries" VALUES('refund-ac078f6e61',1,1.79859388746292901042e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A4"},"parent_id":null,"principal":"sam","spec":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','31d9f298936f327666bcce3f4e83861fe30d4f1eca6bfa9a686fb8d71a80852e');
INSERT INTO "remit_entries" VALUES('refund-ac078f6e61',2,1.79859388747767806049e+09,'entry','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T01:24:47.468971Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T01:24:47.468971Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true}}','bee9a637f34c09863e9fa60bf5af7a6d75b4e7ee7caa59259486af1c0c8b1fcf');
INSERT INTO "remit_entries" VALUES('refund-ac078f6e61',3,1.79859388748412799829e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"serial":1}','dbec8d1daa76688ebc9c89acaa901e4289c6c111032bfd1a2211764dfd19b423');
INSERT INTO "remit_entries" VALUES('refund-ac078f6e61',4,1798593887.49765,'decision','{"call":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-30T01:24:47.494836Z","principal":"sam","steps":{},"usage":{"0":"1"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T01:24:47.491248Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T01:24:47.491248Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"359edd7f-2790-5f8c-9cf6-32fa87306c7f","revision":2,"votes":[]}','f0bd3ae9003726060614a2d21f90b2fa766792080f5a360d31f59a650d014ef3');
INSERT INTO "remit_entries" VALUES('refund-ac078f6e61',5,1.79859388750129699707e+09,'intent','{"attempt":1,"kind":"effect","operation":"359edd7f-2790-5f8c-9cf6-32fa87306c7f","tool":"issue_refund"}','6658b0a63217b0b4e73266426e77129a66357743c006f52a869ca02962e4b47b');
INSERT INTO "remit_entries" VALUES('refund-ac078f6e61',6,1.79859388750810503957e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"359edd7f-2790-5f8c-9cf6-32fa87306c7f","outcome":"committed","result":{"amount":30,"id":2,"operation_id":"359edd7f-2790-5f8c-9cf6-32fa87306c7f","order_id":"A4","void":0},"source":"tool","tool":"issue_refund"}','58bc97c9b9a1fac6ada2eb1729c31bff606977f082f0481762ba593f3abe2643');
INSERT INTO "remit_entries" VALUES('refund-ac078f6e61',7,1.79859388751615190508e+09,'check','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T01:24:47.509908Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T01:24:47.509908Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','ac912a2ca63b6f42b1a6a4c509c8dcda35bf45ef3865e6798e8b155ab855acdf');
INSERT INTO "remit_entries" VALUES('refund-ac078f6e61',8,1.79859388752024888999e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"serial":2}','486a6a168d1de50dfb136ebf89a0e718cc1a1bd7324b9f4f0ae6de1fbe38f6fd');
INSERT INTO "remit_entries" VALUES('refund-ac078f6e61',9,1.79859388752812194818e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-30T01:24:47.526802Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T01:24:47.523035Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T01:24:47.523035Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"30091dc5-46bb-54f4-b155-326b80ad08be","revision":2,"votes":[]}','75f00edb7e7b31c46aad044105af5a7a7a2acdaba5c545c366cf0e95e6f5fa37');
INSERT INTO "remit_entries" VALUES('refund-ac078f6e61',10,1.79859388753719210622e+09,'intent','{"attempt":1,"kind":"effect","operation":"30091dc5-46bb-54f4-b155-326b80ad08be","tool":"send_email"}','1f7ed9cc3860f24b87d0d28ba61ba657e9814c5008f5b19d93d105ce8664dfdf');
INSERT INTO "remit_entries" VALUES('refund-ac078f6e61',11,1.7985938875449090004e+09,'receipt','{"attempt":1,"ended":true,"error":"the shop said no","operation":"30091dc5-46bb-54f4-b155-326b80ad08be","outcome":"refused","result":null,"source":"tool","tool":"send_email"}','9926e28fc3691c19c076a49778ce8c7e8496a6287dedbd23b68c91d049e47463');
INSERT INTO "remit_entries" VALUES('refund-ac078f6e61',12,1.7985938875449090004e+09,'trouble','{"cause":"tool failure","reason":"send_email did nothing: the shop said no","response":"undo"}','33f0c04552ae929c086467f95288316c7334fad9c9ad4252b27a41ca0d73ffd8');
INSERT INTO "remit_entries" VALUES('refund-ac078f6e61',13,1.79859388755987596513e+09,'undo','{"of_run":"refund-ac078f6e61","operation":"ad731b37-0d09-50c5-9e64-ce7864d02427","tool":"issue_refund","undoes":"359edd7f-2790-5f8c-9cf6-32fa87306c7f"}','ba10f13a1daed61c90d805738d8552df0afd2c7dd76ca6526f216273d12bc4b6');
INSERT INTO "remit_entries" VALUES('refund-ac078f6e61',14,1.79859388756431293494e+09,'intent','{"attempt":1,"kind":"undo","operation":"ad731b37-0d09-50c5-9e64-ce7864d02427","tool":"issue_refund"}','b424eecd4aff43aba772d96f963a1488839026abf6a4c8a6eef0c84b8795f236');
INSERT INTO "remit_entries" VALUES('refund-ac078f6e61',15,1.79859388757088208194e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"ad731b37-0d09-50c5-9e64-ce7864d02427","outcome":"committed","result":null,"source":"tool","tool":"issue_refund"}','384a26a0ddb3a31cbd67d68d6c55238b69e0662d1cda70c40b48d9dccf821a68');
INSERT INTO "remit_entries" VALUES('refund-ac078f6e61',16,1798593887.59249,'exit','{"exit":"failure","handoff":{"account":null,"cause":"tool failure","evidence":{"emails":[],"refunds":{"total":0.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"unmet","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"unmet","text":"The customer has heard."}],"next":"an operator","questions":[],"reason":"send_email did nothing: the shop said no","skipped":false,"standing":[],"undone":[{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"operation":"359edd7f-2790-5f8c-9cf6-32fa87306c7f","reversible":true,"run":"refund-ac078f6e61","tool":"issue_refund"}],"unknown":[]},"outputs":null,"state":"failed","verification":null}','00def1d409246284db6c32779575a78c9d3ad9bbc02cf229fb60c9240ba1d242');
INSERT INTO "remit_entries" VALUES('refund-5b1e77c925',1,1.7985938876024980545e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":400,"order_id":"A2"},"parent_id":null,"principal":"sam","spec":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','935f4ce8b54db40625469751cf7bc21ca75d3b8dbe72348b2eab62c46c8d666b');
INSERT INTO "remit_entries" VALUES('refund-5b1e77c925',2,1.79859388761581110958e+09,'entry','{"facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-30T01:24:47.607524Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-30T01:24:47.607524Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true}}','1c2b0561a3f13805e69e7cf247ce7d45097cba7588a30afc4751d024b4116d80');
INSERT INTO "remit_entries" VALUES('refund-5b1e77c925',3,1.79859388761985898022e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"serial":1}','9bd748cf6d2905b33856d4cb442b84d522da0c8314c4f2e8ccff388d34e56cbf');
INSERT INTO "remit_entries" VALUES('refund-5b1e77c925',4,1.79859388763837409024e+09,'decision','{"call":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"decision":"escalate","gate":{"approvers":[{"count":1,"role":"finance"}],"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"because":["May refund up to $1,000, with approval from finance."],"decision":"escalate","forbidden":false,"instead":[],"lines":[25],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":400,"order_id":"A2"},"now":"2026-12-30T01:24:47.634815Z","principal":"sam","steps":{},"usage":{"0":"2"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-30T01:24:47.626944Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-30T01:24:47.626944Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"12bc2058-4161-5a4f-b9f5-9b380b72abad","revision":2,"votes":[]}','d01da8916e7fac9faae4767b03382853304155bdc094efd3d9880b6f894ceaea');
INSERT INTO "remit_entries" VALUES('refund-5b1e77c925',5,1.79859388763837409024e+09,'request','{"claim":null,"deadline":1799198687.6356177,"digest":"3e587e9a71c43871422b0ed7f566823db27ab504e85854540f462ca2274bb8e0","id":"req-389460b7b7bc","input":null,"kind":"approval","operation_id":"12bc2058-4161-5a4f-b9f5-9b380b72abad","role":"finance","text":"Approve issue_refund?","verbs":["approve","reject"]}','3f7014e5a803ddc108b1ef3999d1b3325c8b1c185eedec5583fe171d670f3c91');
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
INSERT INTO "remit_handoffs" VALUES('refund-ac078f6e61','refund','send_email did nothing: the shop said no',NULL,'open',1.79859388758797287934e+09,NULL,NULL);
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
INSERT INTO "remit_meta" VALUES('id','15489d6c350e');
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
	result TEXT, running TEXT DEFAULT '[]', overtook_undo BOOLEAN DEFAULT 0 NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "remit_operations" VALUES('21537f45-ed32-5777-976c-725b36cf1f5c','refund-2b3bb3ec1d','refund-2b3bb3ec1d',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A1","amount":30.0,"reason":"goodwill"}',1,1.79859388732011938097e+09,'allow','["May refund up to $100."]','[]','order:A1',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79859388733250498771e+09,NULL,'committed',NULL,1.7985938873502464294e+09,'{"id":1,"order_id":"A1","amount":30,"operation_id":"21537f45-ed32-5777-976c-725b36cf1f5c","void":0}','[]',0);
INSERT INTO "remit_operations" VALUES('dd6fe569-42c2-545c-b775-ffc700935879','refund-2b3bb3ec1d','refund-2b3bb3ec1d',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A1","to":"a1@example.com","body":"Refunded."}',0,1.79859388738380885121e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79859388738957118986e+09,NULL,'committed',NULL,1.79859388739853739741e+09,'{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}','[]',0);
INSERT INTO "remit_operations" VALUES('359edd7f-2790-5f8c-9cf6-32fa87306c7f','refund-ac078f6e61','refund-ac078f6e61',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',1,1.79859388749602365498e+09,'allow','["May refund up to $100."]','[]','order:A4',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79859388750089979171e+09,NULL,'undone',NULL,1.79859388750755786901e+09,'{"id":2,"order_id":"A4","amount":30,"operation_id":"359edd7f-2790-5f8c-9cf6-32fa87306c7f","void":0}','[]',0);
INSERT INTO "remit_operations" VALUES('30091dc5-46bb-54f4-b155-326b80ad08be','refund-ac078f6e61','refund-ac078f6e61',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A4","to":"a4@example.com","body":"Refunded."}',0,1.79859388752746677401e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.7985938875368077755e+09,NULL,'refused','the shop said no',1.79859388754354834554e+09,NULL,'[]',0);
INSERT INTO "remit_operations" VALUES('ad731b37-0d09-50c5-9e64-ce7864d02427','refund-ac078f6e61','refund-ac078f6e61',3,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','undo','359edd7f-2790-5f8c-9cf6-32fa87306c7f','issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',0,1.79859388754813551906e+09,'allow','["undo after: tool failure"]','[]','order:A4',0,NULL,1,0,0,NULL,9,'1 elsewhere',1.79859388756375551221e+09,NULL,'committed',NULL,1.79859388756968355174e+09,NULL,'[]',0);
INSERT INTO "remit_operations" VALUES('12bc2058-4161-5a4f-b9f5-9b380b72abad','refund-5b1e77c925','refund-5b1e77c925',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,1.79859388763561773303e+09,'escalate','["May refund up to $1,000, with approval from finance."]','[]','order:A2',0,NULL,0,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',0);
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
INSERT INTO "remit_requests" VALUES('req-389460b7b7bc','refund-5b1e77c925','refund-5b1e77c925','refund','approval','finance',1,1.79859388763561773303e+09,1.79919868763561773298e+09,'Approve issue_refund?',NULL,'["approve","reject"]',NULL,'12bc2058-4161-5a4f-b9f5-9b380b72abad','issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,'3e587e9a71c43871422b0ed7f566823db27ab504e85854540f462ca2274bb8e0','["May refund up to $1,000, with approval from finance."]','{"order":{"value":{"id":"A2","status":"delivered","total":900.0,"email":"a2@example.com","note":""},"error":null,"tool":"get_order","args":{"order_id":"A2"},"at":"2026-12-30T01:24:47.626944Z"},"refunds":{"value":{"total":0.0},"error":null,"tool":"refund_summary","args":{"order_id":"A2"},"at":"2026-12-30T01:24:47.626944Z"}}','[{"role":"finance","count":1}]','[]','open',NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "remit_runs" VALUES('refund-2b3bb3ec1d','refund-2b3bb3ec1d@remit-15489d6c350e','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','01a46e57221daaff21f9690c779f49772b11c73c5c8055b3d3d2775f36b34aed','{"order_id":"A1","amount":30}',0,1.7985938872378416061e+09,'refund-2b3bb3ec1d',NULL,0,0,0,'completed',10,NULL,1.7985938874206635952e+09,'{"entered":true,"revision":0,"began":1798593887.2940202,"deadline":1801185887.2940202,"spent":[2],"assumed":[],"position":2,"stretch_end":null,"call":0,"step_states":{"1":"done","2":"done"},"step_began":null,"guarded":null,"rounds":0,"repeats":0,"held":[],"has_children":false,"halted":false,"turn":0,"serial":2,"action":null,"operation":null,"in_doubt":false,"unchecked":null,"lease_since":null,"setbacks":0,"throttles":0,"not_before":null,"task":null,"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":null,"faults":[],"recent":[],"evidence":[],"idle":0,"answers":[],"account":null,"done_turn":null,"warned":false,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[],"trouble":null,"escalated":false,"cancelled":false,"reset":false,"retired":[],"involved":[],"retries":{},"ending":null,"undoing":false}',NULL,'{"length":14,"hash":"9a979121e4aaa6c266c4a0b485389d107e2c379a56622a68f0a8e04acdfaab7e","signature":"30a631bba649e592dfed81a4ee4d0c180f9a80bf9c8a59e031b92265dc113f41ca75217a8941902f2858daa443a49451311d917cdd9a71a0f9f40e8b3f12d009","seed":""}',1,'complete','verified','{}','{"reason":"every goal is met","cause":null,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"evidence":{"emails":[{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}],"refunds":{"total":30.0}},"standing":[{"run":"refund-2b3bb3ec1d","tool":"issue_refund","args":{"order_id":"A1","amount":30.0,"reason":"goodwill"},"operation":"21537f45-ed32-5777-976c-725b36cf1f5c","reversible":true},{"run":"refund-2b3bb3ec1d","tool":"send_email","args":{"order_id":"A1","to":"a1@example.com","body":"Refunded."},"operation":"dd6fe569-42c2-545c-b775-ffc700935879","reversible":false}],"undone":[],"unknown":[],"questions":[],"next":null,"account":null,"skipped":false}');
INSERT INTO "remit_runs" VALUES('refund-ac078f6e61','refund-ac078f6e61@remit-15489d6c350e','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','1430341f95c1cfce3b2db25cea6824e6e92b0d4e188598d495c183c29a9440a9','{"order_id":"A4","amount":30}',0,1.79859388746195840835e+09,'refund-ac078f6e61',NULL,0,0,0,'failed',12,NULL,1.79859388758797287934e+09,'{"entered":true,"revision":0,"began":1798593887.4773738,"deadline":1801185887.4773738,"spent":[2],"assumed":[],"position":1,"stretch_end":2,"call":0,"step_states":{"1":"done","2":"failed"},"step_began":null,"guarded":null,"rounds":0,"repeats":0,"held":[0,1],"has_children":false,"halted":false,"turn":0,"serial":3,"action":null,"operation":null,"in_doubt":false,"unchecked":null,"lease_since":null,"setbacks":0,"throttles":0,"not_before":null,"task":null,"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":null,"faults":[],"recent":[],"evidence":[],"idle":0,"answers":[],"account":null,"done_turn":null,"warned":false,"goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[],"trouble":null,"escalated":false,"cancelled":false,"reset":false,"retired":[],"involved":[],"retries":{},"ending":{"cause":"tool failure","reason":"send_email did nothing: the shop said no","precondition":null,"input":null,"exit":null,"response":null},"undoing":true}',NULL,'{"length":16,"hash":"00def1d409246284db6c32779575a78c9d3ad9bbc02cf229fb60c9240ba1d242","signature":"e63fb7c82e654a3f9d78881e103120ff213b9fcaf7ab065eef7544b256c249fc9f390e242f08889a27c6df738e586fdfa26cebd4cfa9f154c8f485fa6653a80d","seed":""}',1,'failure',NULL,NULL,'{"reason":"send_email did nothing: the shop said no","cause":"tool failure","goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"evidence":{"emails":[],"refunds":{"total":0.0}},"standing":[],"undone":[{"run":"refund-ac078f6e61","tool":"issue_refund","args":{"order_id":"A4","amount":30.0,"reason":"goodwill"},"operation":"359edd7f-2790-5f8c-9cf6-32fa87306c7f","reversible":true}],"unknown":[],"questions":[],"next":"an operator","account":null,"skipped":false}');
INSERT INTO "remit_runs" VALUES('refund-5b1e77c925','refund-5b1e77c925@remit-15489d6c350e','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','46db7f74e30da00f6b22ed90adb930ae8650f565a3702edb68f5f4a5ba2dd3c2','{"order_id":"A2","amount":400}',0,1.79859388760159754749e+09,'refund-5b1e77c925',NULL,0,0,0,'escalated',3,'{"do":"collect","summary":"Waiting for finance: approval req-389460b7b7bc","wait":604800.0,"request":"req-389460b7b7bc","children":[]}',1.79859388763561773303e+09,'{"entered":true,"revision":0,"began":1798593887.6155088,"deadline":1801185887.6155088,"spent":[],"assumed":[],"position":0,"stretch_end":2,"call":0,"step_states":{"1":"running"},"step_began":null,"guarded":null,"rounds":0,"repeats":0,"held":[],"has_children":false,"halted":false,"turn":0,"serial":1,"action":{"serial":1,"proposal":{"kind":"call","tool":"issue_refund","args":{"order_id":"A2","amount":400}},"turn":null,"closing":false,"goal":null,"gated":true,"edited_by":null,"votes":[],"votes_digest":null,"votes_expire":0.0,"repeats":null,"lapses":0,"feedback":null},"operation":null,"in_doubt":false,"unchecked":null,"lease_since":null,"setbacks":0,"throttles":0,"not_before":null,"task":null,"proposals":1,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":null,"faults":[],"recent":[],"evidence":[],"idle":0,"answers":[],"account":null,"done_turn":null,"warned":false,"goals":[],"judgements":{},"judging":null,"closed":[],"provisional":[],"trouble":null,"escalated":false,"cancelled":false,"reset":false,"retired":[],"involved":[],"retries":{},"ending":null,"undoing":false}',NULL,'{"length":5,"hash":"3f7014e5a803ddc108b1ef3999d1b3325c8b1c185eedec5583fe171d670f3c91","signature":"ffc7a1390d62d9eb58818e7ea6fac739fc6799a73892f691d6059d2acd3b4e2f94df3794c554a69589254c3136ef2a9a402502e6fb933cde116f0b9e96bd280b","seed":""}',0,NULL,NULL,NULL,NULL);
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
	revoked_at FLOAT, 
	confirmation VARCHAR, 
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
