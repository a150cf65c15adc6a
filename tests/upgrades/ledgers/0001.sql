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
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',1,'3707e787-dab3-5cab-bba5-d2eba7a253bd',1.79822465121629524236e+09,'1','1');
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',2,'594250e6-207a-5ce8-be30-2378e1efcec5',1.79822465133058381073e+09,'1','2');
CREATE TABLE remit_contracts (
	edition VARCHAR NOT NULL, 
	spec VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	stored_at FLOAT NOT NULL, 
	contract TEXT, 
	PRIMARY KEY (edition)
);
INSERT INTO "remit_contracts" VALUES('fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91',1.79822465117335152625e+09,'{"name":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91","file":"specs/refund.spec","title":"Give money back","text":"# Give money back\n\n## Where We Are\n\n- The order is on file.\n- The order is delivered.\n- No money has gone back.\n\nInputs:\n- order_id: text\n- amount: number\n\n## Where We Need to Be\n\n- The amount has gone back.\n- The customer has heard.\n\n## How We Get There\n\n1. Pay the amount back.\n2. Write to the customer.\n\nPermissions:\n- May refund up to $100.\n- May refund up to $1,000, with approval from finance.\n- May email the customer, without approval.\n- May tag the order.\n- May read the catalogue.\n- May not change the address.\n\nAlways:\n- No more goes back than was paid.\n\nLimits:\n- At most 50 calls of issue_refund per day, across all runs.\n\nFailure:\n- Tool failure: undo.\n","language":1,"timezone":"UTC","owner":null,"started_by":[],"risk":"medium","expires":null,"executor":null,"schedule":null,"review_share":0.0,"inputs":[{"text":"order_id: text","line":10,"name":"order_id","type":{"kind":"text","choices":[],"item":null},"presence":"required","default":null},{"text":"amount: number","line":11,"name":"amount","type":{"kind":"number","choices":[],"item":null},"presence":"required","default":null}],"outputs":[],"preconditions":[{"text":"The order is on file.","line":5,"check":{"source":"order != null","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"The order is delivered.","line":6,"check":{"source":"order.status == status","bound":{"status":"delivered"},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"No money has gone back.","line":7,"check":{"source":"refunds.total == 0","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"assumptions":[],"goals":[{"text":"The amount has gone back.","line":15,"condition":{"text":"The amount has gone back.","line":15,"check":{"source":"round(refunds.total, 2) == round(inputs.amount, 2)","bound":{},"facts":["refunds"],"inputs":["amount","order_id"],"uses":[]},"guard":null},"judge":null,"closing":null},{"text":"The customer has heard.","line":16,"condition":{"text":"The customer has heard.","line":16,"check":{"source":"size(emails) > 0","bound":{},"facts":["emails"],"inputs":["order_id"],"uses":[]},"guard":null},"judge":null,"closing":null}],"steps":[{"text":"Pay the amount back.","line":20,"guard":null,"kind":"work","calls":[{"tool":"issue_refund","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"amount":{"source":"inputs.amount","bound":{},"facts":[],"inputs":["amount"],"uses":[]}}}]},{"text":"Write to the customer.","line":21,"guard":null,"kind":"work","calls":[{"tool":"send_email","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"to":{"source":"order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"body":{"source":"''Refunded.''","bound":{},"facts":[],"inputs":[],"uses":[]}}}]}],"rules":[{"text":"May refund up to $100.","line":24,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":100},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May refund up to $1,000, with approval from finance.","line":25,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":1000},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":{"role":"finance","count":1}},{"text":"May email the customer, without approval.","line":26,"kind":"may","tools":["send_email"],"when":[{"source":"args.to == order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May tag the order.","line":27,"kind":"may","tools":["add_tag"],"when":[{"source":"args.order_id == inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May read the catalogue.","line":28,"kind":"may","tools":["read_page"],"when":[],"approver":null},{"text":"May not change the address.","line":29,"kind":"may not","tools":["change_address"],"when":[],"approver":null}],"invariants":[{"text":"No more goes back than was paid.","line":32,"check":{"source":"refunds.total <= order.total","bound":{},"facts":["order","refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"limits":[{"text":"At most 50 calls of issue_refund per day, across all runs.","line":35,"tool":"issue_refund","at_most":50.0,"argument":null,"window":86400.0,"for_each":null,"shared":true}],"budgets":{"proposals":102,"tokens":1000000,"dollars":10.0,"seconds":2592000.0,"finish_by":null,"idle_proposals":5,"approval_seconds":604800.0,"question_seconds":604800.0,"escalation_seconds":604800.0,"accept_provisional":false,"stated":{}},"failure":[{"text":"Tool failure: undo.","line":38,"cause":"tool failure","precondition":null,"response":{"action":"undo","role":null,"times":1}}],"facts":{"emails":{"name":"emails","tool":"sent_emails","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"order":{"name":"order","tool":"get_order","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"refunds":{"name":"refunds","tool":"refund_summary","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false}},"tools":{"add_tag":{"name":"add_tag","kind":"effect","description":"Tags the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"tag":{"type":"string"}},"required":["order_id","tag"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"undo":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"resource":null,"changes":["tags"],"predicts":{},"sensitive":[]},"change_address":{"name":"change_address","kind":"effect","description":"Changes where the order''s emails go.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"email":{"type":"string"}},"required":["order_id","email"],"type":"object"},"returns":{"type":"null"},"recovery":{"timeout":30.0,"idempotent":true,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["order"],"predicts":{},"sensitive":[]},"get_order":{"name":"get_order","kind":"read","description":"The order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"anyOf":[{"additionalProperties":true,"type":"object"},{"type":"null"}]},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"issue_refund":{"name":"issue_refund","kind":"effect","description":"Pays money back, twice if it is asked twice.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"amount":{"type":"number"},"reason":{"default":"goodwill","type":"string"}},"required":["order_id","amount"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":true,"settle":0.2},"undo":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"resource":"''order:'' + args.order_id","changes":["refunds"],"predicts":{"refunds":"{''total'': refunds.total + args.amount}"},"sensitive":[]},"read_page":{"name":"read_page","kind":"read","description":"A page of the catalogue, `size` characters long.","parameters":{"additionalProperties":false,"properties":{"number":{"type":"integer"},"size":{"default":10,"type":"integer"}},"required":["number"],"type":"object"},"returns":{"type":"string"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"refund_summary":{"name":"refund_summary","kind":"read","description":"How much of the order has been refunded.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"send_email":{"name":"send_email","kind":"effect","description":"Can be neither recalled nor looked up.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"to":{"type":"string"},"body":{"type":"string"}},"required":["order_id","to","body"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["emails"],"predicts":{},"sensitive":[]},"sent_emails":{"name":"sent_emails","kind":"read","description":"The emails about the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"items":{"additionalProperties":true,"type":"object"},"type":"array"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]}},"predictions":{"issue_refund":{"refunds":{"source":"{''total'': refunds.total + args.amount}","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":["args"]}}}}');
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
INSERT INTO "remit_entries" VALUES('refund-449953f395',1,1.79822465118127799033e+09,'admitted','{"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","executor":"steps","inputs":{"amount":30,"order_id":"A1"},"parent_id":null,"principal":"sam","spec":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','1f808e188e0df2a2758c0038948bdc1326c8432a0fd1feddd25b331b1d974fa4');
INSERT INTO "remit_entries" VALUES('refund-449953f395',2,1.79822465120107507705e+09,'entry','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-25T18:50:51.191922Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T18:50:51.191922Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true}}','c69c5bc25d3e61b4ae4a2e1f45f44a268bb18519f07e1f9938f1b20964a712d7');
INSERT INTO "remit_entries" VALUES('refund-449953f395',3,1.79822465120510792727e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"serial":1}','543c3a8f58f7f406604056370fc92fe1f6add518246a077e0018648927489fc9');
INSERT INTO "remit_entries" VALUES('refund-449953f395',4,1.79822465122285103794e+09,'decision','{"call":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-25T18:50:51.215719Z","principal":"sam","steps":{},"usage":{"0":"0"}},"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-25T18:50:51.210930Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T18:50:51.210930Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"3707e787-dab3-5cab-bba5-d2eba7a253bd","votes":[]}','a398356a474afd3c0f8ba7b60f9e6bd3cc25dc0a49602fe793e22fbc22b899ed');
INSERT INTO "remit_entries" VALUES('refund-449953f395',5,1.7982246512287011147e+09,'intent','{"attempt":1,"kind":"effect","operation":"3707e787-dab3-5cab-bba5-d2eba7a253bd","tool":"issue_refund"}','dc4ccbca82b6b96073a58bebd7004666ef81d0fbc2ae45f33a29599542f38dfd');
INSERT INTO "remit_entries" VALUES('refund-449953f395',6,1.79822465123808097843e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"3707e787-dab3-5cab-bba5-d2eba7a253bd","outcome":"committed","result":{"amount":30,"id":1,"operation_id":"3707e787-dab3-5cab-bba5-d2eba7a253bd","order_id":"A1","void":0},"source":"tool","tool":"issue_refund"}','f5835b3b5fcfc60c498d648b946deb95eeb0e5dc2e3320b7bc87563b04a28a45');
INSERT INTO "remit_entries" VALUES('refund-449953f395',7,1798224651.24658,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-25T18:50:51.239917Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T18:50:51.239917Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','17101da1972008eb64e321aa2bdb4fadba87f4ef1a9b389e1c43294303612628');
INSERT INTO "remit_entries" VALUES('refund-449953f395',8,1.79822465125139498709e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"serial":2}','bdd788f5241e585f58b6665918338c4e60574160cefb616355f6d1c50193409d');
INSERT INTO "remit_entries" VALUES('refund-449953f395',9,1.79822465125843191152e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-25T18:50:51.256976Z","principal":"sam","steps":{},"usage":{}},"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-25T18:50:51.253191Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T18:50:51.253191Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"ff7c8c06-0b5e-5554-a14c-db20caedaf77","votes":[]}','780e8b7a5109b839eca1cabb0a484f203f3182668db6645f936626867be69563');
INSERT INTO "remit_entries" VALUES('refund-449953f395',10,1.79822465126077294349e+09,'intent','{"attempt":1,"kind":"effect","operation":"ff7c8c06-0b5e-5554-a14c-db20caedaf77","tool":"send_email"}','2bd4756b395d2ad968825de017fa520f9df766191291be776ba5f7864fe87a00');
INSERT INTO "remit_entries" VALUES('refund-449953f395',11,1798224651.26588,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"ff7c8c06-0b5e-5554-a14c-db20caedaf77","outcome":"committed","result":{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"},"source":"tool","tool":"send_email"}','d02c1f09f4d47c91e4354c8b8c37d608ea540e723ee50ef4e1770c790d760267');
INSERT INTO "remit_entries" VALUES('refund-449953f395',12,1.79822465127213692659e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-25T18:50:51.267388Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T18:50:51.267388Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":[]}','76cb24484f680e53bd276eb886677eea8241541f9ea6de2a0b26cb11b33be354');
INSERT INTO "remit_entries" VALUES('refund-449953f395',13,1798224651.28286,'verification','{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-25T18:50:51.277734Z","principal":"sam","steps":{},"usage":{}},"facts":{"emails":{"args":{"order_id":"A1"},"at":"2026-12-25T18:50:51.273536Z","error":null,"tool":"sent_emails","value":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}]},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-25T18:50:51.273536Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"faults":[],"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"outputs":{},"result":"verified"}','d9856c506be4dd097be3307b82e1ef59a97899e87deaf4d68984aad6a24b6bb0');
INSERT INTO "remit_entries" VALUES('refund-449953f395',14,1798224651.28286,'exit','{"exit":"complete","handoff":{"account":null,"cause":null,"evidence":{"emails":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}],"refunds":{"total":30.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"next":null,"questions":[],"reason":"every goal is met","skipped":false,"standing":[{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"operation":"3707e787-dab3-5cab-bba5-d2eba7a253bd","reversible":true,"run":"refund-449953f395","tool":"issue_refund"},{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"operation":"ff7c8c06-0b5e-5554-a14c-db20caedaf77","reversible":false,"run":"refund-449953f395","tool":"send_email"}],"undone":[],"unknown":[]},"outputs":{},"state":"completed","verification":"verified"}','06375f5635198eae0ea1f9bfbadb8733333ab7c21f72a8669f8747bae35f4b17');
INSERT INTO "remit_entries" VALUES('refund-645fb11001',1,1.79822465130820703508e+09,'admitted','{"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","executor":"steps","inputs":{"amount":30,"order_id":"A4"},"parent_id":null,"principal":"sam","spec":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','cc52fa29f4199e005712c4ab4dec2df83d1eca4fe1e69ba060202109a872da91');
INSERT INTO "remit_entries" VALUES('refund-645fb11001',2,1.79822465131940388682e+09,'entry','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-25T18:50:51.313096Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-25T18:50:51.313096Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true}}','755cf97ec4365dbefea51bd372624308ff96c730e806c2d7970473f7bca8b946');
INSERT INTO "remit_entries" VALUES('refund-645fb11001',3,1.79822465132195591927e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"serial":1}','f29f938a06bf50a623f151aee0cf9f6be4e7c9190f131e11e7cd4717b2a9db55');
INSERT INTO "remit_entries" VALUES('refund-645fb11001',4,1.79822465133209109301e+09,'decision','{"call":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-25T18:50:51.329881Z","principal":"sam","steps":{},"usage":{"0":"1"}},"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-25T18:50:51.325664Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-25T18:50:51.325664Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"594250e6-207a-5ce8-be30-2378e1efcec5","votes":[]}','2939868e4af95922da78acdba3a9398201e1c2fdab432a289b346de8d055d7e0');
INSERT INTO "remit_entries" VALUES('refund-645fb11001',5,1798224651.33476,'intent','{"attempt":1,"kind":"effect","operation":"594250e6-207a-5ce8-be30-2378e1efcec5","tool":"issue_refund"}','0d3a71269b46233c464bf378f05dba67c40cdce21f9b345eb898ba554dd6fb8c');
INSERT INTO "remit_entries" VALUES('refund-645fb11001',6,1.79822465134235596659e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"594250e6-207a-5ce8-be30-2378e1efcec5","outcome":"committed","result":{"amount":30,"id":2,"operation_id":"594250e6-207a-5ce8-be30-2378e1efcec5","order_id":"A4","void":0},"source":"tool","tool":"issue_refund"}','02f1ab1f98b78b0d20d5fcaa163680a38e2f2c007a7be9252c48722d35819bf9');
INSERT INTO "remit_entries" VALUES('refund-645fb11001',7,1.79822465134908890719e+09,'check','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-25T18:50:51.344228Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-25T18:50:51.344228Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','97b40b6af8515136d1a4c29eac1f4b3de69b258f102d98d87522dae65267acb5');
INSERT INTO "remit_entries" VALUES('refund-645fb11001',8,1.79822465135317707059e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"serial":2}','f277b891a8ff7865459d1ae6d2a4197e539943e971f9b6d3ce92af78ec305aab');
INSERT INTO "remit_entries" VALUES('refund-645fb11001',9,1.79822465135996103287e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-25T18:50:51.358554Z","principal":"sam","steps":{},"usage":{}},"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-25T18:50:51.354723Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-25T18:50:51.354723Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"ab657cd2-158b-56d4-a948-354c5fe03ac5","votes":[]}','a1a9d50d3432a6f5cc2307dc090101030d786f78e24b14453dbdf40c20733df0');
INSERT INTO "remit_entries" VALUES('refund-645fb11001',10,1.79822465136217808723e+09,'intent','{"attempt":1,"kind":"effect","operation":"ab657cd2-158b-56d4-a948-354c5fe03ac5","tool":"send_email"}','8700eaea479e68d0880c167d48cd227bc6b063a60030dc565c3714ec07523ff3');
INSERT INTO "remit_entries" VALUES('refund-645fb11001',11,1.79822465136720800399e+09,'receipt','{"attempt":1,"ended":true,"error":"the shop said no","operation":"ab657cd2-158b-56d4-a948-354c5fe03ac5","outcome":"refused","result":null,"source":"tool","tool":"send_email"}','9aa709f28c08fa85bd9ff5155313e089310a18766a496595ef5bd82986be33d9');
INSERT INTO "remit_entries" VALUES('refund-645fb11001',12,1.79822465136720800399e+09,'trouble','{"cause":"tool failure","reason":"send_email did nothing: the shop said no","response":"undo"}','a41285ad05e6dfec3962c329fbd6274770ce6204c0de71a809d8c6f414fc8d45');
INSERT INTO "remit_entries" VALUES('refund-645fb11001',13,1.79822465137482595445e+09,'undo','{"of_run":"refund-645fb11001","operation":"d57b0041-5a39-5549-a024-b8e765561827","tool":"issue_refund","undoes":"594250e6-207a-5ce8-be30-2378e1efcec5"}','5bea5027844a2246c48e6ffc7e69f63ab8afa3f3cf88632dd927f274a29e6227');
INSERT INTO "remit_entries" VALUES('refund-645fb11001',14,1.79822465137750792498e+09,'intent','{"attempt":1,"kind":"undo","operation":"d57b0041-5a39-5549-a024-b8e765561827","tool":"issue_refund"}','13871c79d84a1de327a97cacf0d175e5e3be0219efecdd9c55b843e42a666627');
INSERT INTO "remit_entries" VALUES('refund-645fb11001',15,1.79822465138303303712e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"d57b0041-5a39-5549-a024-b8e765561827","outcome":"committed","result":null,"source":"tool","tool":"issue_refund"}','2f730cfe1b0bcff62fe810cf6a6a9a2d1da5c0b298ff1c8da771e43b4b782bc7');
INSERT INTO "remit_entries" VALUES('refund-645fb11001',16,1.79822465139924693106e+09,'exit','{"exit":"failure","handoff":{"account":null,"cause":"tool failure","evidence":{"emails":[],"refunds":{"total":0.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"unmet","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"unmet","text":"The customer has heard."}],"next":"an operator","questions":[],"reason":"send_email did nothing: the shop said no","skipped":false,"standing":[],"undone":[{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"operation":"594250e6-207a-5ce8-be30-2378e1efcec5","reversible":true,"run":"refund-645fb11001","tool":"issue_refund"}],"unknown":[]},"outputs":null,"state":"failed","verification":null}','8ab78b97e5afc9f444de9a312d4faa1dc27a990504f141bd9a4e2163202db6a0');
INSERT INTO "remit_entries" VALUES('refund-007da9bffd',1,1.79822465140674710268e+09,'admitted','{"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","executor":"steps","inputs":{"amount":400,"order_id":"A2"},"parent_id":null,"principal":"sam","spec":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','521ae81e7c11c469c018a001d529f7397195ae881d0c451867e7e67d523e1fd0');
INSERT INTO "remit_entries" VALUES('refund-007da9bffd',2,1.79822465141564798358e+09,'entry','{"facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-25T18:50:51.410389Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-25T18:50:51.410389Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true}}','51c28ea2ae6b1008dc92bc8616d700eee0b5c91265bf913532e0870c481bb48d');
INSERT INTO "remit_entries" VALUES('refund-007da9bffd',3,1.79822465141793799399e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"serial":1}','302662cfde2f2bfffececa45c5ca475f3f6e4c7b78ec24d8da8bad7d04cd6265');
INSERT INTO "remit_entries" VALUES('refund-007da9bffd',4,1.79822465142822289461e+09,'decision','{"call":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"decision":"escalate","gate":{"approvers":[{"count":1,"role":"finance"}],"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"because":["May refund up to $1,000, with approval from finance."],"decision":"escalate","forbidden":false,"instead":[],"lines":[25],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":400,"order_id":"A2"},"now":"2026-12-25T18:50:51.425095Z","principal":"sam","steps":{},"usage":{"0":"2"}},"edition":"fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821","facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-25T18:50:51.420917Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-25T18:50:51.420917Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"43f12f06-435f-57ed-8ff6-dde60d4281ed","votes":[]}','9a1287713b4e8670f06e390059e3b916d8f4eac52f792fdea24cdd05b4713133');
INSERT INTO "remit_entries" VALUES('refund-007da9bffd',5,1.79822465142822289461e+09,'request','{"claim":null,"deadline":1798829451.4257722,"digest":"9971d215f6dcb8304270cf8f990e3ad24aca0d602571daf1e70dcc2b33a8b919","id":"req-a06025b043ce","input":null,"kind":"approval","operation_id":"43f12f06-435f-57ed-8ff6-dde60d4281ed","role":"finance","text":"Approve issue_refund?","verbs":["approve","reject"]}','b78a447f962744c0a35b7d87ef8c35059801ffd15ee38368ac417e9a20fd8f3c');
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
INSERT INTO "remit_handoffs" VALUES('refund-645fb11001','refund','send_email did nothing: the shop said no',NULL,'open',1.7982246513930523396e+09,NULL,NULL);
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
INSERT INTO "remit_meta" VALUES('id','d91b281ad380');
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
INSERT INTO "remit_operations" VALUES('3707e787-dab3-5cab-bba5-d2eba7a253bd','refund-449953f395','refund-449953f395',1,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','effect',NULL,'issue_refund','{"order_id":"A1","amount":30.0,"reason":"goodwill"}',1,1.79822465121629524236e+09,'allow','["May refund up to $100."]','[]','order:A1',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79822465122501945499e+09,NULL,'committed',NULL,1.79822465123589658739e+09,'{"id":1,"order_id":"A1","amount":30,"operation_id":"3707e787-dab3-5cab-bba5-d2eba7a253bd","void":0}');
INSERT INTO "remit_operations" VALUES('ff7c8c06-0b5e-5554-a14c-db20caedaf77','refund-449953f395','refund-449953f395',2,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','effect',NULL,'send_email','{"order_id":"A1","to":"a1@example.com","body":"Refunded."}',0,1.79822465125758314133e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1798224651.26041,NULL,'committed',NULL,1.79822465126537704466e+09,'{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}');
INSERT INTO "remit_operations" VALUES('594250e6-207a-5ce8-be30-2378e1efcec5','refund-645fb11001','refund-645fb11001',1,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','effect',NULL,'issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',1,1.79822465133058381073e+09,'allow','["May refund up to $100."]','[]','order:A4',1,NULL,1,0,0,NULL,3,'1 elsewhere',1798224651.3343,NULL,'undone',NULL,1798224651.34175,'{"id":2,"order_id":"A4","amount":30,"operation_id":"594250e6-207a-5ce8-be30-2378e1efcec5","void":0}');
INSERT INTO "remit_operations" VALUES('ab657cd2-158b-56d4-a948-354c5fe03ac5','refund-645fb11001','refund-645fb11001',2,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','effect',NULL,'send_email','{"order_id":"A4","to":"a4@example.com","body":"Refunded."}',0,1.7982246513590810299e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79822465136185503011e+09,NULL,'refused','the shop said no',1.79822465136581039423e+09,NULL);
INSERT INTO "remit_operations" VALUES('d57b0041-5a39-5549-a024-b8e765561827','refund-645fb11001','refund-645fb11001',3,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','undo','594250e6-207a-5ce8-be30-2378e1efcec5','issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',0,1.79822465136918377883e+09,'allow','["undo after: tool failure"]','[]','order:A4',0,NULL,1,0,0,NULL,9,'1 elsewhere',1.79822465137683868406e+09,NULL,'committed',NULL,1.7982246513819942474e+09,NULL);
INSERT INTO "remit_operations" VALUES('43f12f06-435f-57ed-8ff6-dde60d4281ed','refund-007da9bffd','refund-007da9bffd',1,NULL,'fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','effect',NULL,'issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,1.79822465142577219004e+09,'escalate','["May refund up to $1,000, with approval from finance."]','[]','order:A2',0,NULL,0,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "remit_requests" VALUES('req-a06025b043ce','refund-007da9bffd','refund-007da9bffd','refund','approval','finance',1,1.79822465142577219004e+09,1.79882945142577219013e+09,'Approve issue_refund?',NULL,'["approve","reject"]',NULL,'43f12f06-435f-57ed-8ff6-dde60d4281ed','issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,'9971d215f6dcb8304270cf8f990e3ad24aca0d602571daf1e70dcc2b33a8b919','["May refund up to $1,000, with approval from finance."]','{"order":{"value":{"id":"A2","status":"delivered","total":900.0,"email":"a2@example.com","note":""},"error":null,"tool":"get_order","args":{"order_id":"A2"},"at":"2026-12-25T18:50:51.420917Z"},"refunds":{"value":{"total":0.0},"error":null,"tool":"refund_summary","args":{"order_id":"A2"},"at":"2026-12-25T18:50:51.420917Z"}}','[{"role":"finance","count":1}]','[]','open',NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "remit_runs" VALUES('refund-449953f395','refund-449953f395@remit-d91b281ad380','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','sam','steps','01a46e57221daaff21f9690c779f49772b11c73c5c8055b3d3d2775f36b34aed','{"order_id":"A1","amount":30}',0,1.79822465116727399827e+09,'refund-449953f395',NULL,0,0,0,'completed',10,NULL,1.79822465127965855596e+09,'{"entered":true,"revision":0,"began":1798224651.1995256,"deadline":1800816651.1995256,"spent":[2],"assumed":[],"position":2,"stretch_end":null,"call":0,"step_states":{"1":"done","2":"done"},"step_began":null,"rounds":0,"repeats":0,"held":[],"halted":false,"turn":0,"serial":2,"action":null,"operation":null,"in_doubt":false,"unchecked":null,"lease_since":null,"setbacks":0,"task":null,"proposals":2,"tokens":0,"dollars":0.0,"recent":[],"evidence":[],"idle":0,"answers":[],"account":null,"done_turn":null,"warned":false,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[],"trouble":null,"escalated":false,"cancelled":false,"reset":false,"retired":[],"involved":[],"retries":{},"ending":null,"undoing":false}',NULL,'{"length":14,"hash":"06375f5635198eae0ea1f9bfbadb8733333ab7c21f72a8669f8747bae35f4b17","signature":"cd23f3225af94d6f17ba015679ff6683bb4a82c8db330f36fa5d2e859900a52e2e6934d206f5f36846aeb9ebda4f143ed43be5f080ff5280c09db91c1f389004","seed":""}',1,'complete','verified','{}','{"reason":"every goal is met","cause":null,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"evidence":{"emails":[{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}],"refunds":{"total":30.0}},"standing":[{"run":"refund-449953f395","tool":"issue_refund","args":{"order_id":"A1","amount":30.0,"reason":"goodwill"},"operation":"3707e787-dab3-5cab-bba5-d2eba7a253bd","reversible":true},{"run":"refund-449953f395","tool":"send_email","args":{"order_id":"A1","to":"a1@example.com","body":"Refunded."},"operation":"ff7c8c06-0b5e-5554-a14c-db20caedaf77","reversible":false}],"undone":[],"unknown":[],"questions":[],"next":null,"account":null,"skipped":false}');
INSERT INTO "remit_runs" VALUES('refund-645fb11001','refund-645fb11001@remit-d91b281ad380','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','sam','steps','1430341f95c1cfce3b2db25cea6824e6e92b0d4e188598d495c183c29a9440a9','{"order_id":"A4","amount":30}',0,1.79822465130676031113e+09,'refund-645fb11001',NULL,0,0,0,'failed',12,NULL,1.7982246513930523396e+09,'{"entered":true,"revision":0,"began":1798224651.3190584,"deadline":1800816651.3190584,"spent":[2],"assumed":[],"position":1,"stretch_end":2,"call":0,"step_states":{"1":"done","2":"failed"},"step_began":null,"rounds":0,"repeats":0,"held":[0,1],"halted":false,"turn":0,"serial":3,"action":null,"operation":null,"in_doubt":false,"unchecked":null,"lease_since":null,"setbacks":0,"task":null,"proposals":2,"tokens":0,"dollars":0.0,"recent":[],"evidence":[],"idle":0,"answers":[],"account":null,"done_turn":null,"warned":false,"goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[],"trouble":null,"escalated":false,"cancelled":false,"reset":false,"retired":[],"involved":[],"retries":{},"ending":{"cause":"tool failure","reason":"send_email did nothing: the shop said no","precondition":null,"input":null,"exit":null,"response":null},"undoing":true}',NULL,'{"length":16,"hash":"8ab78b97e5afc9f444de9a312d4faa1dc27a990504f141bd9a4e2163202db6a0","signature":"281d08dc30578088c18a66e1f50b0b8a281b5e707f1096cacd4e532e9319bc048bbb2fc6bb76bee0ce9e63cb85593403386127078bf0188268f3882e95b96509","seed":""}',1,'failure',NULL,NULL,'{"reason":"send_email did nothing: the shop said no","cause":"tool failure","goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"evidence":{"emails":[],"refunds":{"total":0.0}},"standing":[],"undone":[{"run":"refund-645fb11001","tool":"issue_refund","args":{"order_id":"A4","amount":30.0,"reason":"goodwill"},"operation":"594250e6-207a-5ce8-be30-2378e1efcec5","reversible":true}],"unknown":[],"questions":[],"next":"an operator","account":null,"skipped":false}');
INSERT INTO "remit_runs" VALUES('refund-007da9bffd','refund-007da9bffd@remit-d91b281ad380','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','fea5817f9d9dc6c08ffe7048ce8fc3828a7c3f76689e551d18ed46b9e4349821','sam','steps','46db7f74e30da00f6b22ed90adb930ae8650f565a3702edb68f5f4a5ba2dd3c2','{"order_id":"A2","amount":400}',0,1.79822465140586066245e+09,'refund-007da9bffd',NULL,0,0,0,'escalated',3,'{"do":"collect","summary":"Waiting for finance: approval req-a06025b043ce","wait":604800.0,"request":"req-a06025b043ce","children":[]}',1.79822465142577219004e+09,'{"entered":true,"revision":0,"began":1798224651.4152997,"deadline":1800816651.4152997,"spent":[],"assumed":[],"position":0,"stretch_end":2,"call":0,"step_states":{"1":"running"},"step_began":null,"rounds":0,"repeats":0,"held":[],"halted":false,"turn":0,"serial":1,"action":{"serial":1,"proposal":{"kind":"call","tool":"issue_refund","args":{"order_id":"A2","amount":400}},"turn":null,"closing":false,"goal":null,"gated":true,"edited_by":null,"votes":[],"votes_digest":null,"votes_expire":0.0,"lapses":0,"feedback":null},"operation":null,"in_doubt":false,"unchecked":null,"lease_since":null,"setbacks":0,"task":null,"proposals":1,"tokens":0,"dollars":0.0,"recent":[],"evidence":[],"idle":0,"answers":[],"account":null,"done_turn":null,"warned":false,"goals":[],"judgements":{},"judging":null,"closed":[],"provisional":[],"trouble":null,"escalated":false,"cancelled":false,"reset":false,"retired":[],"involved":[],"retries":{},"ending":null,"undoing":false}',NULL,'{"length":5,"hash":"b78a447f962744c0a35b7d87ef8c35059801ffd15ee38368ac417e9a20fd8f3c","signature":"f8c2ac1633832056652aedd345951774e048c47774a50b1d27b5697ecb21538b5e040d9817f9aa693d15d3b17da3edea815d96ffbfd362cedad701d75cdcfb02","seed":""}',0,NULL,NULL,NULL,NULL);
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
