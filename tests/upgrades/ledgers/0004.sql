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
INSERT INTO "remit_changes" VALUES('refund-b4c3359c1e',1,'1c4b17db-30f2-567d-bb5c-503175d60695','6f84ba0fd3fa');
INSERT INTO "remit_changes" VALUES('refund-b4c3359c1e',2,'b933d249-0cf5-51c2-bbcb-52b434da72a1','680eb05dcf50');
INSERT INTO "remit_changes" VALUES('refund-c84d285a5d',1,'e3c06752-4e42-502a-8b4f-cd0024048546','307b5de6a874');
INSERT INTO "remit_changes" VALUES('refund-c84d285a5d',2,'cdb535d9-16ee-5762-81f3-8966ffbb21aa','ad2f11568f58');
INSERT INTO "remit_changes" VALUES('refund-c84d285a5d',3,'e3c06752-4e42-502a-8b4f-cd0024048546','ed3295b2c4fa');
CREATE TABLE remit_charges (
	meter VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	operation_id VARCHAR NOT NULL, 
	at FLOAT NOT NULL, 
	amount VARCHAR NOT NULL, 
	total VARCHAR NOT NULL, 
	PRIMARY KEY (meter, number)
);
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',1,'1c4b17db-30f2-567d-bb5c-503175d60695',1.79862230274766421314e+09,'1','1');
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',2,'e3c06752-4e42-502a-8b4f-cd0024048546',1.79862230287720656395e+09,'1','2');
CREATE TABLE remit_contracts (
	edition VARCHAR NOT NULL, 
	spec VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	stored_at FLOAT NOT NULL, 
	contract TEXT, 
	PRIMARY KEY (edition)
);
INSERT INTO "remit_contracts" VALUES('ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91',1.7986223027041840553e+09,'{"name":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91","file":"specs/refund.spec","title":"Give money back","text":"# Give money back\n\n## Where We Are\n\n- The order is on file.\n- The order is delivered.\n- No money has gone back.\n\nInputs:\n- order_id: text\n- amount: number\n\n## Where We Need to Be\n\n- The amount has gone back.\n- The customer has heard.\n\n## How We Get There\n\n1. Pay the amount back.\n2. Write to the customer.\n\nPermissions:\n- May refund up to $100.\n- May refund up to $1,000, with approval from finance.\n- May email the customer, without approval.\n- May tag the order.\n- May read the catalogue.\n- May not change the address.\n\nAlways:\n- No more goes back than was paid.\n\nLimits:\n- At most 50 calls of issue_refund per day, across all runs.\n\nFailure:\n- Tool failure: undo.\n","language":1,"timezone":"UTC","owner":null,"started_by":[],"risk":"medium","expires":null,"executor":null,"schedule":null,"review_share":0.0,"inputs":[{"text":"order_id: text","line":10,"name":"order_id","type":{"kind":"text","choices":[],"item":null},"presence":"required","default":null},{"text":"amount: number","line":11,"name":"amount","type":{"kind":"number","choices":[],"item":null},"presence":"required","default":null}],"outputs":[],"preconditions":[{"text":"The order is on file.","line":5,"check":{"source":"order != null","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"The order is delivered.","line":6,"check":{"source":"order.status == status","bound":{"status":"delivered"},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"No money has gone back.","line":7,"check":{"source":"refunds.total == 0","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"assumptions":[],"goals":[{"text":"The amount has gone back.","line":15,"condition":{"text":"The amount has gone back.","line":15,"check":{"source":"round(refunds.total, 2) == round(inputs.amount, 2)","bound":{},"facts":["refunds"],"inputs":["amount","order_id"],"uses":[]},"guard":null},"judge":null,"closing":null},{"text":"The customer has heard.","line":16,"condition":{"text":"The customer has heard.","line":16,"check":{"source":"size(emails) > 0","bound":{},"facts":["emails"],"inputs":["order_id"],"uses":[]},"guard":null},"judge":null,"closing":null}],"steps":[{"text":"Pay the amount back.","line":20,"guard":null,"kind":"work","calls":[{"tool":"issue_refund","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"amount":{"source":"inputs.amount","bound":{},"facts":[],"inputs":["amount"],"uses":[]}}}]},{"text":"Write to the customer.","line":21,"guard":null,"kind":"work","calls":[{"tool":"send_email","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"to":{"source":"order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"body":{"source":"''Refunded.''","bound":{},"facts":[],"inputs":[],"uses":[]}}}]}],"rules":[{"text":"May refund up to $100.","line":24,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":100},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May refund up to $1,000, with approval from finance.","line":25,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":1000},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":{"role":"finance","count":1}},{"text":"May email the customer, without approval.","line":26,"kind":"may","tools":["send_email"],"when":[{"source":"args.to == order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May tag the order.","line":27,"kind":"may","tools":["add_tag"],"when":[{"source":"args.order_id == inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May read the catalogue.","line":28,"kind":"may","tools":["read_page"],"when":[],"approver":null},{"text":"May not change the address.","line":29,"kind":"may not","tools":["change_address"],"when":[],"approver":null}],"invariants":[{"text":"No more goes back than was paid.","line":32,"check":{"source":"refunds.total <= order.total","bound":{},"facts":["order","refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"limits":[{"text":"At most 50 calls of issue_refund per day, across all runs.","line":35,"tool":"issue_refund","at_most":50.0,"argument":null,"window":86400.0,"for_each":null,"shared":true}],"budgets":{"proposals":102,"tokens":1000000,"dollars":10.0,"seconds":2592000.0,"finish_by":null,"idle_proposals":5,"approval_seconds":604800.0,"question_seconds":604800.0,"escalation_seconds":604800.0,"accept_provisional":false,"stated":{}},"failure":[{"text":"Tool failure: undo.","line":38,"cause":"tool failure","precondition":null,"response":{"action":"undo","role":null,"times":1}}],"facts":{"emails":{"name":"emails","tool":"sent_emails","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"order":{"name":"order","tool":"get_order","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"refunds":{"name":"refunds","tool":"refund_summary","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false}},"tools":{"add_tag":{"name":"add_tag","kind":"effect","description":"Tags the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"tag":{"type":"string"}},"required":["order_id","tag"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"undo":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"resource":null,"changes":["tags"],"predicts":{},"sensitive":[]},"change_address":{"name":"change_address","kind":"effect","description":"Changes where the order''s emails go.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"email":{"type":"string"}},"required":["order_id","email"],"type":"object"},"returns":{"type":"null"},"recovery":{"timeout":30.0,"idempotent":true,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["order"],"predicts":{},"sensitive":[]},"get_order":{"name":"get_order","kind":"read","description":"The order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"anyOf":[{"additionalProperties":true,"type":"object"},{"type":"null"}]},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"issue_refund":{"name":"issue_refund","kind":"effect","description":"Pays money back, twice if it is asked twice.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"amount":{"type":"number"},"reason":{"default":"goodwill","type":"string"}},"required":["order_id","amount"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":true,"settle":0.2},"undo":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"resource":"''order:'' + args.order_id","changes":["refunds"],"predicts":{"refunds":"{''total'': refunds.total + args.amount}"},"sensitive":[],"shows_defaults":true},"read_page":{"name":"read_page","kind":"read","description":"A page of the catalogue, `size` characters long.","parameters":{"additionalProperties":false,"properties":{"number":{"type":"integer"},"size":{"default":10,"type":"integer"}},"required":["number"],"type":"object"},"returns":{"type":"string"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[],"shows_defaults":true},"refund_summary":{"name":"refund_summary","kind":"read","description":"How much of the order has been refunded.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"send_email":{"name":"send_email","kind":"effect","description":"Can be neither recalled nor looked up.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"to":{"type":"string"},"body":{"type":"string"}},"required":["order_id","to","body"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["emails"],"predicts":{},"sensitive":[]},"sent_emails":{"name":"sent_emails","kind":"read","description":"The emails about the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"items":{"additionalProperties":true,"type":"object"},"type":"array"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]}},"predictions":{"issue_refund":{"refunds":{"source":"{''total'': refunds.total + args.amount}","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":["args"]}}}}');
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
INSERT INTO "remit_entries" VALUES('refund-b4c3359c1e',1,1.79862230271303200719e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A1"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','9d02d6ad3704143477f641ab7de009ebd34fdb4cf5dd8ceb979a6b314ff5498e');
INSERT INTO "remit_entries" VALUES('refund-b4c3359c1e',2,1.79862230273276710507e+09,'entry','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T09:18:22.721885Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T09:18:22.721885Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','125998c8e5894051d8f8732188452871df85b0009631843fac5bdf57e8ac5042');
INSERT INTO "remit_entries" VALUES('refund-b4c3359c1e',3,1.79862230273701310155e+09,'state','{"cause":"work_resumed","state":"executing"}','81c103fd466725eb973a65deba72e0e2af6901c9f0581e989f4ada96533e93f1');
INSERT INTO "remit_entries" VALUES('refund-b4c3359c1e',4,1.79862230273701310155e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"serial":1}','e8136c2e80a385cd147942dca5a43f3c93bec087ae21cd599f60b434e3753f43');
INSERT INTO "remit_entries" VALUES('refund-b4c3359c1e',5,1.79862230275826597211e+09,'decision','{"call":{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-30T09:18:22.746870Z","principal":"sam","steps":{},"unfit":null,"usage":{"0":"0"},"written":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T09:18:22.743364Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T09:18:22.743364Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"1c4b17db-30f2-567d-bb5c-503175d60695","revision":3,"votes":[]}','cb70270800e47e3bd9bb8352a55b93bf9f4bca49a7bba52f53752f1c24b1fe1d');
INSERT INTO "remit_entries" VALUES('refund-b4c3359c1e',6,1.79862230276875305172e+09,'intent','{"attempt":1,"kind":"effect","operation":"1c4b17db-30f2-567d-bb5c-503175d60695","tool":"issue_refund"}','043c179211bdd58e559e87cf16c410651d78afc87874f9b41e99e650de3b0078');
INSERT INTO "remit_entries" VALUES('refund-b4c3359c1e',7,1.79862230277721905705e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"1c4b17db-30f2-567d-bb5c-503175d60695","outcome":"committed","result":{"amount":30,"id":1,"operation_id":"1c4b17db-30f2-567d-bb5c-503175d60695","order_id":"A1","void":0},"source":"tool","tool":"issue_refund"}','70486fb8bb7952190c610a800fef9a4a8d02045477b87de8147d46c4e803647b');
INSERT INTO "remit_entries" VALUES('refund-b4c3359c1e',8,1.79862230278375601769e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T09:18:22.778772Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T09:18:22.778772Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','c7bced74473598d9e859d7455e5201099d22c03629f92e17d1e5bc34f0487375');
INSERT INTO "remit_entries" VALUES('refund-b4c3359c1e',9,1.79862230278909897805e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"serial":2}','e7dbb93a7c19dcba10b104d97166cee20801fb25f2efd086e55a18a9a5fba809');
INSERT INTO "remit_entries" VALUES('refund-b4c3359c1e',10,1.79862230280306911473e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-30T09:18:22.799830Z","principal":"sam","steps":{},"unfit":null,"usage":{},"written":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T09:18:22.794335Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T09:18:22.794335Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"b933d249-0cf5-51c2-bbcb-52b434da72a1","revision":3,"votes":[]}','14472a0d7a38e14685204bfb0a2cbc1aa386f741bc03bfc70b6801f058af180b');
INSERT INTO "remit_entries" VALUES('refund-b4c3359c1e',11,1.79862230280654406544e+09,'intent','{"attempt":1,"kind":"effect","operation":"b933d249-0cf5-51c2-bbcb-52b434da72a1","tool":"send_email"}','50fed79a6e8b2aed3d7aa57aa5fc05dac92b62067dd6e3411b8ba8a1710303a7');
INSERT INTO "remit_entries" VALUES('refund-b4c3359c1e',12,1.79862230281213307386e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"b933d249-0cf5-51c2-bbcb-52b434da72a1","outcome":"committed","result":{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"},"source":"tool","tool":"send_email"}','b4e1da951a56c1a391fe9ddc4a88c0196384c6ed8b942bb3ea422ce3fae28c37');
INSERT INTO "remit_entries" VALUES('refund-b4c3359c1e',13,1.79862230281708598139e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T09:18:22.813431Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T09:18:22.813431Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":[]}','ccd467acee2a27ae1c76c7bbd53c73c35a1ce5b5524422f27aef8189762d6342');
INSERT INTO "remit_entries" VALUES('refund-b4c3359c1e',14,1.79862230282802700994e+09,'verification','{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-30T09:18:22.822716Z","principal":"sam","steps":{},"unfit":null,"usage":{},"written":{}},"facts":{"emails":{"args":{"order_id":"A1"},"at":"2026-12-30T09:18:22.818503Z","error":null,"tool":"sent_emails","value":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}]},"order":{"args":{"order_id":"A1"},"at":"2026-12-30T09:18:22.818503Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T09:18:22.818503Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"faults":[],"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"outputs":{},"result":"verified"}','ea09309abdc1f205ae8f0748802dad9d633574f1b6a2c33fccdea0f170f451b6');
INSERT INTO "remit_entries" VALUES('refund-b4c3359c1e',15,1.79862230282802700994e+09,'exit','{"exit":"complete","handoff":{"account":null,"cause":null,"evidence":{"emails":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}],"order":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0},"refunds":{"total":30.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"next":null,"questions":[],"reason":"every goal is met","skipped":false,"standing":[{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"operation":"1c4b17db-30f2-567d-bb5c-503175d60695","reversible":true,"run":"refund-b4c3359c1e","tool":"issue_refund"},{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"operation":"b933d249-0cf5-51c2-bbcb-52b434da72a1","reversible":false,"run":"refund-b4c3359c1e","tool":"send_email"}],"undone":[],"unknown":[]},"outputs":{},"state":"completed","verification":"verified"}','e32a0665562c5c962b2c044c7593640fa4f2e6e14163e37e0e07509d48aa2a84');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',1,1.79862230285640811917e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A4"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','e001e2a133eb3e0e316467209977d5e1763b4fe37de422b2cee4150de79910c3');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',2,1.79862230286484694476e+09,'entry','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T09:18:22.860676Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T09:18:22.860676Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','f12286013dfb06f13bbc8b0ce3eccd7ea68c26721271d39ed820ee02e7141223');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',3,1.79862230286773800845e+09,'state','{"cause":"work_resumed","state":"executing"}','bd895bba51a379b2fa76c758b1483607697e686a4ac5c0ebb2edbaf19cf68af2');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',4,1.79862230286773800845e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"serial":1}','1ab6a3a6d147d3d61c2bad739ae03e01a32ab8cd3c3367b0560e29ad2c0c737b');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',5,1.79862230287895798683e+09,'decision','{"call":{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-30T09:18:22.876232Z","principal":"sam","steps":{},"unfit":null,"usage":{"0":"1"},"written":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T09:18:22.872027Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T09:18:22.872027Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"e3c06752-4e42-502a-8b4f-cd0024048546","revision":3,"votes":[]}','4fc6e249b593ea4b3044b53c57b3218bab62447171e5473b862578d4921b5411');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',6,1798622302.8818,'intent','{"attempt":1,"kind":"effect","operation":"e3c06752-4e42-502a-8b4f-cd0024048546","tool":"issue_refund"}','8e42338609debe81b677570476401f382dabe3b32d135289a93a0a866f7ff569');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',7,1.79862230288638091091e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"e3c06752-4e42-502a-8b4f-cd0024048546","outcome":"committed","result":{"amount":30,"id":2,"operation_id":"e3c06752-4e42-502a-8b4f-cd0024048546","order_id":"A4","void":0},"source":"tool","tool":"issue_refund"}','b12129956a4c73dd70e8adf63ca20a928b75341944e2f9bcb55288710b512345');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',8,1798622302.89455,'check','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T09:18:22.888128Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T09:18:22.888128Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','24d7023c57d3af222af62c46d3ba8722547b376d2b136ee12a66d2b416ecbcf2');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',9,1.7986223029001169205e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"serial":2}','38348105285de58434a24a18a0bd2cae671444b141a4eb532edb57582fa5e3d3');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',10,1.79862230291254591944e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-30T09:18:22.909758Z","principal":"sam","steps":{},"unfit":null,"usage":{},"written":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T09:18:22.904661Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T09:18:22.904661Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"453fdfcb-bdf3-5b31-aee4-dd64ec63fbe2","revision":3,"votes":[]}','bbb80b1419274b5c86aac90374a371d050ebd0f84c177956dbe9eb26f80c50bf');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',11,1.79862230291593599325e+09,'intent','{"attempt":1,"kind":"effect","operation":"453fdfcb-bdf3-5b31-aee4-dd64ec63fbe2","tool":"send_email"}','0879c4d2e908cac8dd75bf964e2bc7674cc70abc7de3aebf1a6f8f9856cd992d');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',12,1.79862230292410206792e+09,'receipt','{"attempt":1,"ended":true,"error":"the shop said no","operation":"453fdfcb-bdf3-5b31-aee4-dd64ec63fbe2","outcome":"refused","result":null,"source":"tool","tool":"send_email"}','b51931e87910b4a335f02590e1dcfb307f6f76bb5ded42cd0752ab256ba45628');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',13,1.79862230292410206792e+09,'trouble','{"cause":"tool failure","reason":"send_email did nothing: the shop said no","response":"undo"}','3183a1d44c4c9e8cbbca707f4335573d0b3c51cc3f8599784b56804b7048d58a');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',14,1.79862230292410206792e+09,'state','{"cause":"undo_started","state":"compensating"}','c430260cb2850ae60d0f65c661ea773dfe54ca3910a662a2294e5bd16e299675');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',15,1.79862230293429708485e+09,'undo','{"of_run":"refund-c84d285a5d","operation":"cdb535d9-16ee-5762-81f3-8966ffbb21aa","tool":"issue_refund","undoes":"e3c06752-4e42-502a-8b4f-cd0024048546"}','04e4120676b2e3e327958188443861aa256f71a8d382197345dac3574aff79eb');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',16,1.79862230293729496001e+09,'intent','{"attempt":1,"kind":"undo","operation":"cdb535d9-16ee-5762-81f3-8966ffbb21aa","tool":"issue_refund"}','ff1cb240d677720d921ff01da6e535bce61e8036277dd1df49b5a6b77b390dc5');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',17,1.79862230294496607775e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"cdb535d9-16ee-5762-81f3-8966ffbb21aa","outcome":"committed","result":null,"source":"tool","tool":"issue_refund"}','aadb1e39967ed90779391d80987f223c29b0fbb9055455f360c7f7a7967d97da');
INSERT INTO "remit_entries" VALUES('refund-c84d285a5d',18,1.79862230296448707576e+09,'exit','{"exit":"failure","handoff":{"account":null,"cause":"tool failure","evidence":{"emails":[],"refunds":{"total":0.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"unmet","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"unmet","text":"The customer has heard."}],"next":"an operator","questions":[],"reason":"send_email did nothing: the shop said no","skipped":false,"standing":[],"undone":[{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"operation":"e3c06752-4e42-502a-8b4f-cd0024048546","reversible":true,"run":"refund-c84d285a5d","tool":"issue_refund"}],"unknown":[]},"outputs":null,"state":"failed","verification":null}','9da0116a699a256c0aaecbe23f2bdac5a98eb2b6ac510b8277d9b9a56864c18d');
INSERT INTO "remit_entries" VALUES('refund-e746d95e62',1,1.79862230298181295391e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":400,"order_id":"A2"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','745351a178cb99f83498e8b03f3f540604261c4d60ef0f2d6f2886e326cc6a89');
INSERT INTO "remit_entries" VALUES('refund-e746d95e62',2,1.7986223029918580055e+09,'entry','{"facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-30T09:18:22.985663Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-30T09:18:22.985663Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','6cfdad2a5fb4ee1f4b4d44abfc530080373f340086d38369c3e8bd7cd4af7b67');
INSERT INTO "remit_entries" VALUES('refund-e746d95e62',3,1.79862230299439811707e+09,'state','{"cause":"work_resumed","state":"executing"}','1d3790ed5a89060e8582c0fdb359dda0ee19215733c307a8671c9b109c5d3940');
INSERT INTO "remit_entries" VALUES('refund-e746d95e62',4,1.79862230299439811707e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"serial":1}','1c6a8fdb5ccd848db76f4bc269eb9639742daa4ec4d7a414ead766b8ab258aae');
INSERT INTO "remit_entries" VALUES('refund-e746d95e62',5,1.79862230301093292241e+09,'decision','{"call":{"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"escalate","gate":{"approvers":[{"count":1,"role":"finance"}],"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"because":["May refund up to $1,000, with approval from finance."],"decision":"escalate","forbidden":false,"instead":[],"lines":[25],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":400,"order_id":"A2"},"now":"2026-12-30T09:18:23.004290Z","principal":"sam","steps":{},"unfit":null,"usage":{"0":"2"},"written":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-30T09:18:22.998937Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-30T09:18:22.998937Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"84509158-bcb6-5006-8800-7eeb43f95264","revision":3,"votes":[]}','bf581f2aafa9eb6e4e8affaf3c6c2ceca41995ec43c67d06b7dbb600236d947d');
INSERT INTO "remit_entries" VALUES('refund-e746d95e62',6,1.79862230301093292241e+09,'request','{"claim":null,"deadline":1799227103.0054343,"digest":"65adc3bd7489514fc0415069b6442b9d28981d4915b05e66dfe835b31a5495cd","id":"req-b35825904413","input":null,"kind":"approval","operation_id":"84509158-bcb6-5006-8800-7eeb43f95264","role":"finance","text":"Approve issue_refund?","verbs":["approve","reject"]}','9566053f049f2397e0c7773c53cd33ecad8da761b97a49c3cc20974d60264f86');
INSERT INTO "remit_entries" VALUES('refund-e746d95e62',7,1.79862230301093292241e+09,'state','{"cause":"person_needed","state":"escalated"}','d01a7147d2233994595f7d6ab3c6725d5a90a0a10f80928970842c841a852215');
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
INSERT INTO "remit_handoffs" VALUES('refund-c84d285a5d','refund','send_email did nothing: the shop said no',NULL,'open',1.79862230295834612842e+09,NULL,NULL);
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
INSERT INTO "remit_meta" VALUES('id','1d2d97230b59');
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
INSERT INTO "remit_operations" VALUES('1c4b17db-30f2-567d-bb5c-503175d60695','refund-b4c3359c1e','refund-b4c3359c1e',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A1","amount":30.0,"reason":"goodwill"}',1,1.79862230274766421314e+09,'allow','["May refund up to $100."]','[]','order:A1',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79862230276566743844e+09,NULL,'committed',NULL,1.7986223027732751369e+09,'{"id":1,"order_id":"A1","amount":30,"operation_id":"1c4b17db-30f2-567d-bb5c-503175d60695","void":0}','[]',0,1);
INSERT INTO "remit_operations" VALUES('b933d249-0cf5-51c2-bbcb-52b434da72a1','refund-b4c3359c1e','refund-b4c3359c1e',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A1","to":"a1@example.com","body":"Refunded."}',0,1.79862230280145406723e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79862230280584287642e+09,NULL,'committed',NULL,1.79862230281151247021e+09,'{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}','[]',0,2);
INSERT INTO "remit_operations" VALUES('e3c06752-4e42-502a-8b4f-cd0024048546','refund-c84d285a5d','refund-c84d285a5d',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',1,1.79862230287720656395e+09,'allow','["May refund up to $100."]','[]','order:A4',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79862230288114333153e+09,NULL,'undone',NULL,1.79862230294302845e+09,'{"id":2,"order_id":"A4","amount":30,"operation_id":"e3c06752-4e42-502a-8b4f-cd0024048546","void":0}','[]',0,1);
INSERT INTO "remit_operations" VALUES('453fdfcb-bdf3-5b31-aee4-dd64ec63fbe2','refund-c84d285a5d','refund-c84d285a5d',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A4","to":"a4@example.com","body":"Refunded."}',0,1.79862230291124916082e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79862230291522359844e+09,NULL,'refused','the shop said no',1.79862230292024469378e+09,NULL,'[]',0,2);
INSERT INTO "remit_operations" VALUES('cdb535d9-16ee-5762-81f3-8966ffbb21aa','refund-c84d285a5d','refund-c84d285a5d',3,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','undo','e3c06752-4e42-502a-8b4f-cd0024048546','issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',0,1.79862230292628335953e+09,'allow','["undo after: tool failure"]','[]','order:A4',0,NULL,1,0,0,NULL,9,'1 elsewhere',1.79862230293648314477e+09,NULL,'committed',NULL,1.79862230294302845e+09,NULL,'[]',0,NULL);
INSERT INTO "remit_operations" VALUES('84509158-bcb6-5006-8800-7eeb43f95264','refund-e746d95e62','refund-e746d95e62',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,1.7986223030054342746e+09,'escalate','["May refund up to $1,000, with approval from finance."]','[]','order:A2',0,NULL,0,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',0,1);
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
INSERT INTO "remit_requests" VALUES('req-b35825904413','refund-e746d95e62','refund-e746d95e62','refund','approval','finance',1,1.7986223030054342746e+09,1.79922710300543427469e+09,'Approve issue_refund?',NULL,'["approve","reject"]',NULL,'84509158-bcb6-5006-8800-7eeb43f95264','issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,'65adc3bd7489514fc0415069b6442b9d28981d4915b05e66dfe835b31a5495cd','["May refund up to $1,000, with approval from finance."]','{"order":{"value":{"id":"A2","status":"delivered","total":900.0,"email":"a2@example.com","note":""},"error":null,"tool":"get_order","args":{"order_id":"A2"},"at":"2026-12-30T09:18:22.998937Z"},"refunds":{"value":{"total":0.0},"error":null,"tool":"refund_summary","args":{"order_id":"A2"},"at":"2026-12-30T09:18:22.998937Z"}}','[{"role":"finance","count":1}]','[]','open',NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "remit_runs" VALUES('refund-b4c3359c1e','refund-b4c3359c1e@remit-1d2d97230b59','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','01a46e57221daaff21f9690c779f49772b11c73c5c8055b3d3d2775f36b34aed','{"order_id":"A1","amount":30}',0,1.7986223027005596161e+09,'refund-b4c3359c1e',NULL,0,0,0,'completed',10,NULL,1.79862230282433772088e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798622302.7311099,"deadline":1801214302.7311099,"held":[],"ended":[2],"spent":[2],"assumed":[],"unchecked":null},"place":{"position":2,"step_states":{"1":"done","2":"done"},"assigned_until":null,"assigned_after":0,"call":0,"counted":2,"parked":{},"step_began":null,"guarded":null,"rounds":0,"repeats":0,"uncounted":[],"exhausted":false,"has_children":false,"halted":false},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"steps":{},"follows":false},"turns":{"last":0,"serial":2,"pending":null,"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"spending":{"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"cancelled":false,"ending":null,"undoing":false},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false}}',NULL,'{"length":15,"hash":"e32a0665562c5c962b2c044c7593640fa4f2e6e14163e37e0e07509d48aa2a84","signature":"f63c8f914ed7b4d5390bd08a84b30c25d4ec9a3556ce126667850b746c6b0e4c72e1cb3fc82cf97cfe981b8ca42546013bf110f19af8c3cce41f07e499ea0d02","seed":""}',1,'complete','verified','{}','{"reason":"every goal is met","cause":null,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"evidence":{"emails":[{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}],"order":{"id":"A1","status":"delivered","total":80.0,"email":"a1@example.com","note":""},"refunds":{"total":30.0}},"standing":[{"run":"refund-b4c3359c1e","tool":"issue_refund","args":{"order_id":"A1","amount":30.0,"reason":"goodwill"},"operation":"1c4b17db-30f2-567d-bb5c-503175d60695","reversible":true},{"run":"refund-b4c3359c1e","tool":"send_email","args":{"order_id":"A1","to":"a1@example.com","body":"Refunded."},"operation":"b933d249-0cf5-51c2-bbcb-52b434da72a1","reversible":false}],"undone":[],"unknown":[],"questions":[],"next":null,"account":null,"skipped":false}','[]',NULL,0);
INSERT INTO "remit_runs" VALUES('refund-c84d285a5d','refund-c84d285a5d@remit-1d2d97230b59','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','1430341f95c1cfce3b2db25cea6824e6e92b0d4e188598d495c183c29a9440a9','{"order_id":"A4","amount":30}',0,1.79862230284724307054e+09,'refund-c84d285a5d',NULL,0,0,0,'failed',12,NULL,1.79862230295834612842e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798622302.864499,"deadline":1801214302.864499,"held":[0,1],"ended":[2],"spent":[2],"assumed":[],"unchecked":null},"place":{"position":1,"step_states":{"1":"done","2":"failed"},"assigned_until":2,"assigned_after":0,"call":0,"counted":1,"parked":{},"step_began":null,"guarded":null,"rounds":0,"repeats":0,"uncounted":[],"exhausted":false,"has_children":false,"halted":false},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"steps":{},"follows":false},"turns":{"last":0,"serial":3,"pending":null,"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"spending":{"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"cancelled":false,"ending":{"cause":"tool failure","reason":"send_email did nothing: the shop said no","precondition":null,"input":null,"exit":null,"response":null},"undoing":true},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false}}',NULL,'{"length":18,"hash":"9da0116a699a256c0aaecbe23f2bdac5a98eb2b6ac510b8277d9b9a56864c18d","signature":"80db5f650ee0cd218ef0029553c8e1b0f429e7092b28a8833e033a2edced1430389cc11b0a235e1b0d82ecfa7efdf54f976101a834c0c60fb17305def9bdeb00","seed":""}',1,'failure',NULL,NULL,'{"reason":"send_email did nothing: the shop said no","cause":"tool failure","goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"evidence":{"emails":[],"refunds":{"total":0.0}},"standing":[],"undone":[{"run":"refund-c84d285a5d","tool":"issue_refund","args":{"order_id":"A4","amount":30.0,"reason":"goodwill"},"operation":"e3c06752-4e42-502a-8b4f-cd0024048546","reversible":true}],"unknown":[],"questions":[],"next":"an operator","account":null,"skipped":false}','[]',NULL,0);
INSERT INTO "remit_runs" VALUES('refund-e746d95e62','refund-e746d95e62@remit-1d2d97230b59','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','46db7f74e30da00f6b22ed90adb930ae8650f565a3702edb68f5f4a5ba2dd3c2','{"order_id":"A2","amount":400}',0,1.79862230297248077391e+09,'refund-e746d95e62',NULL,0,0,0,'escalated',3,'{"do":"collect","summary":"Waiting for finance: approval req-b35825904413","wait":604800.0,"tool":"issue_refund","request":"req-b35825904413","role":"finance","children":[],"suspended":false}',1.7986223030054342746e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798622302.9914668,"deadline":1801214302.9914668,"held":[],"ended":[],"spent":[],"assumed":[],"unchecked":null},"place":{"position":0,"step_states":{"1":"running"},"assigned_until":2,"assigned_after":0,"call":0,"counted":0,"parked":{},"step_began":null,"guarded":null,"rounds":0,"repeats":0,"uncounted":[],"exhausted":false,"has_children":false,"halted":false},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"steps":{},"follows":false},"turns":{"last":0,"serial":1,"pending":{"serial":1,"proposal":{"kind":"call","tool":"issue_refund","args":{"order_id":"A2","amount":400}},"turn":null,"closing":false,"goal":null,"gated":true,"edited_by":null,"votes":[],"votes_digest":null,"votes_expire":0.0,"refilled":false,"repeats":null,"lapses":0,"feedback":null},"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"spending":{"proposals":1,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"cancelled":false,"ending":null,"undoing":false},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false}}',NULL,'{"length":7,"hash":"d01a7147d2233994595f7d6ab3c6725d5a90a0a10f80928970842c841a852215","signature":"659553ccf17d740b14cf0037bae70432d23e037c2e74522c117068db2cc41651c6074b9abdf1cb139e79ddeab13621d31e2890a781ead8314e398127bbe62e06","seed":""}',0,NULL,NULL,NULL,NULL,'[]',NULL,0);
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
