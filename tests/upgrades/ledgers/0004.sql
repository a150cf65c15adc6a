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
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',1,'b7d79a69-ab09-5ca0-a3fb-97464d6ecb09',1.79861953790653252603e+09,'1','1');
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',2,'e8dbe3ae-e847-5c33-8098-b7e7e1d1ed00',1.79861953838649940486e+09,'1','2');
CREATE TABLE remit_contracts (
	edition VARCHAR NOT NULL, 
	spec VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	stored_at FLOAT NOT NULL, 
	contract TEXT, 
	PRIMARY KEY (edition)
);
INSERT INTO "remit_contracts" VALUES('ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91',1.79861953778211712835e+09,'{"name":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91","file":"specs/refund.spec","title":"Give money back","text":"# Give money back\n\n## Where We Are\n\n- The order is on file.\n- The order is delivered.\n- No money has gone back.\n\nInputs:\n- order_id: text\n- amount: number\n\n## Where We Need to Be\n\n- The amount has gone back.\n- The customer has heard.\n\n## How We Get There\n\n1. Pay the amount back.\n2. Write to the customer.\n\nPermissions:\n- May refund up to $100.\n- May refund up to $1,000, with approval from finance.\n- May email the customer, without approval.\n- May tag the order.\n- May read the catalogue.\n- May not change the address.\n\nAlways:\n- No more goes back than was paid.\n\nLimits:\n- At most 50 calls of issue_refund per day, across all runs.\n\nFailure:\n- Tool failure: undo.\n","language":1,"timezone":"UTC","owner":null,"started_by":[],"risk":"medium","expires":null,"executor":null,"schedule":null,"review_share":0.0,"inputs":[{"text":"order_id: text","line":10,"name":"order_id","type":{"kind":"text","choices":[],"item":null},"presence":"required","default":null},{"text":"amount: number","line":11,"name":"amount","type":{"kind":"number","choices":[],"item":null},"presence":"required","default":null}],"outputs":[],"preconditions":[{"text":"The order is on file.","line":5,"check":{"source":"order != null","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"The order is delivered.","line":6,"check":{"source":"order.status == status","bound":{"status":"delivered"},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"No money has gone back.","line":7,"check":{"source":"refunds.total == 0","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"assumptions":[],"goals":[{"text":"The amount has gone back.","line":15,"condition":{"text":"The amount has gone back.","line":15,"check":{"source":"round(refunds.total, 2) == round(inputs.amount, 2)","bound":{},"facts":["refunds"],"inputs":["amount","order_id"],"uses":[]},"guard":null},"judge":null,"closing":null},{"text":"The customer has heard.","line":16,"condition":{"text":"The customer has heard.","line":16,"check":{"source":"size(emails) > 0","bound":{},"facts":["emails"],"inputs":["order_id"],"uses":[]},"guard":null},"judge":null,"closing":null}],"steps":[{"text":"Pay the amount back.","line":20,"guard":null,"kind":"work","calls":[{"tool":"issue_refund","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"amount":{"source":"inputs.amount","bound":{},"facts":[],"inputs":["amount"],"uses":[]}}}]},{"text":"Write to the customer.","line":21,"guard":null,"kind":"work","calls":[{"tool":"send_email","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"to":{"source":"order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"body":{"source":"''Refunded.''","bound":{},"facts":[],"inputs":[],"uses":[]}}}]}],"rules":[{"text":"May refund up to $100.","line":24,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":100},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May refund up to $1,000, with approval from finance.","line":25,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":1000},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":{"role":"finance","count":1}},{"text":"May email the customer, without approval.","line":26,"kind":"may","tools":["send_email"],"when":[{"source":"args.to == order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May tag the order.","line":27,"kind":"may","tools":["add_tag"],"when":[{"source":"args.order_id == inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May read the catalogue.","line":28,"kind":"may","tools":["read_page"],"when":[],"approver":null},{"text":"May not change the address.","line":29,"kind":"may not","tools":["change_address"],"when":[],"approver":null}],"invariants":[{"text":"No more goes back than was paid.","line":32,"check":{"source":"refunds.total <= order.total","bound":{},"facts":["order","refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"limits":[{"text":"At most 50 calls of issue_refund per day, across all runs.","line":35,"tool":"issue_refund","at_most":50.0,"argument":null,"window":86400.0,"for_each":null,"shared":true}],"budgets":{"proposals":102,"tokens":1000000,"dollars":10.0,"seconds":2592000.0,"finish_by":null,"idle_proposals":5,"approval_seconds":604800.0,"question_seconds":604800.0,"escalation_seconds":604800.0,"accept_provisional":false,"stated":{}},"failure":[{"text":"Tool failure: undo.","line":38,"cause":"tool failure","precondition":null,"response":{"action":"undo","role":null,"times":1}}],"facts":{"emails":{"name":"emails","tool":"sent_emails","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"order":{"name":"order","tool":"get_order","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"refunds":{"name":"refunds","tool":"refund_summary","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false}},"tools":{"add_tag":{"name":"add_tag","kind":"effect","description":"Tags the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"tag":{"type":"string"}},"required":["order_id","tag"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"undo":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"resource":null,"changes":["tags"],"predicts":{},"sensitive":[]},"change_address":{"name":"change_address","kind":"effect","description":"Changes where the order''s emails go.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"email":{"type":"string"}},"required":["order_id","email"],"type":"object"},"returns":{"type":"null"},"recovery":{"timeout":30.0,"idempotent":true,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["order"],"predicts":{},"sensitive":[]},"get_order":{"name":"get_order","kind":"read","description":"The order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"anyOf":[{"additionalProperties":true,"type":"object"},{"type":"null"}]},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"issue_refund":{"name":"issue_refund","kind":"effect","description":"Pays money back, twice if it is asked twice.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"amount":{"type":"number"},"reason":{"default":"goodwill","type":"string"}},"required":["order_id","amount"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":true,"settle":0.2},"undo":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"resource":"''order:'' + args.order_id","changes":["refunds"],"predicts":{"refunds":"{''total'': refunds.total + args.amount}"},"sensitive":[],"shows_defaults":true},"read_page":{"name":"read_page","kind":"read","description":"A page of the catalogue, `size` characters long.","parameters":{"additionalProperties":false,"properties":{"number":{"type":"integer"},"size":{"default":10,"type":"integer"}},"required":["number"],"type":"object"},"returns":{"type":"string"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[],"shows_defaults":true},"refund_summary":{"name":"refund_summary","kind":"read","description":"How much of the order has been refunded.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"send_email":{"name":"send_email","kind":"effect","description":"Can be neither recalled nor looked up.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"to":{"type":"string"},"body":{"type":"string"}},"required":["order_id","to","body"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["emails"],"predicts":{},"sensitive":[]},"sent_emails":{"name":"sent_emails","kind":"read","description":"The emails about the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"items":{"additionalProperties":true,"type":"object"},"type":"array"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]}},"predictions":{"issue_refund":{"refunds":{"source":"{''total'': refunds.total + args.amount}","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":["args"]}}}}');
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
INSERT INTO "remit_entries" VALUES('refund-b813290c5d',1,1.7986195378063549996e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A1"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','65c5947321aaaee8a10197a93ae1c982d7453c78fd688943d9eb282942792a74');
INSERT INTO "remit_entries" VALUES('refund-b813290c5d',2,1798619537.86454,'entry','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T08:32:17.839270Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T08:32:17.839270Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','8a076ef3e424259dafb527ae6137b41aac286b1cd50be012b52ee2f7d1c6a134');
INSERT INTO "remit_entries" VALUES('refund-b813290c5d',3,1.79861953787646389009e+09,'state','{"cause":"work_resumed","state":"executing"}','6ba4003625aec980c97fe7292b63fc54b1ce940969e145817e4a85c7e0d65be0');
INSERT INTO "remit_entries" VALUES('refund-b813290c5d',4,1.79861953787646389009e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"serial":1}','71cba02f9e91a4da24f46c44c38d3383b418e3c0a04de3d7a836d1c1772869e3');
INSERT INTO "remit_entries" VALUES('refund-b813290c5d',5,1.79861953795124888426e+09,'decision','{"call":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-30T08:32:17.905545Z","principal":"sam","steps":{},"usage":{"0":"0"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T08:32:17.897592Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T08:32:17.897592Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"b7d79a69-ab09-5ca0-a3fb-97464d6ecb09","revision":2,"votes":[]}','e815ce471edaa21d2effb2a888d83de7d2f1c10a8f45c9d3016e5d1c474d603a');
INSERT INTO "remit_entries" VALUES('refund-b813290c5d',6,1.7986195380018539429e+09,'intent','{"attempt":1,"kind":"effect","operation":"b7d79a69-ab09-5ca0-a3fb-97464d6ecb09","tool":"issue_refund"}','4c064aab4b4b69c98d0897c7d641e512c59db256bb5688210df1621515441748');
INSERT INTO "remit_entries" VALUES('refund-b813290c5d',7,1.79861953804257202142e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"b7d79a69-ab09-5ca0-a3fb-97464d6ecb09","outcome":"committed","result":{"amount":30,"id":1,"operation_id":"b7d79a69-ab09-5ca0-a3fb-97464d6ecb09","order_id":"A1","void":0},"source":"tool","tool":"issue_refund"}','0612cbd725d8def487167daf1eef3823de20652f9b4182674be5066a2dbe5330');
INSERT INTO "remit_entries" VALUES('refund-b813290c5d',8,1.79861953807836699487e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T08:32:18.053908Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T08:32:18.053908Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','431429527a3d8d9fbf0272d62f809772c18c9b2f78cddb6d65a69b03e775704d');
INSERT INTO "remit_entries" VALUES('refund-b813290c5d',9,1.79861953808869695658e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"serial":2}','e04ca7915911f373c7159e0ab012d272b6ea326a572011be9cdbe7af5295beee');
INSERT INTO "remit_entries" VALUES('refund-b813290c5d',10,1.79861953811105608935e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-30T08:32:18.109484Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T08:32:18.101537Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T08:32:18.101537Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"7d94b08a-3263-5f3b-9f0f-99a69594ed10","revision":2,"votes":[]}','a0174485e2ead242453f53c6a20b2cf7914d84951f2baa287d2b5c1ae88ceb2e');
INSERT INTO "remit_entries" VALUES('refund-b813290c5d',11,1.79861953811876201627e+09,'intent','{"attempt":1,"kind":"effect","operation":"7d94b08a-3263-5f3b-9f0f-99a69594ed10","tool":"send_email"}','1e8f5784ff451d7d14bf687435eea07b065e9f8b984e89a9fbfbe71106fb41d1');
INSERT INTO "remit_entries" VALUES('refund-b813290c5d',12,1.79861953813077211387e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"7d94b08a-3263-5f3b-9f0f-99a69594ed10","outcome":"committed","result":{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"},"source":"tool","tool":"send_email"}','fc399577b22a4d7cc3f5e70a6584303c3ed01945ec034fdb52196dec7ecbaf83');
INSERT INTO "remit_entries" VALUES('refund-b813290c5d',13,1.79861953814626193042e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T08:32:18.137871Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T08:32:18.137871Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":[]}','87b29b5d2de7011e87a6232013127077172904e44ce15482711f7bb76b0572c9');
INSERT INTO "remit_entries" VALUES('refund-b813290c5d',14,1.79861953818305110933e+09,'verification','{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-30T08:32:18.169495Z","principal":"sam","steps":{},"usage":{}},"facts":{"emails":{"args":{"order_id":"A1"},"at":"2026-12-30T08:32:18.149959Z","error":null,"tool":"sent_emails","value":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}]},"order":{"args":{"order_id":"A1"},"at":"2026-12-30T08:32:18.149959Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T08:32:18.149959Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"faults":[],"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"outputs":{},"result":"verified"}','0147a948799abccb4b057e0307e4a2c0ca10bd30ada3e365bd6dd769b326944a');
INSERT INTO "remit_entries" VALUES('refund-b813290c5d',15,1.79861953818305110933e+09,'exit','{"exit":"complete","handoff":{"account":null,"cause":null,"evidence":{"emails":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}],"order":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0},"refunds":{"total":30.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"next":null,"questions":[],"reason":"every goal is met","skipped":false,"standing":[{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"operation":"b7d79a69-ab09-5ca0-a3fb-97464d6ecb09","reversible":true,"run":"refund-b813290c5d","tool":"issue_refund"},{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"operation":"7d94b08a-3263-5f3b-9f0f-99a69594ed10","reversible":false,"run":"refund-b813290c5d","tool":"send_email"}],"undone":[],"unknown":[]},"outputs":{},"state":"completed","verification":"verified"}','ef82c5f84e14fac49c1849b069172f0930e676a6a2eacf184a1eebd3cff643ee');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',1,1.79861953833669304843e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A4"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','10355f9a9c69a0d99a103074b72233172e3f70db193e3cb141765a3fd29c6dfc');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',2,1.79861953836055898665e+09,'entry','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T08:32:18.350023Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T08:32:18.350023Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','b3e1b08f78b0f0d4010c7156a3e223534d86dc6b95f768492bf0ead0918487de');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',3,1.79861953836759710318e+09,'state','{"cause":"work_resumed","state":"executing"}','b361c6524b4f6fb7c12a2acc1348255497b53af7c8bfe349c519415baf4ede18');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',4,1.79861953836759710318e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"serial":1}','e0c11a83bb35885754587aecb530de8cf542205fc845cff8aec5a5ee8836d32d');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',5,1798619538.3938,'decision','{"call":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-30T08:32:18.385540Z","principal":"sam","steps":{},"usage":{"0":"1"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T08:32:18.377540Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T08:32:18.377540Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"e8dbe3ae-e847-5c33-8098-b7e7e1d1ed00","revision":2,"votes":[]}','327b8365643c53f16c7b18623eba8bfa14c3691ef7d90e4bb6e44d069419c964');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',6,1.7986195383992540836e+09,'intent','{"attempt":1,"kind":"effect","operation":"e8dbe3ae-e847-5c33-8098-b7e7e1d1ed00","tool":"issue_refund"}','0fe8218d47b6e9c06a1e1bc63daef526be6874244be835d1bac651e5759a1bfb');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',7,1.79861953841099190707e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"e8dbe3ae-e847-5c33-8098-b7e7e1d1ed00","outcome":"committed","result":{"amount":30,"id":2,"operation_id":"e8dbe3ae-e847-5c33-8098-b7e7e1d1ed00","order_id":"A4","void":0},"source":"tool","tool":"issue_refund"}','10d63a078d92b40040669fe346f9a691f0cb342cfa140fa924ebb948f5259ebb');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',8,1.79861953843525195122e+09,'check','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T08:32:18.416979Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T08:32:18.416979Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','eb2ba8311ed5d66fcc177dc78560a8b0d9255eed828bd7452a097256e17bf7f5');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',9,1.79861953846097207066e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"serial":2}','01d42506187d530be7e31ea7c3d5663d6f07b9dfd1fed273d5859a13b6393226');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',10,1.79861953850472807876e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-30T08:32:18.494411Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T08:32:18.481652Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T08:32:18.481652Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"b3d09c6b-6ef0-5ecd-9a1e-fc219f4b2f17","revision":2,"votes":[]}','b56c8149649b5983cdfc32e586b706df1f06abc12645167e322a7244a730246c');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',11,1798619538.51096,'intent','{"attempt":1,"kind":"effect","operation":"b3d09c6b-6ef0-5ecd-9a1e-fc219f4b2f17","tool":"send_email"}','c49052e7cf8a2a0da78df4947b97d2993e91c435b4e969a830c3007b840445e0');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',12,1.79861953853943204884e+09,'receipt','{"attempt":1,"ended":true,"error":"the shop said no","operation":"b3d09c6b-6ef0-5ecd-9a1e-fc219f4b2f17","outcome":"refused","result":null,"source":"tool","tool":"send_email"}','39d26f60885dbcdea26ff67ee06291ef5e40c11037f74dead282045ded6cc58d');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',13,1.79861953853943204884e+09,'trouble','{"cause":"tool failure","reason":"send_email did nothing: the shop said no","response":"undo"}','bc397efd0a2b5eb37889f8a2c53ad09ee654635992509149aa39ca989817b2c0');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',14,1.79861953853943204884e+09,'state','{"cause":"undo_started","state":"compensating"}','0f46b71fe592cb85ed8ab04cfea248131815fcfff5829f846213a1b3bba98338');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',15,1.79861953857195806501e+09,'undo','{"of_run":"refund-001b8e6ee8","operation":"f319ce12-e384-5b94-8daa-aa63997ee7b5","tool":"issue_refund","undoes":"e8dbe3ae-e847-5c33-8098-b7e7e1d1ed00"}','86c538f0637227326491b96f81a4ff906d1de8251e359e17bcbbe569e0c21db5');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',16,1.79861953858520507809e+09,'intent','{"attempt":1,"kind":"undo","operation":"f319ce12-e384-5b94-8daa-aa63997ee7b5","tool":"issue_refund"}','74372b171b36b955b08b22ba07518bfd51b596980a8a9c13ad7ff5881f285150');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',17,1.79861953860854101175e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"f319ce12-e384-5b94-8daa-aa63997ee7b5","outcome":"committed","result":null,"source":"tool","tool":"issue_refund"}','5a60ccac4cfa77651590b10e3f12844f6fd845b4e01f712ab116558ea565c647');
INSERT INTO "remit_entries" VALUES('refund-001b8e6ee8',18,1.79861953867138791088e+09,'exit','{"exit":"failure","handoff":{"account":null,"cause":"tool failure","evidence":{"emails":[],"refunds":{"total":0.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"unmet","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"unmet","text":"The customer has heard."}],"next":"an operator","questions":[],"reason":"send_email did nothing: the shop said no","skipped":false,"standing":[],"undone":[{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"operation":"e8dbe3ae-e847-5c33-8098-b7e7e1d1ed00","reversible":true,"run":"refund-001b8e6ee8","tool":"issue_refund"}],"unknown":[]},"outputs":null,"state":"failed","verification":null}','024fca55117c306cca1d7c21c26ee8078265853f488f855fdb1839cbebf19ccc');
INSERT INTO "remit_entries" VALUES('refund-4294d83bff',1,1.79861953870418190951e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":400,"order_id":"A2"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','ca15ec8296625ce0144b7252a85cf1b2a09f29ec926f1d4e0e615662448e45fe');
INSERT INTO "remit_entries" VALUES('refund-4294d83bff',2,1.79861953873506689072e+09,'entry','{"facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-30T08:32:18.723564Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-30T08:32:18.723564Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','5b6dff55f88c619eb5a803797f474dda8fc2cc7da87be3e77048886fd8a27c93');
INSERT INTO "remit_entries" VALUES('refund-4294d83bff',3,1.79861953874703407287e+09,'state','{"cause":"work_resumed","state":"executing"}','1d0f17a121a0e146a097dc5f68d4606c8986c34335b9fba53efeade3c0bac8ef');
INSERT INTO "remit_entries" VALUES('refund-4294d83bff',4,1.79861953874703407287e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"serial":1}','e6e8c99dacaf61616d319f1b9c8293577f30a4ef76b1a137f2d20c1a62e884c5');
INSERT INTO "remit_entries" VALUES('refund-4294d83bff',5,1798619538.79574,'decision','{"call":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"decision":"escalate","gate":{"approvers":[{"count":1,"role":"finance"}],"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"because":["May refund up to $1,000, with approval from finance."],"decision":"escalate","forbidden":false,"instead":[],"lines":[25],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":400,"order_id":"A2"},"now":"2026-12-30T08:32:18.785703Z","principal":"sam","steps":{},"usage":{"0":"2"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-30T08:32:18.765334Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-30T08:32:18.765334Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"42e5a5d8-ecfb-5e52-8b1d-43e8b7acf83c","revision":2,"votes":[]}','2caac0450e32a1fadb76331c038fad66acd3fee9e9d31683567d43366c5de93b');
INSERT INTO "remit_entries" VALUES('refund-4294d83bff',6,1798619538.79574,'request','{"claim":null,"deadline":1799224338.7865355,"digest":"8aa8e7d5137dfb628e3d1786315f39905161138ffb2cc5f92b976e77798d1fd9","id":"req-76a6579681fb","input":null,"kind":"approval","operation_id":"42e5a5d8-ecfb-5e52-8b1d-43e8b7acf83c","role":"finance","text":"Approve issue_refund?","verbs":["approve","reject"]}','0b490784e7029588e0ff4dd1a57a69abea2297a58b5f05c070b2606fd751c50a');
INSERT INTO "remit_entries" VALUES('refund-4294d83bff',7,1798619538.79574,'state','{"cause":"person_needed","state":"escalated"}','2efd4cb4ff1dc54297ce43dd1dd2b4a7cc924cb18e569b2717f36f638a1d755d');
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
INSERT INTO "remit_handoffs" VALUES('refund-001b8e6ee8','refund','send_email did nothing: the shop said no',NULL,'open',1.79861953865779924388e+09,NULL,NULL);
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
INSERT INTO "remit_meta" VALUES('id','a144c31024dc');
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
INSERT INTO "remit_operations" VALUES('b7d79a69-ab09-5ca0-a3fb-97464d6ecb09','refund-b813290c5d','refund-b813290c5d',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A1","amount":30.0,"reason":"goodwill"}',1,1.79861953790653252603e+09,'allow','["May refund up to $100."]','[]','order:A1',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79861953798143076902e+09,NULL,'committed',NULL,1.79861953802102398879e+09,'{"id":1,"order_id":"A1","amount":30,"operation_id":"b7d79a69-ab09-5ca0-a3fb-97464d6ecb09","void":0}','[]',0,1);
INSERT INTO "remit_operations" VALUES('7d94b08a-3263-5f3b-9f0f-99a69594ed10','refund-b813290c5d','refund-b813290c5d',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A1","to":"a1@example.com","body":"Refunded."}',0,1.79861953811028337478e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79861953811824059482e+09,NULL,'committed',NULL,1.79861953813007783894e+09,'{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}','[]',0,2);
INSERT INTO "remit_operations" VALUES('e8dbe3ae-e847-5c33-8098-b7e7e1d1ed00','refund-001b8e6ee8','refund-001b8e6ee8',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',1,1.79861953838649940486e+09,'allow','["May refund up to $100."]','[]','order:A4',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79861953839851760866e+09,NULL,'undone',NULL,1.79861953860490274433e+09,'{"id":2,"order_id":"A4","amount":30,"operation_id":"e8dbe3ae-e847-5c33-8098-b7e7e1d1ed00","void":0}','[]',0,1);
INSERT INTO "remit_operations" VALUES('b3d09c6b-6ef0-5ecd-9a1e-fc219f4b2f17','refund-001b8e6ee8','refund-001b8e6ee8',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A4","to":"a4@example.com","body":"Refunded."}',0,1.79861953849551868436e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79861953851034212111e+09,NULL,'refused','the shop said no',1.79861953852716779708e+09,NULL,'[]',0,2);
INSERT INTO "remit_operations" VALUES('f319ce12-e384-5b94-8daa-aa63997ee7b5','refund-001b8e6ee8','refund-001b8e6ee8',3,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','undo','e8dbe3ae-e847-5c33-8098-b7e7e1d1ed00','issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',0,1.79861953854789137843e+09,'allow','["undo after: tool failure"]','[]','order:A4',0,NULL,1,0,0,NULL,9,'1 elsewhere',1.79861953858452939983e+09,NULL,'committed',NULL,1.79861953860490274433e+09,NULL,'[]',0,NULL);
INSERT INTO "remit_operations" VALUES('42e5a5d8-ecfb-5e52-8b1d-43e8b7acf83c','refund-4294d83bff','refund-4294d83bff',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,1.79861953878653550147e+09,'escalate','["May refund up to $1,000, with approval from finance."]','[]','order:A2',0,NULL,0,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',0,1);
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
INSERT INTO "remit_requests" VALUES('req-76a6579681fb','refund-4294d83bff','refund-4294d83bff','refund','approval','finance',1,1.79861953878653550147e+09,1.79922433878653550151e+09,'Approve issue_refund?',NULL,'["approve","reject"]',NULL,'42e5a5d8-ecfb-5e52-8b1d-43e8b7acf83c','issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,'8aa8e7d5137dfb628e3d1786315f39905161138ffb2cc5f92b976e77798d1fd9','["May refund up to $1,000, with approval from finance."]','{"order":{"value":{"id":"A2","status":"delivered","total":900.0,"email":"a2@example.com","note":""},"error":null,"tool":"get_order","args":{"order_id":"A2"},"at":"2026-12-30T08:32:18.765334Z"},"refunds":{"value":{"total":0.0},"error":null,"tool":"refund_summary","args":{"order_id":"A2"},"at":"2026-12-30T08:32:18.765334Z"}}','[{"role":"finance","count":1}]','[]','open',NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "remit_runs" VALUES('refund-b813290c5d','refund-b813290c5d@remit-a144c31024dc','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','01a46e57221daaff21f9690c779f49772b11c73c5c8055b3d3d2775f36b34aed','{"order_id":"A1","amount":30}',0,1.79861953776122236248e+09,'refund-b813290c5d',NULL,0,0,0,'completed',10,NULL,1.79861953817520523078e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798619537.8571641,"deadline":1801211537.8571641,"held":[],"ended":[2],"spent":[2],"assumed":[],"unchecked":null},"place":{"position":2,"step_states":{"1":"done","2":"done"},"assigned_until":null,"assigned_after":0,"call":0,"counted":2,"parked":{},"step_began":null,"guarded":null,"rounds":0,"repeats":0,"exhausted":false,"has_children":false,"halted":false},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"children":{},"follows":false},"turns":{"last":0,"serial":2,"pending":null,"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"spending":{"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"cancelled":false,"ending":null,"undoing":false},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false}}',NULL,'{"length":15,"hash":"ef82c5f84e14fac49c1849b069172f0930e676a6a2eacf184a1eebd3cff643ee","signature":"2331b5e4ee33e1000648f5da1fdca060441b24b1055a495c75ce98100e060b0eed4c116d0c4e27b24929907ce216c0ebe6b45e4028e1f26573d449580d406906","seed":""}',1,'complete','verified','{}','{"reason":"every goal is met","cause":null,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"evidence":{"emails":[{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}],"order":{"id":"A1","status":"delivered","total":80.0,"email":"a1@example.com","note":""},"refunds":{"total":30.0}},"standing":[{"run":"refund-b813290c5d","tool":"issue_refund","args":{"order_id":"A1","amount":30.0,"reason":"goodwill"},"operation":"b7d79a69-ab09-5ca0-a3fb-97464d6ecb09","reversible":true},{"run":"refund-b813290c5d","tool":"send_email","args":{"order_id":"A1","to":"a1@example.com","body":"Refunded."},"operation":"7d94b08a-3263-5f3b-9f0f-99a69594ed10","reversible":false}],"undone":[],"unknown":[],"questions":[],"next":null,"account":null,"skipped":false}','[]',NULL,0);
INSERT INTO "remit_runs" VALUES('refund-001b8e6ee8','refund-001b8e6ee8@remit-a144c31024dc','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','1430341f95c1cfce3b2db25cea6824e6e92b0d4e188598d495c183c29a9440a9','{"order_id":"A4","amount":30}',0,1.79861953833368301393e+09,'refund-001b8e6ee8',NULL,0,0,0,'failed',12,NULL,1.79861953865779924388e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798619538.360273,"deadline":1801211538.360273,"held":[0,1],"ended":[2],"spent":[2],"assumed":[],"unchecked":null},"place":{"position":1,"step_states":{"1":"done","2":"failed"},"assigned_until":2,"assigned_after":0,"call":0,"counted":1,"parked":{},"step_began":null,"guarded":null,"rounds":0,"repeats":0,"exhausted":false,"has_children":false,"halted":false},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"children":{},"follows":false},"turns":{"last":0,"serial":3,"pending":null,"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"spending":{"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"cancelled":false,"ending":{"cause":"tool failure","reason":"send_email did nothing: the shop said no","precondition":null,"input":null,"exit":null,"response":null},"undoing":true},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false}}',NULL,'{"length":18,"hash":"024fca55117c306cca1d7c21c26ee8078265853f488f855fdb1839cbebf19ccc","signature":"ee4103da6c56d159bf78ddfb7be8ced23fffc771780a148cf420c52058282a6440a154e61e21ddd1f0e74b3ddfe8ea0301b5449f177acf9fe6c02eedc06c5306","seed":""}',1,'failure',NULL,NULL,'{"reason":"send_email did nothing: the shop said no","cause":"tool failure","goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"evidence":{"emails":[],"refunds":{"total":0.0}},"standing":[],"undone":[{"run":"refund-001b8e6ee8","tool":"issue_refund","args":{"order_id":"A4","amount":30.0,"reason":"goodwill"},"operation":"e8dbe3ae-e847-5c33-8098-b7e7e1d1ed00","reversible":true}],"unknown":[],"questions":[],"next":"an operator","account":null,"skipped":false}','[]',NULL,0);
INSERT INTO "remit_runs" VALUES('refund-4294d83bff','refund-4294d83bff@remit-a144c31024dc','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','46db7f74e30da00f6b22ed90adb930ae8650f565a3702edb68f5f4a5ba2dd3c2','{"order_id":"A2","amount":400}',0,1.79861953869244909284e+09,'refund-4294d83bff',NULL,0,0,0,'escalated',3,'{"do":"collect","summary":"Waiting for finance: approval req-76a6579681fb","wait":604800.0,"tool":"issue_refund","request":"req-76a6579681fb","role":"finance","children":[],"suspended":false}',1.79861953878653550147e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798619538.734835,"deadline":1801211538.734835,"held":[],"ended":[],"spent":[],"assumed":[],"unchecked":null},"place":{"position":0,"step_states":{"1":"running"},"assigned_until":2,"assigned_after":0,"call":0,"counted":0,"parked":{},"step_began":null,"guarded":null,"rounds":0,"repeats":0,"exhausted":false,"has_children":false,"halted":false},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"children":{},"follows":false},"turns":{"last":0,"serial":1,"pending":{"serial":1,"proposal":{"kind":"call","tool":"issue_refund","args":{"order_id":"A2","amount":400}},"turn":null,"closing":false,"goal":null,"gated":true,"edited_by":null,"votes":[],"votes_digest":null,"votes_expire":0.0,"refilled":false,"repeats":null,"lapses":0,"feedback":null},"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"spending":{"proposals":1,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"cancelled":false,"ending":null,"undoing":false},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false}}',NULL,'{"length":7,"hash":"2efd4cb4ff1dc54297ce43dd1dd2b4a7cc924cb18e569b2717f36f638a1d755d","signature":"c38950e58df3dd249b276ec1052254a177dc0dc8c1b9c15802bb984f92f5ecd9a01601b0ffe841bd58864b8e4398be41e1873879404e2c70065ac3243ba9870b","seed":""}',0,NULL,NULL,NULL,NULL,'[]',NULL,0);
CREATE TABLE remit_schema (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT remit_schema_pkc PRIMARY KEY (version_num)
);
INSERT INTO "remit_schema" VALUES('0004');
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
