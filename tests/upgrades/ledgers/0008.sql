BEGIN TRANSACTION;
CREATE TABLE remit_active (
	spec VARCHAR NOT NULL, 
	edition VARCHAR NOT NULL, 
	PRIMARY KEY (spec)
);
CREATE TABLE remit_archived_calls (
	id VARCHAR NOT NULL, 
	tree_id VARCHAR NOT NULL, 
	tool VARCHAR NOT NULL, 
	edition VARCHAR NOT NULL, 
	sent_at FLOAT, 
	args TEXT, 
	marked TEXT, 
	PRIMARY KEY (id)
);
CREATE TABLE remit_archived_runs (
	run_id VARCHAR NOT NULL, 
	workflow_id VARCHAR NOT NULL, 
	tree_id VARCHAR NOT NULL, 
	body TEXT NOT NULL, 
	signature VARCHAR NOT NULL, 
	PRIMARY KEY (run_id)
);
CREATE TABLE remit_changes (
	root_id VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	operation_id VARCHAR NOT NULL, 
	nonce VARCHAR NOT NULL, 
	PRIMARY KEY (root_id, number)
);
INSERT INTO "remit_changes" VALUES('refund-fc744c7dc2',1,'dd7946d6-7c6c-5342-95b2-fd5432bc3ed0','d8ab851bc98d');
INSERT INTO "remit_changes" VALUES('refund-fc744c7dc2',2,'a923b41a-bc91-5427-ad5c-504697c96e45','182009addb32');
INSERT INTO "remit_changes" VALUES('refund-ac8b889368',1,'545093f3-9f53-54d3-9cdf-9f5be8368137','c0be27bb7d38');
INSERT INTO "remit_changes" VALUES('refund-ac8b889368',2,'853119b8-5943-5e3c-bce0-bb72dd7e7fda','35c76eaa9a85');
INSERT INTO "remit_changes" VALUES('refund-ac8b889368',3,'545093f3-9f53-54d3-9cdf-9f5be8368137','65d0f34218d4');
CREATE TABLE remit_charges (
	meter VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	operation_id VARCHAR NOT NULL, 
	at FLOAT NOT NULL, 
	amount VARCHAR NOT NULL, 
	total VARCHAR NOT NULL, 
	PRIMARY KEY (meter, number)
);
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',1,'dd7946d6-7c6c-5342-95b2-fd5432bc3ed0',1.7987306025307211876e+09,'1','1');
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',2,'545093f3-9f53-54d3-9cdf-9f5be8368137',1.79873060267930579185e+09,'1','2');
CREATE TABLE remit_checkpoints (
	number INTEGER NOT NULL, 
	body TEXT NOT NULL, 
	signature VARCHAR NOT NULL, 
	PRIMARY KEY (number)
);
INSERT INTO "remit_checkpoints" VALUES(1,'{"at":1798730602.734581,"format":"remit-checkpoint-1","heads":{"refund-ac8b889368":[18,"648ef578db56b6b635a77b65907f44858988d066a3dd04a9bac75e212b96bd98"],"refund-fc744c7dc2":[15,"2d4f7ca60c71ea8cd3b4b0290cbf092c4df429c9df833b5fb6086cb33392d040"]},"ledger":"47af5b51d7e1","number":1,"previous":""}','95ca0dba08b4d0a3403f0a9f75438ed5d9afbdf7ebe5668749c50f1e5d81bc7e030fcbfe49cb9b6bb56b28d5af99c203bbb7fa11c30bec13c568008b6079210f');
CREATE TABLE remit_contracts (
	edition VARCHAR NOT NULL, 
	spec VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	stored_at FLOAT NOT NULL, 
	contract TEXT, 
	PRIMARY KEY (edition)
);
INSERT INTO "remit_contracts" VALUES('ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91',1.79873060248222517961e+09,'{"name":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91","file":"specs/refund.spec","title":"Give money back","text":"# Give money back\n\n## Where We Are\n\n- The order is on file.\n- The order is delivered.\n- No money has gone back.\n\nInputs:\n- order_id: text\n- amount: number\n\n## Where We Need to Be\n\n- The amount has gone back.\n- The customer has heard.\n\n## How We Get There\n\n1. Pay the amount back.\n2. Write to the customer.\n\nPermissions:\n- May refund up to $100.\n- May refund up to $1,000, with approval from finance.\n- May email the customer, without approval.\n- May tag the order.\n- May read the catalogue.\n- May not change the address.\n\nAlways:\n- No more goes back than was paid.\n\nLimits:\n- At most 50 calls of issue_refund per day, across all runs.\n\nFailure:\n- Tool failure: undo.\n","language":1,"timezone":"UTC","owner":null,"started_by":[],"risk":"medium","expires":null,"executor":null,"schedule":null,"review_share":0.0,"inputs":[{"text":"order_id: text","line":10,"name":"order_id","type":{"kind":"text","choices":[],"item":null},"presence":"required","default":null},{"text":"amount: number","line":11,"name":"amount","type":{"kind":"number","choices":[],"item":null},"presence":"required","default":null}],"outputs":[],"preconditions":[{"text":"The order is on file.","line":5,"check":{"source":"order != null","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"The order is delivered.","line":6,"check":{"source":"order.status == status","bound":{"status":"delivered"},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"No money has gone back.","line":7,"check":{"source":"refunds.total == 0","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"assumptions":[],"goals":[{"text":"The amount has gone back.","line":15,"condition":{"text":"The amount has gone back.","line":15,"check":{"source":"round(refunds.total, 2) == round(inputs.amount, 2)","bound":{},"facts":["refunds"],"inputs":["amount","order_id"],"uses":[]},"guard":null},"judge":null,"closing":null},{"text":"The customer has heard.","line":16,"condition":{"text":"The customer has heard.","line":16,"check":{"source":"size(emails) > 0","bound":{},"facts":["emails"],"inputs":["order_id"],"uses":[]},"guard":null},"judge":null,"closing":null}],"steps":[{"text":"Pay the amount back.","line":20,"guard":null,"kind":"work","calls":[{"tool":"issue_refund","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"amount":{"source":"inputs.amount","bound":{},"facts":[],"inputs":["amount"],"uses":[]}}}]},{"text":"Write to the customer.","line":21,"guard":null,"kind":"work","calls":[{"tool":"send_email","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"to":{"source":"order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"body":{"source":"''Refunded.''","bound":{},"facts":[],"inputs":[],"uses":[]}}}]}],"rules":[{"text":"May refund up to $100.","line":24,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":100},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May refund up to $1,000, with approval from finance.","line":25,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":1000},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":{"role":"finance","count":1}},{"text":"May email the customer, without approval.","line":26,"kind":"may","tools":["send_email"],"when":[{"source":"args.to == order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May tag the order.","line":27,"kind":"may","tools":["add_tag"],"when":[{"source":"args.order_id == inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May read the catalogue.","line":28,"kind":"may","tools":["read_page"],"when":[],"approver":null},{"text":"May not change the address.","line":29,"kind":"may not","tools":["change_address"],"when":[],"approver":null}],"invariants":[{"text":"No more goes back than was paid.","line":32,"check":{"source":"refunds.total <= order.total","bound":{},"facts":["order","refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"limits":[{"text":"At most 50 calls of issue_refund per day, across all runs.","line":35,"tool":"issue_refund","at_most":50.0,"argument":null,"window":86400.0,"for_each":null,"shared":true}],"budgets":{"proposals":102,"tokens":1000000,"dollars":10.0,"seconds":2592000.0,"finish_by":null,"idle_proposals":5,"approval_seconds":604800.0,"question_seconds":604800.0,"escalation_seconds":604800.0,"accept_provisional":false,"stated":{}},"failure":[{"text":"Tool failure: undo.","line":38,"cause":"tool failure","precondition":null,"response":{"action":"undo","role":null,"times":1}}],"facts":{"emails":{"name":"emails","tool":"sent_emails","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"order":{"name":"order","tool":"get_order","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"refunds":{"name":"refunds","tool":"refund_summary","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false}},"tools":{"add_tag":{"name":"add_tag","kind":"effect","description":"Tags the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"tag":{"type":"string"}},"required":["order_id","tag"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"undo":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"resource":null,"changes":["tags"],"predicts":{},"sensitive":[]},"change_address":{"name":"change_address","kind":"effect","description":"Changes where the order''s emails go.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"email":{"type":"string"}},"required":["order_id","email"],"type":"object"},"returns":{"type":"null"},"recovery":{"timeout":30.0,"idempotent":true,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["order"],"predicts":{},"sensitive":[]},"get_order":{"name":"get_order","kind":"read","description":"The order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"anyOf":[{"additionalProperties":true,"type":"object"},{"type":"null"}]},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"issue_refund":{"name":"issue_refund","kind":"effect","description":"Pays money back, twice if it is asked twice.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"amount":{"type":"number"},"reason":{"default":"goodwill","type":"string"}},"required":["order_id","amount"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":true,"settle":0.2},"undo":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"resource":"''order:'' + args.order_id","changes":["refunds"],"predicts":{"refunds":"{''total'': refunds.total + args.amount}"},"sensitive":[],"shows_defaults":true},"read_page":{"name":"read_page","kind":"read","description":"A page of the catalogue, `size` characters long.","parameters":{"additionalProperties":false,"properties":{"number":{"type":"integer"},"size":{"default":10,"type":"integer"}},"required":["number"],"type":"object"},"returns":{"type":"string"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[],"shows_defaults":true},"refund_summary":{"name":"refund_summary","kind":"read","description":"How much of the order has been refunded.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"send_email":{"name":"send_email","kind":"effect","description":"Can be neither recalled nor looked up.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"to":{"type":"string"},"body":{"type":"string"}},"required":["order_id","to","body"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["emails"],"predicts":{},"sensitive":[]},"sent_emails":{"name":"sent_emails","kind":"read","description":"The emails about the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"items":{"additionalProperties":true,"type":"object"},"type":"array"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]}},"predictions":{"issue_refund":{"refunds":{"source":"{''total'': refunds.total + args.amount}","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":["args"]}}}}');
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
INSERT INTO "remit_entries" VALUES('refund-fc744c7dc2',1,1.79873060248998808867e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A1"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','2504d8d618e8364e2ce45395d033afd5022c9179b05a4bcd6362d2351c1f576c');
INSERT INTO "remit_entries" VALUES('refund-fc744c7dc2',2,1.79873060251348900794e+09,'entry','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T15:23:22.499562Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T15:23:22.499562Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','df2257d070e6862332b07917e225bebb27376c558760453f3b29ff40297fce0c');
INSERT INTO "remit_entries" VALUES('refund-fc744c7dc2',3,1.79873060252030491832e+09,'state','{"cause":"work_resumed","state":"executing"}','167cd7f40aed81076f34311e6cfe34c3cbc47d7dcd5ddb1f3f37abfba67864df');
INSERT INTO "remit_entries" VALUES('refund-fc744c7dc2',4,1.79873060252030491832e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"serial":1}','030f5448d03e9b7bdb56a50f60fe27815d0a0fa9f647d8dd93957bb12ebb9bb8');
INSERT INTO "remit_entries" VALUES('refund-fc744c7dc2',5,1798730602.54537,'decision','{"call":{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-31T15:23:22.530199Z","principal":"sam","steps":{},"usage":{"0":"0"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T15:23:22.527049Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T15:23:22.527049Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"dd7946d6-7c6c-5342-95b2-fd5432bc3ed0","revision":4,"votes":[]}','6abc7fa9144a9db086d6e0c1dbc2414b6f421a75f6d645a3170bde21a93d9569');
INSERT INTO "remit_entries" VALUES('refund-fc744c7dc2',6,1.79873060255394506454e+09,'intent','{"attempt":1,"kind":"effect","operation":"dd7946d6-7c6c-5342-95b2-fd5432bc3ed0","tool":"issue_refund"}','3cf5e705de2690f2685a954f53a2505333a9f88ca016f04322bbd83accf5f5d4');
INSERT INTO "remit_entries" VALUES('refund-fc744c7dc2',7,1.79873060256207299234e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"dd7946d6-7c6c-5342-95b2-fd5432bc3ed0","outcome":"committed","result":{"amount":30,"id":1,"operation_id":"dd7946d6-7c6c-5342-95b2-fd5432bc3ed0","order_id":"A1","void":0},"source":"tool","tool":"issue_refund"}','d0ec2cf633565f9952cc90a479254a66ab6f3a03c78c5f469451b426b3eda905');
INSERT INTO "remit_entries" VALUES('refund-fc744c7dc2',8,1.79873060257253599165e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T15:23:22.566857Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T15:23:22.566857Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','e75dd26e59aeee1b714c8fe72a3e67cc2dc8020bf83f96901c05bf971427c6aa');
INSERT INTO "remit_entries" VALUES('refund-fc744c7dc2',9,1.79873060257569909094e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"serial":2}','b13ed63d93463d0034e4439ff0bcddd523e36ad26df7a546c818af6c93bf14cf');
INSERT INTO "remit_entries" VALUES('refund-fc744c7dc2',10,1.7987306025889160633e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-31T15:23:22.586683Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T15:23:22.583210Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T15:23:22.583210Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"a923b41a-bc91-5427-ad5c-504697c96e45","revision":4,"votes":[]}','fabba7c96d61845037aa15c1baf223820e8036d1e6a7b49d84934c6b5684bd36');
INSERT INTO "remit_entries" VALUES('refund-fc744c7dc2',11,1.79873060259096908567e+09,'intent','{"attempt":1,"kind":"effect","operation":"a923b41a-bc91-5427-ad5c-504697c96e45","tool":"send_email"}','91154661ff2e4590a991d340d2f6913a9e5ee58a5f7dde2e4d83fbaf53dde603');
INSERT INTO "remit_entries" VALUES('refund-fc744c7dc2',12,1.79873060259789490701e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"a923b41a-bc91-5427-ad5c-504697c96e45","outcome":"committed","result":{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"},"source":"tool","tool":"send_email"}','7e42dbeb86c1f1b37747057aa44e3917fbfd6f4d0f82db29f40836b04a254229');
INSERT INTO "remit_entries" VALUES('refund-fc744c7dc2',13,1.7987306026085751057e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T15:23:22.600232Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T15:23:22.600232Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":[]}','5ab9195c5982fac849980f7568ac9eacabbff2edd07352041491e03b62e9d723');
INSERT INTO "remit_entries" VALUES('refund-fc744c7dc2',14,1.79873060262512302403e+09,'verification','{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-31T15:23:22.615675Z","principal":"sam","steps":{},"usage":{}},"facts":{"emails":{"args":{"order_id":"A1"},"at":"2026-12-31T15:23:22.610679Z","error":null,"tool":"sent_emails","value":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}]},"order":{"args":{"order_id":"A1"},"at":"2026-12-31T15:23:22.610679Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T15:23:22.610679Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"faults":[],"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"outputs":{},"result":"verified"}','1ceb7f74c25910b93dd2c6be98b09abd05c0e645d8975346d17fb8e429f0774c');
INSERT INTO "remit_entries" VALUES('refund-fc744c7dc2',15,1.79873060262512302403e+09,'exit','{"exit":"complete","handoff":{"account":null,"cause":null,"evidence":{"emails":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}],"order":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0},"refunds":{"total":30.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"next":null,"questions":[],"reason":"every goal is met","skipped":false,"standing":[{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"operation":"dd7946d6-7c6c-5342-95b2-fd5432bc3ed0","reversible":true,"run":"refund-fc744c7dc2","tool":"issue_refund"},{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"operation":"a923b41a-bc91-5427-ad5c-504697c96e45","reversible":false,"run":"refund-fc744c7dc2","tool":"send_email"}],"undone":[],"unknown":[]},"outputs":{},"state":"completed","verification":"verified"}','2d4f7ca60c71ea8cd3b4b0290cbf092c4df429c9df833b5fb6086cb33392d040');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',1,1.79873060265732407575e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A4"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','3d7a904cbfe8d8eb72f67fc14846623d09242c26bc440c44bdb38c6126dc7fc2');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',2,1.79873060267020106316e+09,'entry','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T15:23:22.665917Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T15:23:22.665917Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','73df94f6be8bb88e32487218180d3f30888c0b4136c990fcbf2225771940ac08');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',3,1.79873060267196393019e+09,'state','{"cause":"work_resumed","state":"executing"}','7afcec5740a4f21974ce46e8dd1340cd0cf92cead502f1690d6e74a6cd101ad2');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',4,1.79873060267196393019e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"serial":1}','9c1e5391ba40e018c1324d0a48426ad0c16646490d87795f771ad8ff1e3c5e6d');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',5,1.79873060268038392067e+09,'decision','{"call":{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-31T15:23:22.678828Z","principal":"sam","steps":{},"usage":{"0":"1"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T15:23:22.676041Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T15:23:22.676041Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"545093f3-9f53-54d3-9cdf-9f5be8368137","revision":4,"votes":[]}','7abc07dcf9b1423ef964e992daa258f5da13a807b9155ecbc164cf27190e5394');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',6,1.79873060268239188196e+09,'intent','{"attempt":1,"kind":"effect","operation":"545093f3-9f53-54d3-9cdf-9f5be8368137","tool":"issue_refund"}','ae4b185b5d19f811304735ce0a85e4caca80dc34bb9994573e53c79a97483ced');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',7,1.79873060268606901161e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"545093f3-9f53-54d3-9cdf-9f5be8368137","outcome":"committed","result":{"amount":30,"id":2,"operation_id":"545093f3-9f53-54d3-9cdf-9f5be8368137","order_id":"A4","void":0},"source":"tool","tool":"issue_refund"}','b1b1cdd2e18a5349af5e8d0088ec8c997ae89689ec9801a282394f6080fa5267');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',8,1.79873060269044589992e+09,'check','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T15:23:22.687197Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T15:23:22.687197Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','0013d6f8a3c891834d83e880c8d75c3490d917934b97dddad484a3ea19499178');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',9,1.79873060269324088096e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"serial":2}','d80a6023542db72e86e15c2daf0509933f46e94b4f9d2b488445d155c3393171');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',10,1.79873060270333600049e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-31T15:23:22.702012Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T15:23:22.696082Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T15:23:22.696082Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"a63c33be-610d-5f91-a60a-659d87298e68","revision":4,"votes":[]}','c56281ef85e4c73a0cbd24f457a5eb137ce9ae79ef0170f6e9709424a02237ef');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',11,1798730602.70516,'intent','{"attempt":1,"kind":"effect","operation":"a63c33be-610d-5f91-a60a-659d87298e68","tool":"send_email"}','bfcf51fb1a66745efc685fcac6e3c21bea8bdb1033e7bfb0c33543c56b5a9ac1');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',12,1.79873060270949411388e+09,'receipt','{"attempt":1,"ended":true,"error":"the shop said no","operation":"a63c33be-610d-5f91-a60a-659d87298e68","outcome":"refused","result":null,"source":"tool","tool":"send_email"}','8f684991cc3ca052531260264403050ce7d4b2292d42181a210b0cd13abe0f16');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',13,1.79873060270949411388e+09,'trouble','{"cause":"tool failure","reason":"send_email did nothing: the shop said no","response":"undo"}','1a2584743509c64d5df6fb087c740da0d24ba0b66e849779e9c3ce76e59920f6');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',14,1.79873060270949411388e+09,'state','{"cause":"undo_started","state":"compensating"}','ea81ec8f62fd62fd1d592174ba315e82498f4da86701f16a3ff19fa78d55a647');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',15,1.798730602714539051e+09,'undo','{"of_run":"refund-ac8b889368","operation":"853119b8-5943-5e3c-bce0-bb72dd7e7fda","tool":"issue_refund","undoes":"545093f3-9f53-54d3-9cdf-9f5be8368137"}','cde56a7094d8543786742be58845bffc08df31a89022d88d0b7ad15173915953');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',16,1.7987306027161569595e+09,'intent','{"attempt":1,"kind":"undo","operation":"853119b8-5943-5e3c-bce0-bb72dd7e7fda","tool":"issue_refund"}','0119eb53de8bbf13330a828daa044ff30aca4b82a64b224c2a3e1a3907249825');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',17,1.79873060272014188764e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"853119b8-5943-5e3c-bce0-bb72dd7e7fda","outcome":"committed","result":null,"source":"tool","tool":"issue_refund"}','9603735864bbd1fea6678be19326212e6db513127a7a183e78f4cf3681c5e535');
INSERT INTO "remit_entries" VALUES('refund-ac8b889368',18,1.79873060272874402999e+09,'exit','{"exit":"failure","handoff":{"account":null,"cause":"tool failure","evidence":{"emails":[],"refunds":{"total":0.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"unmet","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"unmet","text":"The customer has heard."}],"next":"an operator","questions":[],"reason":"send_email did nothing: the shop said no","skipped":false,"standing":[],"undone":[{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"operation":"545093f3-9f53-54d3-9cdf-9f5be8368137","reversible":true,"run":"refund-ac8b889368","tool":"issue_refund"}],"unknown":[]},"outputs":null,"state":"failed","verification":null}','648ef578db56b6b635a77b65907f44858988d066a3dd04a9bac75e212b96bd98');
INSERT INTO "remit_entries" VALUES('refund-20f34213be',1,1.79873060273798203467e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":400,"order_id":"A2"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','d7cf2b9f4ba47329bfa1b971a10d3f656dcbe75350d56f8259690e0e7871d340');
INSERT INTO "remit_entries" VALUES('refund-20f34213be',2,1.79873060274733209606e+09,'entry','{"facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-31T15:23:22.743898Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-31T15:23:22.743898Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','c9fec2ecbc1c3ab6e0b7fa253afbe111d020aa7dd46dcf8d795272ebabc5ec95');
INSERT INTO "remit_entries" VALUES('refund-20f34213be',3,1.79873060274861192703e+09,'state','{"cause":"work_resumed","state":"executing"}','cde71603deaede37d312eac16749766d9dc69e4f35f677c41a02395731283f24');
INSERT INTO "remit_entries" VALUES('refund-20f34213be',4,1.79873060274861192703e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"serial":1}','6aac4017f6dd0818300168aa32e47b51e08f2e6bd6c85a78983b0145dd54f51f');
INSERT INTO "remit_entries" VALUES('refund-20f34213be',5,1.79873060275927901261e+09,'decision','{"call":{"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"escalate","gate":{"approvers":[{"count":1,"role":"finance"}],"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"because":["May refund up to $1,000, with approval from finance."],"decision":"escalate","forbidden":false,"instead":[],"lines":[25],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":400,"order_id":"A2"},"now":"2026-12-31T15:23:22.753752Z","principal":"sam","steps":{},"usage":{"0":"2"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-31T15:23:22.751004Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-31T15:23:22.751004Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"134d97ee-b247-512a-8657-a9828db0233a","revision":4,"votes":[]}','5e0717383273affce3d2be4d9bd217f5a05a212ee4ef803679f500c45a5b4f40');
INSERT INTO "remit_entries" VALUES('refund-20f34213be',6,1.79873060275927901261e+09,'request','{"approvers":[{"count":1,"role":"finance"}],"claim":null,"deadline":1799335402.7541878,"digest":"93e22eb5bd4cc59d5657358e258a3746f999987356ba0d4c6ff8744ce6c7df3e","id":"req-92be41405e4f","input":null,"kind":"approval","operation_id":"134d97ee-b247-512a-8657-a9828db0233a","role":"finance","text":"Approve issue_refund?","verbs":["approve","reject"]}','3cac50d2a3fe8feadc208cf3c799604d1f9b191e5d0a1bde129cfa9d83bd8bd7');
INSERT INTO "remit_entries" VALUES('refund-20f34213be',7,1.79873060275927901261e+09,'state','{"cause":"person_needed","state":"escalated"}','8ccb01f2ea4418320c61e737ee4809e10f9b8c3be79cb00c0c8c51d99b9d898b');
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
INSERT INTO "remit_handoffs" VALUES('refund-ac8b889368','refund','send_email did nothing: the shop said no',NULL,'open',1.79873060272651290889e+09,NULL,NULL);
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
INSERT INTO "remit_meta" VALUES('id','47af5b51d7e1');
INSERT INTO "remit_meta" VALUES('public key','3b6a27bcceb6a42d62a3a8d02a6f0d73653215771de243a63ac048a18b59da29');
INSERT INTO "remit_meta" VALUES('measures of issue_refund','[[null, null]]');
CREATE TABLE remit_new_heads (
	run_id VARCHAR NOT NULL, 
	length INTEGER NOT NULL, 
	hash VARCHAR NOT NULL, 
	PRIMARY KEY (run_id, length, hash)
)
 WITHOUT ROWID

;
INSERT INTO "remit_new_heads" VALUES('refund-20f34213be',1,'d7cf2b9f4ba47329bfa1b971a10d3f656dcbe75350d56f8259690e0e7871d340');
INSERT INTO "remit_new_heads" VALUES('refund-20f34213be',2,'c9fec2ecbc1c3ab6e0b7fa253afbe111d020aa7dd46dcf8d795272ebabc5ec95');
INSERT INTO "remit_new_heads" VALUES('refund-20f34213be',4,'6aac4017f6dd0818300168aa32e47b51e08f2e6bd6c85a78983b0145dd54f51f');
INSERT INTO "remit_new_heads" VALUES('refund-20f34213be',7,'8ccb01f2ea4418320c61e737ee4809e10f9b8c3be79cb00c0c8c51d99b9d898b');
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
INSERT INTO "remit_operations" VALUES('dd7946d6-7c6c-5342-95b2-fd5432bc3ed0','refund-fc744c7dc2','refund-fc744c7dc2',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A1","amount":30.0,"reason":"goodwill"}',1,1.7987306025307211876e+09,'allow','["May refund up to $100."]','[]','order:A1',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79873060255157971379e+09,NULL,'committed',NULL,1.79873060255913496015e+09,'{"id":1,"order_id":"A1","amount":30,"operation_id":"dd7946d6-7c6c-5342-95b2-fd5432bc3ed0","void":0}','[]',0,1);
INSERT INTO "remit_operations" VALUES('a923b41a-bc91-5427-ad5c-504697c96e45','refund-fc744c7dc2','refund-fc744c7dc2',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A1","to":"a1@example.com","body":"Refunded."}',0,1.79873060258737659453e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79873060259057950972e+09,NULL,'committed',NULL,1.79873060259720349307e+09,'{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}','[]',0,2);
INSERT INTO "remit_operations" VALUES('545093f3-9f53-54d3-9cdf-9f5be8368137','refund-ac8b889368','refund-ac8b889368',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',1,1.79873060267930579185e+09,'allow','["May refund up to $100."]','[]','order:A4',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.798730602681943655e+09,NULL,'undone',NULL,1.79873060271924686435e+09,'{"id":2,"order_id":"A4","amount":30,"operation_id":"545093f3-9f53-54d3-9cdf-9f5be8368137","void":0}','[]',0,1);
INSERT INTO "remit_operations" VALUES('a63c33be-610d-5f91-a60a-659d87298e68','refund-ac8b889368','refund-ac8b889368',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A4","to":"a4@example.com","body":"Refunded."}',0,1.79873060270266771319e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79873060270479965204e+09,NULL,'refused','the shop said no',1.79873060270721888539e+09,NULL,'[]',0,2);
INSERT INTO "remit_operations" VALUES('853119b8-5943-5e3c-bce0-bb72dd7e7fda','refund-ac8b889368','refund-ac8b889368',3,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','undo','545093f3-9f53-54d3-9cdf-9f5be8368137','issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',0,1.79873060271077728276e+09,'allow','["undo after: tool failure"]','[]','order:A4',0,NULL,1,0,0,NULL,9,'1 elsewhere',1.79873060271574449538e+09,NULL,'committed',NULL,1.79873060271924686435e+09,NULL,'[]',0,NULL);
INSERT INTO "remit_operations" VALUES('134d97ee-b247-512a-8657-a9828db0233a','refund-20f34213be','refund-20f34213be',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,1.79873060275418782238e+09,'escalate','["May refund up to $1,000, with approval from finance."]','[]','order:A2',0,NULL,0,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',0,1);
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
INSERT INTO "remit_requests" VALUES('req-92be41405e4f','refund-20f34213be','refund-20f34213be','refund','approval','finance',1,1.79873060275418782238e+09,1.79933540275418782233e+09,'Approve issue_refund?',NULL,'["approve","reject"]',NULL,'134d97ee-b247-512a-8657-a9828db0233a','issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,'93e22eb5bd4cc59d5657358e258a3746f999987356ba0d4c6ff8744ce6c7df3e','["May refund up to $1,000, with approval from finance."]','{"order":{"value":{"id":"A2","status":"delivered","total":900.0,"email":"a2@example.com","note":""},"error":null,"tool":"get_order","args":{"order_id":"A2"},"at":"2026-12-31T15:23:22.751004Z"},"refunds":{"value":{"total":0.0},"error":null,"tool":"refund_summary","args":{"order_id":"A2"},"at":"2026-12-31T15:23:22.751004Z"}}','[{"role":"finance","count":1}]','[]','open',NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "remit_runs" VALUES('refund-fc744c7dc2','refund-fc744c7dc2@remit-47af5b51d7e1','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','01a46e57221daaff21f9690c779f49772b11c73c5c8055b3d3d2775f36b34aed','{"order_id":"A1","amount":30}',0,1.79873060247873735426e+09,'refund-fc744c7dc2',NULL,0,0,0,'completed',10,NULL,1.79873060261721777917e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798730602.5121505,"deadline":1801322602.5121505,"held":[],"ended":[2],"spent":[2],"assumed":[],"unchecked":null},"alarms":{"since":1798730602.4787374,"due":null,"late":false,"reminders":{}},"place":{"position":2,"step_states":{"1":"done","2":"done"},"assigned_until":null,"assigned_after":0,"call":0,"counted":2,"parked":{},"step_began":null,"guarded":null,"opened":[],"chosen":{},"timers":{},"rounds":0,"repeats":0,"uncounted":[],"is_last_round":false,"exhausted":false,"has_children":false,"halted":false},"batch":{"asked":[],"listed":[],"decided":null,"grants":[],"struck":{}},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"replaced":{},"steps":{},"facts":{},"kept":[],"taken_back":[],"taken_back_above":[],"follows":false,"by_hand":null,"left_behind_at":0.0,"relied_on":{}},"cleanup":{"inputs":null,"began":null,"ended":null,"left":null,"escalation":null,"cancel":null,"given_up":[],"changes":[],"failing_since":null,"request":null},"turns":{"last":0,"serial":2,"pending":null,"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"aside":{"calls":[],"active_at":null},"spending":{"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"retrying_since":{},"cancelled":false,"ending":null,"undoing":false},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false},"rules":null,"versions":[]}',NULL,'{"length":15,"hash":"2d4f7ca60c71ea8cd3b4b0290cbf092c4df429c9df833b5fb6086cb33392d040","signature":"6e73fe59b23b80ee53137b3f4554b658c8a8ccd3b0011305ad9e6c475b95aba527817f2fe1b651140253a457c4266a56788fb59a22ddb80ac9c04661c01f5b07","seed":""}',1,'complete','verified','{}','{"reason":"every goal is met","cause":null,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"evidence":{"emails":[{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}],"order":{"id":"A1","status":"delivered","total":80.0,"email":"a1@example.com","note":""},"refunds":{"total":30.0}},"standing":[{"run":"refund-fc744c7dc2","tool":"issue_refund","args":{"order_id":"A1","amount":30.0,"reason":"goodwill"},"operation":"dd7946d6-7c6c-5342-95b2-fd5432bc3ed0","reversible":true},{"run":"refund-fc744c7dc2","tool":"send_email","args":{"order_id":"A1","to":"a1@example.com","body":"Refunded."},"operation":"a923b41a-bc91-5427-ad5c-504697c96e45","reversible":false}],"undone":[],"unknown":[],"questions":[],"next":null,"account":null,"skipped":false}','[]',NULL,0);
INSERT INTO "remit_runs" VALUES('refund-ac8b889368','refund-ac8b889368@remit-47af5b51d7e1','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','1430341f95c1cfce3b2db25cea6824e6e92b0d4e188598d495c183c29a9440a9','{"order_id":"A4","amount":30}',0,1.79873060265485405924e+09,'refund-ac8b889368',NULL,0,0,0,'failed',12,NULL,1.79873060272651290889e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798730602.669906,"deadline":1801322602.669906,"held":[0,1],"ended":[2],"spent":[2],"assumed":[],"unchecked":null},"alarms":{"since":1798730602.654854,"due":null,"late":false,"reminders":{}},"place":{"position":1,"step_states":{"1":"done","2":"failed"},"assigned_until":2,"assigned_after":0,"call":0,"counted":1,"parked":{},"step_began":null,"guarded":null,"opened":[],"chosen":{},"timers":{},"rounds":0,"repeats":0,"uncounted":[],"is_last_round":false,"exhausted":false,"has_children":false,"halted":false},"batch":{"asked":[],"listed":[],"decided":null,"grants":[],"struck":{}},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"replaced":{},"steps":{},"facts":{},"kept":[],"taken_back":[],"taken_back_above":[],"follows":false,"by_hand":null,"left_behind_at":0.0,"relied_on":{}},"cleanup":{"inputs":null,"began":null,"ended":null,"left":null,"escalation":null,"cancel":null,"given_up":[],"changes":[],"failing_since":null,"request":null},"turns":{"last":0,"serial":3,"pending":null,"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"aside":{"calls":[],"active_at":null},"spending":{"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"retrying_since":{},"cancelled":false,"ending":{"cause":"tool failure","reason":"send_email did nothing: the shop said no","precondition":null,"input":null,"exit":null,"response":null},"undoing":true},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false},"rules":null,"versions":[]}',NULL,'{"length":18,"hash":"648ef578db56b6b635a77b65907f44858988d066a3dd04a9bac75e212b96bd98","signature":"61b3138b6fb9905501252ff6e03aeaa48d0dcda3e833f0196d9e8547bf34ab4dfd1b0526329ed94e385801698e4d2ed4dfa9c98624f6f51b76e7786e2851a403","seed":""}',1,'failure',NULL,NULL,'{"reason":"send_email did nothing: the shop said no","cause":"tool failure","goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"evidence":{"emails":[],"refunds":{"total":0.0}},"standing":[],"undone":[{"run":"refund-ac8b889368","tool":"issue_refund","args":{"order_id":"A4","amount":30.0,"reason":"goodwill"},"operation":"545093f3-9f53-54d3-9cdf-9f5be8368137","reversible":true}],"unknown":[],"questions":[],"next":"an operator","account":null,"skipped":false}','[]',NULL,0);
INSERT INTO "remit_runs" VALUES('refund-20f34213be','refund-20f34213be@remit-47af5b51d7e1','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','46db7f74e30da00f6b22ed90adb930ae8650f565a3702edb68f5f4a5ba2dd3c2','{"order_id":"A2","amount":400}',0,1.79873060273587584501e+09,'refund-20f34213be',NULL,0,0,0,'escalated',3,'{"do":"collect","summary":"Waiting for finance: approval req-92be41405e4f","wait":604800.0,"tool":"issue_refund","request":"req-92be41405e4f","role":"finance","children":[],"suspended":false,"idle":false}',1.79873060275418782238e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798730602.747104,"deadline":1801322602.747104,"held":[],"ended":[],"spent":[],"assumed":[],"unchecked":null},"alarms":{"since":1798730602.7358758,"due":null,"late":false,"reminders":{}},"place":{"position":0,"step_states":{"1":"running"},"assigned_until":2,"assigned_after":0,"call":0,"counted":0,"parked":{},"step_began":null,"guarded":null,"opened":[],"chosen":{},"timers":{},"rounds":0,"repeats":0,"uncounted":[],"is_last_round":false,"exhausted":false,"has_children":false,"halted":false},"batch":{"asked":[],"listed":[],"decided":null,"grants":[],"struck":{}},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"replaced":{},"steps":{},"facts":{},"kept":[],"taken_back":[],"taken_back_above":[],"follows":false,"by_hand":null,"left_behind_at":0.0,"relied_on":{}},"cleanup":{"inputs":null,"began":null,"ended":null,"left":null,"escalation":null,"cancel":null,"given_up":[],"changes":[],"failing_since":null,"request":null},"turns":{"last":0,"serial":1,"pending":{"serial":1,"proposal":{"kind":"call","tool":"issue_refund","args":{"order_id":"A2","amount":400}},"turn":null,"closing":false,"goal":null,"gated":true,"edited_by":null,"votes":[],"votes_digest":null,"votes_expire":0.0,"refilled":false,"repeats":null,"is_resent":false,"lapses":0,"feedback":null},"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"aside":{"calls":[],"active_at":null},"spending":{"proposals":1,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"retrying_since":{},"cancelled":false,"ending":null,"undoing":false},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false},"rules":null,"versions":[]}',NULL,'{"length":7,"hash":"8ccb01f2ea4418320c61e737ee4809e10f9b8c3be79cb00c0c8c51d99b9d898b","signature":"84a1a432503962bd767ac3a400803b5c6a8c935f3a87cc92b41d118a7b01a0f2ec1a59fe1c82d0d98c87eac2aa41ca1f5dc11e8cf41fd0a0b77c75515cbbca09","seed":""}',0,NULL,NULL,NULL,NULL,'[]',NULL,0);
CREATE TABLE remit_schema (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT remit_schema_pkc PRIMARY KEY (version_num)
);
INSERT INTO "remit_schema" VALUES('0008');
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
CREATE TABLE remit_terms (
	kind VARCHAR NOT NULL, 
	term TEXT NOT NULL, 
	id VARCHAR NOT NULL, 
	PRIMARY KEY (kind, term, id)
)
 WITHOUT ROWID

;
INSERT INTO "remit_terms" VALUES('request',':due:40b2c0d0','req-92be41405e4f');
INSERT INTO "remit_terms" VALUES('run',':due:b2d4d80b','refund-20f34213be');
INSERT INTO "remit_terms" VALUES('run',':due:0b4b7e57','refund-ac8b889368');
INSERT INTO "remit_terms" VALUES('run',':due:42944075','refund-fc744c7dc2');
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
CREATE INDEX ix_remit_terms_of_row ON remit_terms (kind, id, term);
CREATE INDEX ix_remit_requests_queues ON remit_requests (status, kind, role);
CREATE INDEX ix_remit_archived_runs_workflow_id ON remit_archived_runs (workflow_id);
CREATE INDEX ix_remit_archived_runs_tree_id ON remit_archived_runs (tree_id);
CREATE INDEX ix_remit_archived_calls_tree_id ON remit_archived_calls (tree_id);
CREATE INDEX ix_remit_archived_calls_tool ON remit_archived_calls (tool);
COMMIT;
