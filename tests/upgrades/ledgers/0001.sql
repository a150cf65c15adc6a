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
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',1,'7cda7f36-1fdb-528d-9498-d6a4e73afc5f',1.7982257435483717918e+09,'1','1');
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',2,'61d3b698-6ab4-508e-823f-b41d74dfa26f',1798225743.95474,'1','2');
CREATE TABLE remit_contracts (
	edition VARCHAR NOT NULL, 
	spec VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	stored_at FLOAT NOT NULL, 
	contract TEXT, 
	PRIMARY KEY (edition)
);
INSERT INTO "remit_contracts" VALUES('fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91',1.79822574338905334474e+09,'{"name":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91","file":"specs/refund.spec","title":"Give money back","text":"# Give money back\n\n## Where We Are\n\n- The order is on file.\n- The order is delivered.\n- No money has gone back.\n\nInputs:\n- order_id: text\n- amount: number\n\n## Where We Need to Be\n\n- The amount has gone back.\n- The customer has heard.\n\n## How We Get There\n\n1. Pay the amount back.\n2. Write to the customer.\n\nPermissions:\n- May refund up to $100.\n- May refund up to $1,000, with approval from finance.\n- May email the customer, without approval.\n- May tag the order.\n- May read the catalogue.\n- May not change the address.\n\nAlways:\n- No more goes back than was paid.\n\nLimits:\n- At most 50 calls of issue_refund per day, across all runs.\n\nFailure:\n- Tool failure: undo.\n","language":1,"timezone":"UTC","owner":null,"started_by":[],"risk":"medium","expires":null,"executor":null,"schedule":null,"review_share":0.0,"inputs":[{"text":"order_id: text","line":10,"name":"order_id","type":{"kind":"text","choices":[],"item":null},"presence":"required","default":null},{"text":"amount: number","line":11,"name":"amount","type":{"kind":"number","choices":[],"item":null},"presence":"required","default":null}],"outputs":[],"preconditions":[{"text":"The order is on file.","line":5,"check":{"source":"order != null","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"The order is delivered.","line":6,"check":{"source":"order.status == status","bound":{"status":"delivered"},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"No money has gone back.","line":7,"check":{"source":"refunds.total == 0","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"assumptions":[],"goals":[{"text":"The amount has gone back.","line":15,"condition":{"text":"The amount has gone back.","line":15,"check":{"source":"round(refunds.total, 2) == round(inputs.amount, 2)","bound":{},"facts":["refunds"],"inputs":["amount","order_id"],"uses":[]},"guard":null},"judge":null,"closing":null},{"text":"The customer has heard.","line":16,"condition":{"text":"The customer has heard.","line":16,"check":{"source":"size(emails) > 0","bound":{},"facts":["emails"],"inputs":["order_id"],"uses":[]},"guard":null},"judge":null,"closing":null}],"steps":[{"text":"Pay the amount back.","line":20,"guard":null,"kind":"work","calls":[{"tool":"issue_refund","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"amount":{"source":"inputs.amount","bound":{},"facts":[],"inputs":["amount"],"uses":[]}}}]},{"text":"Write to the customer.","line":21,"guard":null,"kind":"work","calls":[{"tool":"send_email","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"to":{"source":"order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"body":{"source":"''Refunded.''","bound":{},"facts":[],"inputs":[],"uses":[]}}}]}],"rules":[{"text":"May refund up to $100.","line":24,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":100},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May refund up to $1,000, with approval from finance.","line":25,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":1000},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":{"role":"finance","count":1}},{"text":"May email the customer, without approval.","line":26,"kind":"may","tools":["send_email"],"when":[{"source":"args.to == order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May tag the order.","line":27,"kind":"may","tools":["add_tag"],"when":[{"source":"args.order_id == inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May read the catalogue.","line":28,"kind":"may","tools":["read_page"],"when":[],"approver":null},{"text":"May not change the address.","line":29,"kind":"may not","tools":["change_address"],"when":[],"approver":null}],"invariants":[{"text":"No more goes back than was paid.","line":32,"check":{"source":"refunds.total <= order.total","bound":{},"facts":["order","refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"limits":[{"text":"At most 50 calls of issue_refund per day, across all runs.","line":35,"tool":"issue_refund","at_most":50.0,"argument":null,"window":86400.0,"for_each":null,"shared":true}],"budgets":{"proposals":102,"tokens":1000000,"dollars":10.0,"seconds":2592000.0,"finish_by":null,"idle_proposals":5,"approval_seconds":604800.0,"question_seconds":604800.0,"escalation_seconds":604800.0,"accept_provisional":false,"stated":{}},"failure":[{"text":"Tool failure: undo.","line":38,"cause":"tool failure","precondition":null,"response":{"action":"undo","role":null,"times":1}}],"facts":{"emails":{"name":"emails","tool":"sent_emails","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"order":{"name":"order","tool":"get_order","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"refunds":{"name":"refunds","tool":"refund_summary","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false}},"tools":{"add_tag":{"name":"add_tag","kind":"effect","description":"Tags the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"tag":{"type":"string"}},"required":["order_id","tag"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"undo":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"resource":null,"changes":["tags"],"predicts":{},"sensitive":[]},"change_address":{"name":"change_address","kind":"effect","description":"Changes where the order''s emails go.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"email":{"type":"string"}},"required":["order_id","email"],"type":"object"},"returns":{"type":"null"},"recovery":{"timeout":30.0,"idempotent":true,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["order"],"predicts":{},"sensitive":[]},"get_order":{"name":"get_order","kind":"read","description":"The order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"anyOf":[{"additionalProperties":true,"type":"object"},{"type":"null"}]},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"issue_refund":{"name":"issue_refund","kind":"effect","description":"Pays money back, twice if it is asked twice.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"amount":{"type":"number"},"reason":{"default":"goodwill","type":"string"}},"required":["order_id","amount"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":true,"settle":0.2},"undo":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"resource":"''order:'' + args.order_id","changes":["refunds"],"predicts":{"refunds":"{''total'': refunds.total + args.amount}"},"sensitive":[]},"read_page":{"name":"read_page","kind":"read","description":"A page of the catalogue, `size` characters long.","parameters":{"additionalProperties":false,"properties":{"number":{"type":"integer"},"size":{"default":10,"type":"integer"}},"required":["number"],"type":"object"},"returns":{"type":"string"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"refund_summary":{"name":"refund_summary","kind":"read","description":"How much of the order has been refunded.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"send_email":{"name":"send_email","kind":"effect","description":"Can be neither recalled nor looked up.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"to":{"type":"string"},"body":{"type":"string"}},"required":["order_id","to","body"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["emails"],"predicts":{},"sensitive":[]},"sent_emails":{"name":"sent_emails","kind":"read","description":"The emails about the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"items":{"additionalProperties":true,"type":"object"},"type":"array"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]}},"predictions":{"issue_refund":{"refunds":{"source":"{''total'': refunds.total + args.amount}","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":["args"]}}}}');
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
INSERT INTO "remit_entries" VALUES('refund-5118c0e6b8',1,1.79822574340141701698e+09,'admitted','{"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","executor":"steps","inputs":{"amount":30,"order_id":"A1"},"parent_id":null,"principal":"sam","spec":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','f2c6d28e22fa9e728b2065afa2dc6db6def3d01813b2d195228f969b817057e7');
INSERT INTO "remit_entries" VALUES('refund-5118c0e6b8',2,1.79822574350488209723e+09,'entry','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-25T19:09:03.448313Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T19:09:03.448313Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true}}','51ddfecdb48a60dd54827902df9a383da0d25d49bff64d5f63bd6dbd616374fc');
INSERT INTO "remit_entries" VALUES('refund-5118c0e6b8',3,1798225743.51863,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"serial":1}','0a4f6d5b0a96f16048953b84fdfae4d4b61c1f275a03625bc4f2ee15474e939b');
INSERT INTO "remit_entries" VALUES('refund-5118c0e6b8',4,1.79822574358722496032e+09,'decision','{"call":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-25T19:09:03.547132Z","principal":"sam","steps":{},"usage":{"0":"0"}},"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-25T19:09:03.534187Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T19:09:03.534187Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"7cda7f36-1fdb-528d-9498-d6a4e73afc5f","votes":[]}','f7902ccc777cb6bd1d2210530115a6f450948745e2fa16e9287fb4090182f8ff');
INSERT INTO "remit_entries" VALUES('refund-5118c0e6b8',5,1.79822574359926295279e+09,'intent','{"attempt":1,"kind":"effect","operation":"7cda7f36-1fdb-528d-9498-d6a4e73afc5f","tool":"issue_refund"}','290abe7a356da808c3e12000f74192854ed5bbba68fc4378f2f5062a0683fbf2');
INSERT INTO "remit_entries" VALUES('refund-5118c0e6b8',6,1.79822574362277388566e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"7cda7f36-1fdb-528d-9498-d6a4e73afc5f","outcome":"committed","result":{"amount":30,"id":1,"operation_id":"7cda7f36-1fdb-528d-9498-d6a4e73afc5f","order_id":"A1","void":0},"source":"tool","tool":"issue_refund"}','2adafdd7d471cc9cc31fa345f8ec359bd824e6d9b28fd7b4a04032a3a4eaeede');
INSERT INTO "remit_entries" VALUES('refund-5118c0e6b8',7,1.79822574363863801959e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-25T19:09:03.625028Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T19:09:03.625028Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','401d9f2135a76b8e37ff9bb3f857f35242de55d66b8c87dbc9af2f476bca9301');
INSERT INTO "remit_entries" VALUES('refund-5118c0e6b8',8,1.79822574366060400005e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"serial":2}','2ba55c9a298c34ed70b267d53c2696227f74db7b11cff965bd87629f922341ec');
INSERT INTO "remit_entries" VALUES('refund-5118c0e6b8',9,1.79822574368200802799e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-25T19:09:03.678257Z","principal":"sam","steps":{},"usage":{}},"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-25T19:09:03.663028Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T19:09:03.663028Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"a0c1a710-4dc0-5812-a8e0-3398a934188d","votes":[]}','2ff6e90b1ffa0c218b9736f087511e1216940a87407843427cdf6e0f58639e43');
INSERT INTO "remit_entries" VALUES('refund-5118c0e6b8',10,1.79822574368425893787e+09,'intent','{"attempt":1,"kind":"effect","operation":"a0c1a710-4dc0-5812-a8e0-3398a934188d","tool":"send_email"}','6d2da96d9e3f2a50dcf5daff87529522e6c1e38461762ea7706d962d258256a9');
INSERT INTO "remit_entries" VALUES('refund-5118c0e6b8',11,1.79822574369444894795e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"a0c1a710-4dc0-5812-a8e0-3398a934188d","outcome":"committed","result":{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"},"source":"tool","tool":"send_email"}','ec8493f68fe73e582156b852219700ae62b1650c354f125733f80a60c6faaa3a');
INSERT INTO "remit_entries" VALUES('refund-5118c0e6b8',12,1.79822574372388195996e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-25T19:09:03.696366Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T19:09:03.696366Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":[]}','efea49b97d308e4bd97e92e97e47498441933420ed00ac5f518e6127d344b657');
INSERT INTO "remit_entries" VALUES('refund-5118c0e6b8',13,1.79822574376764297487e+09,'verification','{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-25T19:09:03.740652Z","principal":"sam","steps":{},"usage":{}},"facts":{"emails":{"args":{"order_id":"A1"},"at":"2026-12-25T19:09:03.728090Z","error":null,"tool":"sent_emails","value":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}]},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T19:09:03.728090Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"faults":[],"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"outputs":{},"result":"verified"}','304922d93295910b0f27d2cb860db8a2e7aa7cd0b8a5c079a9e95f8e18d2743f');
INSERT INTO "remit_entries" VALUES('refund-5118c0e6b8',14,1.79822574376764297487e+09,'exit','{"exit":"complete","handoff":{"account":null,"cause":null,"evidence":{"emails":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}],"refunds":{"total":30.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"next":null,"questions":[],"reason":"every goal is met","skipped":false,"standing":[{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"operation":"7cda7f36-1fdb-528d-9498-d6a4e73afc5f","reversible":true,"run":"refund-5118c0e6b8","tool":"issue_refund"},{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"operation":"a0c1a710-4dc0-5812-a8e0-3398a934188d","reversible":false,"run":"refund-5118c0e6b8","tool":"send_email"}],"undone":[],"unknown":[]},"outputs":{},"state":"completed","verification":"verified"}','2985fc7c81548a553ef97740f2dcc99db86eda225aa5a78b42abd9f3cd8a0fee');
INSERT INTO "remit_entries" VALUES('refund-e70efc894a',1,1.79822574389543795581e+09,'admitted','{"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","executor":"steps","inputs":{"amount":30,"order_id":"A4"},"parent_id":null,"principal":"sam","spec":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','e9153bebedaf17811947228b6eeab4cc157b03510d19fa2a8f8e67636ef9b597');
INSERT INTO "remit_entries" VALUES('refund-e70efc894a',2,1.79822574392535400387e+09,'entry','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-25T19:09:03.913183Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-25T19:09:03.913183Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true}}','0f8199d5b2035638c59cdd1db50bf6c5d1d449c4c1cd990251543cf15c17c504');
INSERT INTO "remit_entries" VALUES('refund-e70efc894a',3,1798225743.93018,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"serial":1}','35af44f37d1c46a5c54c00c8667fc62b17ff85d39ab1bb9a7e1255d0562efb66');
INSERT INTO "remit_entries" VALUES('refund-e70efc894a',4,1.79822574396542811392e+09,'decision','{"call":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-25T19:09:03.952813Z","principal":"sam","steps":{},"usage":{"0":"1"}},"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-25T19:09:03.938253Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-25T19:09:03.938253Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"61d3b698-6ab4-508e-823f-b41d74dfa26f","votes":[]}','a0f9d9056d15e4fe2e6019d93ac1df3625a1ffa50cadfd34b38b9a0819dd93df');
INSERT INTO "remit_entries" VALUES('refund-e70efc894a',5,1.79822574397057795519e+09,'intent','{"attempt":1,"kind":"effect","operation":"61d3b698-6ab4-508e-823f-b41d74dfa26f","tool":"issue_refund"}','f20c5f0c0ea3060c4257a74f891877eb386ff4e77433c9545de68b090e0d5e73');
INSERT INTO "remit_entries" VALUES('refund-e70efc894a',6,1.79822574398201203349e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"61d3b698-6ab4-508e-823f-b41d74dfa26f","outcome":"committed","result":{"amount":30,"id":2,"operation_id":"61d3b698-6ab4-508e-823f-b41d74dfa26f","order_id":"A4","void":0},"source":"tool","tool":"issue_refund"}','5aba74d1d35cc2e35351c4c7b2d7ea68917d08158daeafe5a3e59e6d47e7a6b8');
INSERT INTO "remit_entries" VALUES('refund-e70efc894a',7,1798225744.00349,'check','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-25T19:09:03.994121Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-25T19:09:03.994121Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','c1c3422e2f3d78d8077d733d0856f74768c01f537aa29323e07ad1c94436595e');
INSERT INTO "remit_entries" VALUES('refund-e70efc894a',8,1.79822574403273200988e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"serial":2}','14e84874ea9d1075cf1638773732327fafb2c93a2afd6616980e55c5d0d82f84');
INSERT INTO "remit_entries" VALUES('refund-e70efc894a',9,1.79822574407275199894e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-25T19:09:04.061795Z","principal":"sam","steps":{},"usage":{}},"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-25T19:09:04.036995Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-25T19:09:04.036995Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"637aaa6d-07c7-5ab9-aef1-b888485a60cc","votes":[]}','b0027800cd8d393fc0d2b6e11d7b7b76cbc53f3b1fdc6a10b4ae5d8e86c9be72');
INSERT INTO "remit_entries" VALUES('refund-e70efc894a',10,1.79822574407641196255e+09,'intent','{"attempt":1,"kind":"effect","operation":"637aaa6d-07c7-5ab9-aef1-b888485a60cc","tool":"send_email"}','ae706079ca23eb67b8d9a654a40db9b28b3c1951aba7994b46dfa161908d614b');
INSERT INTO "remit_entries" VALUES('refund-e70efc894a',11,1.79822574408417296416e+09,'receipt','{"attempt":1,"ended":true,"error":"the shop said no","operation":"637aaa6d-07c7-5ab9-aef1-b888485a60cc","outcome":"refused","result":null,"source":"tool","tool":"send_email"}','9fc4a849b5f2fa714eb647dbb147bb938e4a8d874986981ad1167dfde68332c6');
INSERT INTO "remit_entries" VALUES('refund-e70efc894a',12,1.79822574408417296416e+09,'trouble','{"cause":"tool failure","reason":"send_email did nothing: the shop said no","response":"undo"}','c3946f8089bef42cc1c788630fdd10a1e72e493b340d8046dec83dc9f3827015');
INSERT INTO "remit_entries" VALUES('refund-e70efc894a',13,1798225744.09371,'undo','{"of_run":"refund-e70efc894a","operation":"ee5ca220-40e0-5915-b63c-a69cfed8a281","tool":"issue_refund","undoes":"61d3b698-6ab4-508e-823f-b41d74dfa26f"}','f9876fca58f8613ff7b16e977a7ce89f331097ad4b50132ed087eecc6885aac5');
INSERT INTO "remit_entries" VALUES('refund-e70efc894a',14,1.79822574409770798683e+09,'intent','{"attempt":1,"kind":"undo","operation":"ee5ca220-40e0-5915-b63c-a69cfed8a281","tool":"issue_refund"}','edccd9a1c9a0969c6d9ef2f871a3ba645f1066c407e85d274e6293a681866265');
INSERT INTO "remit_entries" VALUES('refund-e70efc894a',15,1.79822574411152410504e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"ee5ca220-40e0-5915-b63c-a69cfed8a281","outcome":"committed","result":null,"source":"tool","tool":"issue_refund"}','742ce0eaf95a37a3fc9bd4cf4573b7e2167125cf829d05c42ab9db3bdee62b06');
INSERT INTO "remit_entries" VALUES('refund-e70efc894a',16,1.79822574415684890741e+09,'exit','{"exit":"failure","handoff":{"account":null,"cause":"tool failure","evidence":{"emails":[],"refunds":{"total":0.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"unmet","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"unmet","text":"The customer has heard."}],"next":"an operator","questions":[],"reason":"send_email did nothing: the shop said no","skipped":false,"standing":[],"undone":[{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"operation":"61d3b698-6ab4-508e-823f-b41d74dfa26f","reversible":true,"run":"refund-e70efc894a","tool":"issue_refund"}],"unknown":[]},"outputs":null,"state":"failed","verification":null}','9c9640f1cf666cf7177b15af39d3e39c5f3f99634c2d4bff9f840852b9104f38');
INSERT INTO "remit_entries" VALUES('refund-bbe152f27d',1,1.79822574416891407963e+09,'admitted','{"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","executor":"steps","inputs":{"amount":400,"order_id":"A2"},"parent_id":null,"principal":"sam","spec":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','e3f2dadd3e087fb9bc1b0d66e49c27fea39ec312124ed9f410ce048b5aff8bba');
INSERT INTO "remit_entries" VALUES('refund-bbe152f27d',2,1.79822574419650101657e+09,'entry','{"facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-25T19:09:04.172596Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-25T19:09:04.172596Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true}}','7605ef4a69bb4de98f011c5c9ad6e8cb52d3b4b699658efbd8bcc9689c17b183');
INSERT INTO "remit_entries" VALUES('refund-bbe152f27d',3,1.7982257441991341114e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"serial":1}','1e44548b052e6ce4b7a07a828c458f688ebafe87f0ba8bccc27307d659cee6e6');
INSERT INTO "remit_entries" VALUES('refund-bbe152f27d',4,1798225744.21227,'decision','{"call":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"decision":"escalate","gate":{"approvers":[{"count":1,"role":"finance"}],"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"because":["May refund up to $1,000, with approval from finance."],"decision":"escalate","forbidden":false,"instead":[],"lines":[25],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":400,"order_id":"A2"},"now":"2026-12-25T19:09:04.209168Z","principal":"sam","steps":{},"usage":{"0":"2"}},"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-25T19:09:04.202734Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-25T19:09:04.202734Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"4da1dfeb-1279-500e-9cb0-e354f1f511d9","votes":[]}','0dce7a6f70c3b5a2c0626da66810004fd77e51125d5aa62e8d74999eb6850583');
INSERT INTO "remit_entries" VALUES('refund-bbe152f27d',5,1798225744.21227,'request','{"claim":null,"deadline":1798830544.209701,"digest":"6826f3e68de44a1f831a79ad458d5ea32069144d1e13c535391212f2711fb7fc","id":"req-793ecaf0ff4f","input":null,"kind":"approval","operation_id":"4da1dfeb-1279-500e-9cb0-e354f1f511d9","role":"finance","text":"Approve issue_refund?","verbs":["approve","reject"]}','9aa079c27cf96f88f47c5123588b22a750e2d67045398a66bf662a8b150251a3');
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
INSERT INTO "remit_handoffs" VALUES('refund-e70efc894a','refund','send_email did nothing: the shop said no',NULL,'open',1.79822574412664270399e+09,NULL,NULL);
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
INSERT INTO "remit_meta" VALUES('id','6ea14fd052fa');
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
INSERT INTO "remit_operations" VALUES('7cda7f36-1fdb-528d-9498-d6a4e73afc5f','refund-5118c0e6b8','refund-5118c0e6b8',1,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','effect',NULL,'issue_refund','{"order_id":"A1","amount":30.0,"reason":"goodwill"}',1,1.7982257435483717918e+09,'allow','["May refund up to $100."]','[]','order:A1',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79822574359482383727e+09,NULL,'committed',NULL,1.79822574361908769612e+09,'{"id":1,"order_id":"A1","amount":30,"operation_id":"7cda7f36-1fdb-528d-9498-d6a4e73afc5f","void":0}');
INSERT INTO "remit_operations" VALUES('a0c1a710-4dc0-5812-a8e0-3398a934188d','refund-5118c0e6b8','refund-5118c0e6b8',2,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','effect',NULL,'send_email','{"order_id":"A1","to":"a1@example.com","body":"Refunded."}',0,1.79822574367874717712e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79822574368388676639e+09,NULL,'committed',NULL,1.7982257436938545704e+09,'{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}');
INSERT INTO "remit_operations" VALUES('61d3b698-6ab4-508e-823f-b41d74dfa26f','refund-e70efc894a','refund-e70efc894a',1,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','effect',NULL,'issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',1,1798225743.95474,'allow','["May refund up to $100."]','[]','order:A4',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79822574396986413006e+09,NULL,'undone',NULL,1.7982257439815809727e+09,'{"id":2,"order_id":"A4","amount":30,"operation_id":"61d3b698-6ab4-508e-823f-b41d74dfa26f","void":0}');
INSERT INTO "remit_operations" VALUES('637aaa6d-07c7-5ab9-aef1-b888485a60cc','refund-e70efc894a','refund-e70efc894a',2,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','effect',NULL,'send_email','{"order_id":"A4","to":"a4@example.com","body":"Refunded."}',0,1.79822574406597685816e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79822574407586050033e+09,NULL,'refused','the shop said no',1.79822574408280324935e+09,NULL);
INSERT INTO "remit_operations" VALUES('ee5ca220-40e0-5915-b63c-a69cfed8a281','refund-e70efc894a','refund-e70efc894a',3,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','undo','61d3b698-6ab4-508e-823f-b41d74dfa26f','issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',0,1.79822574408638548846e+09,'allow','["undo after: tool failure"]','[]','order:A4',0,NULL,1,0,0,NULL,9,'1 elsewhere',1.79822574409678077695e+09,NULL,'committed',NULL,1.79822574410500526432e+09,NULL);
INSERT INTO "remit_operations" VALUES('4da1dfeb-1279-500e-9cb0-e354f1f511d9','refund-bbe152f27d','refund-bbe152f27d',1,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','effect',NULL,'issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,1.79822574420970106127e+09,'escalate','["May refund up to $1,000, with approval from finance."]','[]','order:A2',0,NULL,0,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "remit_requests" VALUES('req-793ecaf0ff4f','refund-bbe152f27d','refund-bbe152f27d','refund','approval','finance',1,1.79822574420970106127e+09,1.79883054420970106123e+09,'Approve issue_refund?',NULL,'["approve","reject"]',NULL,'4da1dfeb-1279-500e-9cb0-e354f1f511d9','issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,'6826f3e68de44a1f831a79ad458d5ea32069144d1e13c535391212f2711fb7fc','["May refund up to $1,000, with approval from finance."]','{"order":{"value":{"id":"A2","status":"delivered","total":900.0,"email":"a2@example.com","note":""},"error":null,"tool":"get_order","args":{"order_id":"A2"},"at":"2026-12-25T19:09:04.202734Z"},"refunds":{"value":{"total":0.0},"error":null,"tool":"refund_summary","args":{"order_id":"A2"},"at":"2026-12-25T19:09:04.202734Z"}}','[{"role":"finance","count":1}]','[]','open',NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "remit_runs" VALUES('refund-5118c0e6b8','refund-5118c0e6b8@remit-6ea14fd052fa','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','sam','steps','01a46e57221daaff21f9690c779f49772b11c73c5c8055b3d3d2775f36b34aed','{"order_id":"A1","amount":30}',0,1.79822574338268256193e+09,'refund-5118c0e6b8',NULL,0,0,0,'completed',10,NULL,1.7982257437450909614e+09,'{"entered":true,"revision":0,"began":1798225743.5031579,"deadline":1800817743.5031579,"spent":[2],"assumed":[],"position":2,"stretch_end":null,"call":0,"step_states":{"1":"done","2":"done"},"step_began":null,"rounds":0,"repeats":0,"held":[],"halted":false,"turn":0,"serial":2,"action":null,"operation":null,"in_doubt":false,"unchecked":null,"lease_since":null,"setbacks":0,"task":null,"proposals":2,"tokens":0,"dollars":0.0,"recent":[],"evidence":[],"idle":0,"answers":[],"account":null,"done_turn":null,"warned":false,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[],"trouble":null,"escalated":false,"cancelled":false,"reset":false,"retired":[],"involved":[],"retries":{},"ending":null,"undoing":false}',NULL,'{"length":14,"hash":"2985fc7c81548a553ef97740f2dcc99db86eda225aa5a78b42abd9f3cd8a0fee","signature":"99451f21875754c814e8436012aec21d91f1624b46dd153cd384cff409c25f278b2a624cba44e5ba725f48579ce8e94c9a75fc860b8eca06f84df82596ee7602","seed":""}',1,'complete','verified','{}','{"reason":"every goal is met","cause":null,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"evidence":{"emails":[{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}],"refunds":{"total":30.0}},"standing":[{"run":"refund-5118c0e6b8","tool":"issue_refund","args":{"order_id":"A1","amount":30.0,"reason":"goodwill"},"operation":"7cda7f36-1fdb-528d-9498-d6a4e73afc5f","reversible":true},{"run":"refund-5118c0e6b8","tool":"send_email","args":{"order_id":"A1","to":"a1@example.com","body":"Refunded."},"operation":"a0c1a710-4dc0-5812-a8e0-3398a934188d","reversible":false}],"undone":[],"unknown":[],"questions":[],"next":null,"account":null,"skipped":false}');
INSERT INTO "remit_runs" VALUES('refund-e70efc894a','refund-e70efc894a@remit-6ea14fd052fa','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','sam','steps','1430341f95c1cfce3b2db25cea6824e6e92b0d4e188598d495c183c29a9440a9','{"order_id":"A4","amount":30}',0,1.79822574388446593286e+09,'refund-e70efc894a',NULL,0,0,0,'failed',12,NULL,1.79822574412664270399e+09,'{"entered":true,"revision":0,"began":1798225743.9250045,"deadline":1800817743.9250045,"spent":[2],"assumed":[],"position":1,"stretch_end":2,"call":0,"step_states":{"1":"done","2":"failed"},"step_began":null,"rounds":0,"repeats":0,"held":[0,1],"halted":false,"turn":0,"serial":3,"action":null,"operation":null,"in_doubt":false,"unchecked":null,"lease_since":null,"setbacks":0,"task":null,"proposals":2,"tokens":0,"dollars":0.0,"recent":[],"evidence":[],"idle":0,"answers":[],"account":null,"done_turn":null,"warned":false,"goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[],"trouble":null,"escalated":false,"cancelled":false,"reset":false,"retired":[],"involved":[],"retries":{},"ending":{"cause":"tool failure","reason":"send_email did nothing: the shop said no","precondition":null,"input":null,"exit":null,"response":null},"undoing":true}',NULL,'{"length":16,"hash":"9c9640f1cf666cf7177b15af39d3e39c5f3f99634c2d4bff9f840852b9104f38","signature":"d467b074fd4a169b86e6bf7d8953de80009b982ee7ee44e03872b1a217e1fab79384ff60b1180816a909612e68e9a7f0495ee7b527cb57c7adb91e1dc118fd06","seed":""}',1,'failure',NULL,NULL,'{"reason":"send_email did nothing: the shop said no","cause":"tool failure","goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"evidence":{"emails":[],"refunds":{"total":0.0}},"standing":[],"undone":[{"run":"refund-e70efc894a","tool":"issue_refund","args":{"order_id":"A4","amount":30.0,"reason":"goodwill"},"operation":"61d3b698-6ab4-508e-823f-b41d74dfa26f","reversible":true}],"unknown":[],"questions":[],"next":"an operator","account":null,"skipped":false}');
INSERT INTO "remit_runs" VALUES('refund-bbe152f27d','refund-bbe152f27d@remit-6ea14fd052fa','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','sam','steps','46db7f74e30da00f6b22ed90adb930ae8650f565a3702edb68f5f4a5ba2dd3c2','{"order_id":"A2","amount":400}',0,1.79822574416727542874e+09,'refund-bbe152f27d',NULL,0,0,0,'escalated',3,'{"do":"collect","summary":"Waiting for finance: approval req-793ecaf0ff4f","wait":604800.0,"request":"req-793ecaf0ff4f","children":[]}',1.79822574420970106127e+09,'{"entered":true,"revision":0,"began":1798225744.1961908,"deadline":1800817744.1961908,"spent":[],"assumed":[],"position":0,"stretch_end":2,"call":0,"step_states":{"1":"running"},"step_began":null,"rounds":0,"repeats":0,"held":[],"halted":false,"turn":0,"serial":1,"action":{"serial":1,"proposal":{"kind":"call","tool":"issue_refund","args":{"order_id":"A2","amount":400}},"turn":null,"closing":false,"goal":null,"gated":true,"edited_by":null,"votes":[],"votes_digest":null,"votes_expire":0.0,"lapses":0,"feedback":null},"operation":null,"in_doubt":false,"unchecked":null,"lease_since":null,"setbacks":0,"task":null,"proposals":1,"tokens":0,"dollars":0.0,"recent":[],"evidence":[],"idle":0,"answers":[],"account":null,"done_turn":null,"warned":false,"goals":[],"judgements":{},"judging":null,"closed":[],"provisional":[],"trouble":null,"escalated":false,"cancelled":false,"reset":false,"retired":[],"involved":[],"retries":{},"ending":null,"undoing":false}',NULL,'{"length":5,"hash":"9aa079c27cf96f88f47c5123588b22a750e2d67045398a66bf662a8b150251a3","signature":"c806587adf3a1e92c388096970eea6efbac2c5014b07da5d804faeba2bd30f517faa086c73dcf189d4f4ea2ead1821ba1f83780680a891be7a184b87e3056e0c","seed":""}',0,NULL,NULL,NULL,NULL);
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
COMMIT;
