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
INSERT INTO "remit_changes" VALUES('refund-4103af93b0',1,'52b1fce1-1daf-54b5-ba5d-7fd4c6c92b22','fa913f4d2148');
INSERT INTO "remit_changes" VALUES('refund-4103af93b0',2,'887e50a0-ae78-5053-a8dc-df31fd82e9a8','63f0424983be');
INSERT INTO "remit_changes" VALUES('refund-aa3921e082',1,'21512b09-9934-5ab6-afc7-6339f2192f6c','0769a05b39cf');
INSERT INTO "remit_changes" VALUES('refund-aa3921e082',2,'9348329e-25ec-5376-b38d-27f05bc08a83','a3b20ff7e73d');
INSERT INTO "remit_changes" VALUES('refund-aa3921e082',3,'21512b09-9934-5ab6-afc7-6339f2192f6c','26181c19fda9');
CREATE TABLE remit_charges (
	meter VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	operation_id VARCHAR NOT NULL, 
	at FLOAT NOT NULL, 
	amount VARCHAR NOT NULL, 
	total VARCHAR NOT NULL, 
	PRIMARY KEY (meter, number)
);
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',1,'52b1fce1-1daf-54b5-ba5d-7fd4c6c92b22',1798699067.18985,'1','1');
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',2,'21512b09-9934-5ab6-afc7-6339f2192f6c',1.79869906727272939684e+09,'1','2');
CREATE TABLE remit_contracts (
	edition VARCHAR NOT NULL, 
	spec VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	stored_at FLOAT NOT NULL, 
	contract TEXT, 
	PRIMARY KEY (edition)
);
INSERT INTO "remit_contracts" VALUES('ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91',1.79869906715703058242e+09,'{"name":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91","file":"specs/refund.spec","title":"Give money back","text":"# Give money back\n\n## Where We Are\n\n- The order is on file.\n- The order is delivered.\n- No money has gone back.\n\nInputs:\n- order_id: text\n- amount: number\n\n## Where We Need to Be\n\n- The amount has gone back.\n- The customer has heard.\n\n## How We Get There\n\n1. Pay the amount back.\n2. Write to the customer.\n\nPermissions:\n- May refund up to $100.\n- May refund up to $1,000, with approval from finance.\n- May email the customer, without approval.\n- May tag the order.\n- May read the catalogue.\n- May not change the address.\n\nAlways:\n- No more goes back than was paid.\n\nLimits:\n- At most 50 calls of issue_refund per day, across all runs.\n\nFailure:\n- Tool failure: undo.\n","language":1,"timezone":"UTC","owner":null,"started_by":[],"risk":"medium","expires":null,"executor":null,"schedule":null,"review_share":0.0,"inputs":[{"text":"order_id: text","line":10,"name":"order_id","type":{"kind":"text","choices":[],"item":null},"presence":"required","default":null},{"text":"amount: number","line":11,"name":"amount","type":{"kind":"number","choices":[],"item":null},"presence":"required","default":null}],"outputs":[],"preconditions":[{"text":"The order is on file.","line":5,"check":{"source":"order != null","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"The order is delivered.","line":6,"check":{"source":"order.status == status","bound":{"status":"delivered"},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"No money has gone back.","line":7,"check":{"source":"refunds.total == 0","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"assumptions":[],"goals":[{"text":"The amount has gone back.","line":15,"condition":{"text":"The amount has gone back.","line":15,"check":{"source":"round(refunds.total, 2) == round(inputs.amount, 2)","bound":{},"facts":["refunds"],"inputs":["amount","order_id"],"uses":[]},"guard":null},"judge":null,"closing":null},{"text":"The customer has heard.","line":16,"condition":{"text":"The customer has heard.","line":16,"check":{"source":"size(emails) > 0","bound":{},"facts":["emails"],"inputs":["order_id"],"uses":[]},"guard":null},"judge":null,"closing":null}],"steps":[{"text":"Pay the amount back.","line":20,"guard":null,"kind":"work","calls":[{"tool":"issue_refund","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"amount":{"source":"inputs.amount","bound":{},"facts":[],"inputs":["amount"],"uses":[]}}}]},{"text":"Write to the customer.","line":21,"guard":null,"kind":"work","calls":[{"tool":"send_email","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"to":{"source":"order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"body":{"source":"''Refunded.''","bound":{},"facts":[],"inputs":[],"uses":[]}}}]}],"rules":[{"text":"May refund up to $100.","line":24,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":100},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May refund up to $1,000, with approval from finance.","line":25,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":1000},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":{"role":"finance","count":1}},{"text":"May email the customer, without approval.","line":26,"kind":"may","tools":["send_email"],"when":[{"source":"args.to == order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May tag the order.","line":27,"kind":"may","tools":["add_tag"],"when":[{"source":"args.order_id == inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May read the catalogue.","line":28,"kind":"may","tools":["read_page"],"when":[],"approver":null},{"text":"May not change the address.","line":29,"kind":"may not","tools":["change_address"],"when":[],"approver":null}],"invariants":[{"text":"No more goes back than was paid.","line":32,"check":{"source":"refunds.total <= order.total","bound":{},"facts":["order","refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"limits":[{"text":"At most 50 calls of issue_refund per day, across all runs.","line":35,"tool":"issue_refund","at_most":50.0,"argument":null,"window":86400.0,"for_each":null,"shared":true}],"budgets":{"proposals":102,"tokens":1000000,"dollars":10.0,"seconds":2592000.0,"finish_by":null,"idle_proposals":5,"approval_seconds":604800.0,"question_seconds":604800.0,"escalation_seconds":604800.0,"accept_provisional":false,"stated":{}},"failure":[{"text":"Tool failure: undo.","line":38,"cause":"tool failure","precondition":null,"response":{"action":"undo","role":null,"times":1}}],"facts":{"emails":{"name":"emails","tool":"sent_emails","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"order":{"name":"order","tool":"get_order","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"refunds":{"name":"refunds","tool":"refund_summary","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false}},"tools":{"add_tag":{"name":"add_tag","kind":"effect","description":"Tags the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"tag":{"type":"string"}},"required":["order_id","tag"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"undo":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"resource":null,"changes":["tags"],"predicts":{},"sensitive":[]},"change_address":{"name":"change_address","kind":"effect","description":"Changes where the order''s emails go.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"email":{"type":"string"}},"required":["order_id","email"],"type":"object"},"returns":{"type":"null"},"recovery":{"timeout":30.0,"idempotent":true,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["order"],"predicts":{},"sensitive":[]},"get_order":{"name":"get_order","kind":"read","description":"The order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"anyOf":[{"additionalProperties":true,"type":"object"},{"type":"null"}]},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"issue_refund":{"name":"issue_refund","kind":"effect","description":"Pays money back, twice if it is asked twice.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"amount":{"type":"number"},"reason":{"default":"goodwill","type":"string"}},"required":["order_id","amount"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":true,"settle":0.2},"undo":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"resource":"''order:'' + args.order_id","changes":["refunds"],"predicts":{"refunds":"{''total'': refunds.total + args.amount}"},"sensitive":[],"shows_defaults":true},"read_page":{"name":"read_page","kind":"read","description":"A page of the catalogue, `size` characters long.","parameters":{"additionalProperties":false,"properties":{"number":{"type":"integer"},"size":{"default":10,"type":"integer"}},"required":["number"],"type":"object"},"returns":{"type":"string"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[],"shows_defaults":true},"refund_summary":{"name":"refund_summary","kind":"read","description":"How much of the order has been refunded.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"send_email":{"name":"send_email","kind":"effect","description":"Can be neither recalled nor looked up.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"to":{"type":"string"},"body":{"type":"string"}},"required":["order_id","to","body"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["emails"],"predicts":{},"sensitive":[]},"sent_emails":{"name":"sent_emails","kind":"read","description":"The emails about the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"items":{"additionalProperties":true,"type":"object"},"type":"array"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]}},"predictions":{"issue_refund":{"refunds":{"source":"{''total'': refunds.total + args.amount}","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":["args"]}}}}');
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
INSERT INTO "remit_entries" VALUES('refund-4103af93b0',1,1.79869906716418504711e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A1"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','4c8d859748e25167b9518686489086b265daa8c8da50f4d7cba931b8c375e6fd');
INSERT INTO "remit_entries" VALUES('refund-4103af93b0',2,1.79869906717921209339e+09,'entry','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T06:37:47.170325Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T06:37:47.170325Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','cbf7c9fc72f504f20c49c14cf48d1f7de522827ed396ada0728f0482aa73625c');
INSERT INTO "remit_entries" VALUES('refund-4103af93b0',3,1.79869906718212389947e+09,'state','{"cause":"work_resumed","state":"executing"}','18aa74eb4639e77fadd1a285c3ffe4ac22510f51225a7b01be8dabc57ac42edd');
INSERT INTO "remit_entries" VALUES('refund-4103af93b0',4,1.79869906718212389947e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"serial":1}','c8a5e4d91cdc43126d7f9d07d2c2151a9ce88bbbdd2d259b6679a2e368b70f6d');
INSERT INTO "remit_entries" VALUES('refund-4103af93b0',5,1.79869906719847607616e+09,'decision','{"call":{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-31T06:37:47.189415Z","principal":"sam","steps":{},"usage":{"0":"0"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T06:37:47.186180Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T06:37:47.186180Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"52b1fce1-1daf-54b5-ba5d-7fd4c6c92b22","revision":3,"votes":[]}','0b8ec95dfbe2e86beecfb7af706223ad1ff85f175837ae92e89d56ef64b4cdc8');
INSERT INTO "remit_entries" VALUES('refund-4103af93b0',6,1.79869906720618891711e+09,'intent','{"attempt":1,"kind":"effect","operation":"52b1fce1-1daf-54b5-ba5d-7fd4c6c92b22","tool":"issue_refund"}','f3989acbf6edf290595df4795d704fb08b55315e1e8bb110cc8293304fbacbd6');
INSERT INTO "remit_entries" VALUES('refund-4103af93b0',7,1.79869906721251106261e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"52b1fce1-1daf-54b5-ba5d-7fd4c6c92b22","outcome":"committed","result":{"amount":30,"id":1,"operation_id":"52b1fce1-1daf-54b5-ba5d-7fd4c6c92b22","order_id":"A1","void":0},"source":"tool","tool":"issue_refund"}','8a9590e8c48c2dde5c515bd071f37cf3b36cfc8e0a003f0b2575048f1e3294c8');
INSERT INTO "remit_entries" VALUES('refund-4103af93b0',8,1.79869906721735906603e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T06:37:47.213429Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T06:37:47.213429Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','b32864cebf5ba40824276b9a0c78c8655e8bae3b7b3b6f7a82b83ea7c55922a8');
INSERT INTO "remit_entries" VALUES('refund-4103af93b0',9,1.79869906722006106373e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"serial":2}','72774748c5147be3932ce2475cb2670835cd911bd3d140fc33211d5637f406fb');
INSERT INTO "remit_entries" VALUES('refund-4103af93b0',10,1.79869906722761797902e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-31T06:37:47.225693Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T06:37:47.222841Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T06:37:47.222841Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"887e50a0-ae78-5053-a8dc-df31fd82e9a8","revision":3,"votes":[]}','4e61ddfc4279a6fc95ee9f83321eddcbe5b1de392729ad58a637302f9b1a890b');
INSERT INTO "remit_entries" VALUES('refund-4103af93b0',11,1.79869906722916793827e+09,'intent','{"attempt":1,"kind":"effect","operation":"887e50a0-ae78-5053-a8dc-df31fd82e9a8","tool":"send_email"}','636b762e22c97cb639f9f846e3b48f761870cb1e463fe25712be7d2ca70e773f');
INSERT INTO "remit_entries" VALUES('refund-4103af93b0',12,1.79869906723254609107e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"887e50a0-ae78-5053-a8dc-df31fd82e9a8","outcome":"committed","result":{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"},"source":"tool","tool":"send_email"}','697fec9b67442bb3dd25f382ebd190619c42a5f77cdb68d20ec04868ba565cbf');
INSERT INTO "remit_entries" VALUES('refund-4103af93b0',13,1.79869906723654198648e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T06:37:47.233372Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T06:37:47.233372Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":[]}','b1b1d5161759827c0aaff55c664dd2a629e0a372b66f46cef3080ef9bb8ecb25');
INSERT INTO "remit_entries" VALUES('refund-4103af93b0',14,1.79869906724607205384e+09,'verification','{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-31T06:37:47.241714Z","principal":"sam","steps":{},"usage":{}},"facts":{"emails":{"args":{"order_id":"A1"},"at":"2026-12-31T06:37:47.237537Z","error":null,"tool":"sent_emails","value":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}]},"order":{"args":{"order_id":"A1"},"at":"2026-12-31T06:37:47.237537Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T06:37:47.237537Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"faults":[],"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"outputs":{},"result":"verified"}','7dabcbbe6f00e0b655b3d9c872e36d25f4e3824d21de40101b594b897a08d3a0');
INSERT INTO "remit_entries" VALUES('refund-4103af93b0',15,1.79869906724607205384e+09,'exit','{"exit":"complete","handoff":{"account":null,"cause":null,"evidence":{"emails":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}],"order":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0},"refunds":{"total":30.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"next":null,"questions":[],"reason":"every goal is met","skipped":false,"standing":[{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"operation":"52b1fce1-1daf-54b5-ba5d-7fd4c6c92b22","reversible":true,"run":"refund-4103af93b0","tool":"issue_refund"},{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"operation":"887e50a0-ae78-5053-a8dc-df31fd82e9a8","reversible":false,"run":"refund-4103af93b0","tool":"send_email"}],"undone":[],"unknown":[]},"outputs":{},"state":"completed","verification":"verified"}','b4953410dff02a03bd642c4b7491b5fa4969e4011a36fbdb8c997351cedcb9a9');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',1,1798699067.26097,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A4"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','666f5bc1930e11fcacb3acc54eebef19098d406b84efd89b2e45d71bc885477b');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',2,1.7986990672662420273e+09,'entry','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T06:37:47.262817Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T06:37:47.262817Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','121f5dc30b957f0f39fab03486009750ac882186481236c6d5f70a986a376620');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',3,1.79869906726734709746e+09,'state','{"cause":"work_resumed","state":"executing"}','7aa0352d01ec940ec45666927b133b9d06e8bb85ae49d9ae7ccfed8099ce4d97');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',4,1.79869906726734709746e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"serial":1}','b51abf75d739551ceaa24e183c0eb6f0a72687f2289fc407bf8422ac57934eb5');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',5,1.798699067273597002e+09,'decision','{"call":{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-31T06:37:47.272337Z","principal":"sam","steps":{},"usage":{"0":"1"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T06:37:47.269431Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T06:37:47.269431Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"21512b09-9934-5ab6-afc7-6339f2192f6c","revision":3,"votes":[]}','b59f5f92c0fbe15b27a83b8cd895f3322a0418f1388c840b4cc90d50f15adf33');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',6,1.79869906727511310578e+09,'intent','{"attempt":1,"kind":"effect","operation":"21512b09-9934-5ab6-afc7-6339f2192f6c","tool":"issue_refund"}','6ae8cfeecd34ac2aa253c43f98b32c3edffa02bfa088e8f0d3fe5bfa8adb4e9d');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',7,1.79869906727842402459e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"21512b09-9934-5ab6-afc7-6339f2192f6c","outcome":"committed","result":{"amount":30,"id":2,"operation_id":"21512b09-9934-5ab6-afc7-6339f2192f6c","order_id":"A4","void":0},"source":"tool","tool":"issue_refund"}','20a32fb180b60f001992347afa04899b84e2be927fe15b9b7e36352e0357176f');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',8,1.79869906728251600265e+09,'check','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T06:37:47.279242Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T06:37:47.279242Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','6b0984dfd48ad9f0176a2bd1a44767572b718a388b8e1613abd19d4e3526c024');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',9,1798699067.28504,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"serial":2}','384e484ca7defcf6d887c64a5175ac881e866fd189b61eee9964c1f50882a94b');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',10,1.79869906729300594325e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-31T06:37:47.291830Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T06:37:47.288997Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T06:37:47.288997Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"036f33cf-b003-58ea-af7f-63cc7def2e1f","revision":3,"votes":[]}','90b17cb2172004f232c40edc259e4d8863fcdf3a4f7eae477e3a50ebc2d25012');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',11,1.79869906729442501072e+09,'intent','{"attempt":1,"kind":"effect","operation":"036f33cf-b003-58ea-af7f-63cc7def2e1f","tool":"send_email"}','eca0471f63d8022d672472b2b9a363558dc744591912807cc64a763976f9a309');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',12,1.79869906729838609695e+09,'receipt','{"attempt":1,"ended":true,"error":"the shop said no","operation":"036f33cf-b003-58ea-af7f-63cc7def2e1f","outcome":"refused","result":null,"source":"tool","tool":"send_email"}','58747ae89afa8f782689107ca41b4699d96758beee4cb886f6ea30efd0ea13ae');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',13,1.79869906729838609695e+09,'trouble','{"cause":"tool failure","reason":"send_email did nothing: the shop said no","response":"undo"}','08bdc4cb9fd9ad00527f6c64dfb3a52e9e599fb7a849f4a0196c080139a2f426');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',14,1.79869906729838609695e+09,'state','{"cause":"undo_started","state":"compensating"}','de4339b7284edca162b9d64cf5858cde4acd44ad38f5e41fe9835938bff3f912');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',15,1.79869906730275201794e+09,'undo','{"of_run":"refund-aa3921e082","operation":"9348329e-25ec-5376-b38d-27f05bc08a83","tool":"issue_refund","undoes":"21512b09-9934-5ab6-afc7-6339f2192f6c"}','cd35fc5cb11718cfa080b7b12d88185e2a72215e0f8c0c26c0987bf1a9a61e53');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',16,1.79869906730414891239e+09,'intent','{"attempt":1,"kind":"undo","operation":"9348329e-25ec-5376-b38d-27f05bc08a83","tool":"issue_refund"}','dbfbd5ec23064fc5c55d1f367186da233c62c14736d3b5c5e45a03a62bbaffe2');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',17,1798699067.30789,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"9348329e-25ec-5376-b38d-27f05bc08a83","outcome":"committed","result":null,"source":"tool","tool":"issue_refund"}','57bee913fc2441c3c9c24ef5680cdc8c7229d052239dc3e633dcfee5bafaf9cc');
INSERT INTO "remit_entries" VALUES('refund-aa3921e082',18,1.79869906731599903107e+09,'exit','{"exit":"failure","handoff":{"account":null,"cause":"tool failure","evidence":{"emails":[],"refunds":{"total":0.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"unmet","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"unmet","text":"The customer has heard."}],"next":"an operator","questions":[],"reason":"send_email did nothing: the shop said no","skipped":false,"standing":[],"undone":[{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"operation":"21512b09-9934-5ab6-afc7-6339f2192f6c","reversible":true,"run":"refund-aa3921e082","tool":"issue_refund"}],"unknown":[]},"outputs":null,"state":"failed","verification":null}','cd9c3111bfaf47678a93048d3210df5cbc1aa76dd8a692e706d57ecb0f0c82b0');
INSERT INTO "remit_entries" VALUES('refund-daf0d1af8e',1,1.79869906732080411912e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":400,"order_id":"A2"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','63e5fac6eaed9ae3dca9501b76709b25b9e47609564772797d8cf793439da19f');
INSERT INTO "remit_entries" VALUES('refund-daf0d1af8e',2,1.79869906732586789131e+09,'entry','{"facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-31T06:37:47.322622Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-31T06:37:47.322622Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','d18c64713e7cfcd7b3a2f589d6ae8d468869f412fa2c3dc0fe76ff62a95580a5');
INSERT INTO "remit_entries" VALUES('refund-daf0d1af8e',3,1798699067.32703,'state','{"cause":"work_resumed","state":"executing"}','81d965a754818242a8623fc00c78173ef0ab3dd3eae86f53ef515160361fb209');
INSERT INTO "remit_entries" VALUES('refund-daf0d1af8e',4,1798699067.32703,'proposal','{"by":"steps","proposal":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"serial":1}','652d31bb0909ff901f555a88887c62eb920cb68bb069bf1f7d0ecd137c7b8d61');
INSERT INTO "remit_entries" VALUES('refund-daf0d1af8e',5,1.79869906733480095862e+09,'decision','{"call":{"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"escalate","gate":{"approvers":[{"count":1,"role":"finance"}],"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"because":["May refund up to $1,000, with approval from finance."],"decision":"escalate","forbidden":false,"instead":[],"lines":[25],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":400,"order_id":"A2"},"now":"2026-12-31T06:37:47.331942Z","principal":"sam","steps":{},"usage":{"0":"2"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-31T06:37:47.329144Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-31T06:37:47.329144Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"b8d0e713-db9f-5f1c-b38c-595bcab5121d","revision":3,"votes":[]}','168467cbb455c74bf546f917bb8464cf3e0e6adec5cf54b6a60a50024958f94c');
INSERT INTO "remit_entries" VALUES('refund-daf0d1af8e',6,1.79869906733480095862e+09,'request','{"claim":null,"deadline":1799303867.3323226,"digest":"aaeb71a3857f1c7c5ce7b659a18113da19253967d88816a58097454d6d47e463","id":"req-09045272d7c2","input":null,"kind":"approval","operation_id":"b8d0e713-db9f-5f1c-b38c-595bcab5121d","role":"finance","text":"Approve issue_refund?","verbs":["approve","reject"]}','6bf60119eb21c7fdececb298134fd9f7a44f656ea1139881e6b0912c93e1c4c2');
INSERT INTO "remit_entries" VALUES('refund-daf0d1af8e',7,1.79869906733480095862e+09,'state','{"cause":"person_needed","state":"escalated"}','c88d066d809192762ff8310709dc5992fa2ea03f1680e8314ba45583e406b9f2');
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
INSERT INTO "remit_handoffs" VALUES('refund-aa3921e082','refund','send_email did nothing: the shop said no',NULL,'open',1.79869906731381249426e+09,NULL,NULL);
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
INSERT INTO "remit_meta" VALUES('id','d28999454585');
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
INSERT INTO "remit_operations" VALUES('52b1fce1-1daf-54b5-ba5d-7fd4c6c92b22','refund-4103af93b0','refund-4103af93b0',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A1","amount":30.0,"reason":"goodwill"}',1,1798699067.18985,'allow','["May refund up to $100."]','[]','order:A1',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79869906720408105852e+09,NULL,'committed',NULL,1.79869906720979356768e+09,'{"id":1,"order_id":"A1","amount":30,"operation_id":"52b1fce1-1daf-54b5-ba5d-7fd4c6c92b22","void":0}','[]',0,1);
INSERT INTO "remit_operations" VALUES('887e50a0-ae78-5053-a8dc-df31fd82e9a8','refund-4103af93b0','refund-4103af93b0',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A1","to":"a1@example.com","body":"Refunded."}',0,1.79869906722627496712e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79869906722887134553e+09,NULL,'committed',NULL,1.79869906723211121562e+09,'{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}','[]',0,2);
INSERT INTO "remit_operations" VALUES('21512b09-9934-5ab6-afc7-6339f2192f6c','refund-aa3921e082','refund-aa3921e082',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',1,1.79869906727272939684e+09,'allow','["May refund up to $100."]','[]','order:A4',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79869906727473068239e+09,NULL,'undone',NULL,1.79869906730711460116e+09,'{"id":2,"order_id":"A4","amount":30,"operation_id":"21512b09-9934-5ab6-afc7-6339f2192f6c","void":0}','[]',0,1);
INSERT INTO "remit_operations" VALUES('036f33cf-b003-58ea-af7f-63cc7def2e1f','refund-aa3921e082','refund-aa3921e082',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A4","to":"a4@example.com","body":"Refunded."}',0,1.79869906729243493083e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79869906729410648348e+09,NULL,'refused','the shop said no',1.79869906729634809489e+09,NULL,'[]',0,2);
INSERT INTO "remit_operations" VALUES('9348329e-25ec-5376-b38d-27f05bc08a83','refund-aa3921e082','refund-aa3921e082',3,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','undo','21512b09-9934-5ab6-afc7-6339f2192f6c','issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',0,1.79869906729945588114e+09,'allow','["undo after: tool failure"]','[]','order:A4',0,NULL,1,0,0,NULL,9,'1 elsewhere',1.79869906730381655694e+09,NULL,'committed',NULL,1.79869906730711460116e+09,NULL,'[]',0,NULL);
INSERT INTO "remit_operations" VALUES('b8d0e713-db9f-5f1c-b38c-595bcab5121d','refund-daf0d1af8e','refund-daf0d1af8e',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,1.79869906733232259744e+09,'escalate','["May refund up to $1,000, with approval from finance."]','[]','order:A2',0,NULL,0,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',0,1);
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
INSERT INTO "remit_requests" VALUES('req-09045272d7c2','refund-daf0d1af8e','refund-daf0d1af8e','refund','approval','finance',1,1.79869906733232259744e+09,1.79930386733232259752e+09,'Approve issue_refund?',NULL,'["approve","reject"]',NULL,'b8d0e713-db9f-5f1c-b38c-595bcab5121d','issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,'aaeb71a3857f1c7c5ce7b659a18113da19253967d88816a58097454d6d47e463','["May refund up to $1,000, with approval from finance."]','{"order":{"value":{"id":"A2","status":"delivered","total":900.0,"email":"a2@example.com","note":""},"error":null,"tool":"get_order","args":{"order_id":"A2"},"at":"2026-12-31T06:37:47.329144Z"},"refunds":{"value":{"total":0.0},"error":null,"tool":"refund_summary","args":{"order_id":"A2"},"at":"2026-12-31T06:37:47.329144Z"}}','[{"role":"finance","count":1}]','[]','open',NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "remit_runs" VALUES('refund-4103af93b0','refund-4103af93b0@remit-d28999454585','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','01a46e57221daaff21f9690c779f49772b11c73c5c8055b3d3d2775f36b34aed','{"order_id":"A1","amount":30}',0,1.79869906715410876269e+09,'refund-4103af93b0',NULL,0,0,0,'completed',10,NULL,1.79869906724277424815e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798699067.178205,"deadline":1801291067.178205,"held":[],"ended":[2],"spent":[2],"assumed":[],"unchecked":null},"place":{"position":2,"step_states":{"1":"done","2":"done"},"assigned_until":null,"assigned_after":0,"call":0,"counted":2,"parked":{},"step_began":null,"guarded":null,"opened":[],"chosen":{},"timers":{},"rounds":0,"repeats":0,"uncounted":[],"is_last_round":false,"exhausted":false,"has_children":false,"halted":false},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"replaced":{},"steps":{},"facts":{},"kept":[],"taken_back":[],"taken_back_above":[],"follows":false,"by_hand":null,"left_behind_at":0.0,"relied_on":{}},"cleanup":{"inputs":null,"began":null,"ended":null,"left":null,"escalation":null,"cancel":null,"given_up":[],"changes":[],"failing_since":null,"request":null},"turns":{"last":0,"serial":2,"pending":null,"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"aside":{"calls":[],"active_at":null},"spending":{"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"retrying_since":{},"cancelled":false,"ending":null,"undoing":false},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false},"rules":null,"versions":[]}',NULL,'{"length":15,"hash":"b4953410dff02a03bd642c4b7491b5fa4969e4011a36fbdb8c997351cedcb9a9","signature":"f3ec7238f680503e16133f5ac38b65d7368986cf828d184c341acc1a42666934be670be1ac38f75bcf04f6b74edd225f39555984adf8d4f4e35dc4e67801b60f","seed":""}',1,'complete','verified','{}','{"reason":"every goal is met","cause":null,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"evidence":{"emails":[{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}],"order":{"id":"A1","status":"delivered","total":80.0,"email":"a1@example.com","note":""},"refunds":{"total":30.0}},"standing":[{"run":"refund-4103af93b0","tool":"issue_refund","args":{"order_id":"A1","amount":30.0,"reason":"goodwill"},"operation":"52b1fce1-1daf-54b5-ba5d-7fd4c6c92b22","reversible":true},{"run":"refund-4103af93b0","tool":"send_email","args":{"order_id":"A1","to":"a1@example.com","body":"Refunded."},"operation":"887e50a0-ae78-5053-a8dc-df31fd82e9a8","reversible":false}],"undone":[],"unknown":[],"questions":[],"next":null,"account":null,"skipped":false}','[]',NULL,0);
INSERT INTO "remit_runs" VALUES('refund-aa3921e082','refund-aa3921e082@remit-d28999454585','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','1430341f95c1cfce3b2db25cea6824e6e92b0d4e188598d495c183c29a9440a9','{"order_id":"A4","amount":30}',0,1.79869906725902366641e+09,'refund-aa3921e082',NULL,0,0,0,'failed',12,NULL,1.79869906731381249426e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798699067.2660418,"deadline":1801291067.2660418,"held":[0,1],"ended":[2],"spent":[2],"assumed":[],"unchecked":null},"place":{"position":1,"step_states":{"1":"done","2":"failed"},"assigned_until":2,"assigned_after":0,"call":0,"counted":1,"parked":{},"step_began":null,"guarded":null,"opened":[],"chosen":{},"timers":{},"rounds":0,"repeats":0,"uncounted":[],"is_last_round":false,"exhausted":false,"has_children":false,"halted":false},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"replaced":{},"steps":{},"facts":{},"kept":[],"taken_back":[],"taken_back_above":[],"follows":false,"by_hand":null,"left_behind_at":0.0,"relied_on":{}},"cleanup":{"inputs":null,"began":null,"ended":null,"left":null,"escalation":null,"cancel":null,"given_up":[],"changes":[],"failing_since":null,"request":null},"turns":{"last":0,"serial":3,"pending":null,"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"aside":{"calls":[],"active_at":null},"spending":{"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"retrying_since":{},"cancelled":false,"ending":{"cause":"tool failure","reason":"send_email did nothing: the shop said no","precondition":null,"input":null,"exit":null,"response":null},"undoing":true},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false},"rules":null,"versions":[]}',NULL,'{"length":18,"hash":"cd9c3111bfaf47678a93048d3210df5cbc1aa76dd8a692e706d57ecb0f0c82b0","signature":"2d5eb9f877aef65bdf497b487bd09cb6f3e8b8a2e76eb848a408a893d53aa61e1db44e26419e934fbad3f71fefa56c27ed4c6cd13296417e7741e6f9e5820e0c","seed":""}',1,'failure',NULL,NULL,'{"reason":"send_email did nothing: the shop said no","cause":"tool failure","goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"evidence":{"emails":[],"refunds":{"total":0.0}},"standing":[],"undone":[{"run":"refund-aa3921e082","tool":"issue_refund","args":{"order_id":"A4","amount":30.0,"reason":"goodwill"},"operation":"21512b09-9934-5ab6-afc7-6339f2192f6c","reversible":true}],"unknown":[],"questions":[],"next":"an operator","account":null,"skipped":false}','[]',NULL,0);
INSERT INTO "remit_runs" VALUES('refund-daf0d1af8e','refund-daf0d1af8e@remit-d28999454585','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','46db7f74e30da00f6b22ed90adb930ae8650f565a3702edb68f5f4a5ba2dd3c2','{"order_id":"A2","amount":400}',0,1.79869906731905722613e+09,'refund-daf0d1af8e',NULL,0,0,0,'escalated',3,'{"do":"collect","summary":"Waiting for finance: approval req-09045272d7c2","wait":604800.0,"tool":"issue_refund","request":"req-09045272d7c2","role":"finance","children":[],"suspended":false,"idle":false}',1.79869906733232259744e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798699067.3256638,"deadline":1801291067.3256638,"held":[],"ended":[],"spent":[],"assumed":[],"unchecked":null},"place":{"position":0,"step_states":{"1":"running"},"assigned_until":2,"assigned_after":0,"call":0,"counted":0,"parked":{},"step_began":null,"guarded":null,"opened":[],"chosen":{},"timers":{},"rounds":0,"repeats":0,"uncounted":[],"is_last_round":false,"exhausted":false,"has_children":false,"halted":false},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"replaced":{},"steps":{},"facts":{},"kept":[],"taken_back":[],"taken_back_above":[],"follows":false,"by_hand":null,"left_behind_at":0.0,"relied_on":{}},"cleanup":{"inputs":null,"began":null,"ended":null,"left":null,"escalation":null,"cancel":null,"given_up":[],"changes":[],"failing_since":null,"request":null},"turns":{"last":0,"serial":1,"pending":{"serial":1,"proposal":{"kind":"call","tool":"issue_refund","args":{"order_id":"A2","amount":400}},"turn":null,"closing":false,"goal":null,"gated":true,"edited_by":null,"votes":[],"votes_digest":null,"votes_expire":0.0,"refilled":false,"repeats":null,"is_resent":false,"lapses":0,"feedback":null},"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"aside":{"calls":[],"active_at":null},"spending":{"proposals":1,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"retrying_since":{},"cancelled":false,"ending":null,"undoing":false},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false},"rules":null,"versions":[]}',NULL,'{"length":7,"hash":"c88d066d809192762ff8310709dc5992fa2ea03f1680e8314ba45583e406b9f2","signature":"b2a615c90be3cc159ffbdfd8e5ae1c86e8cdc9f1b6617a4ae8e5621f380b4ba488001fd7cd8001771dc167525687cf4439c3bcf7488f1c33c9b7d4893989520e","seed":""}',0,NULL,NULL,NULL,NULL,'[]',NULL,0);
CREATE TABLE remit_schema (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT remit_schema_pkc PRIMARY KEY (version_num)
);
INSERT INTO "remit_schema" VALUES('0005');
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
