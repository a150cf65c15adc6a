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
INSERT INTO "remit_changes" VALUES('refund-9c544a8ba5',1,'d1870a45-3de2-5a2a-94f2-52bb141c3fa2','0c9cfa18a9ea');
INSERT INTO "remit_changes" VALUES('refund-9c544a8ba5',2,'3b147d36-ba22-5475-aa29-9f41ab82b9bf','250b0e6d62a1');
INSERT INTO "remit_changes" VALUES('refund-2dbc284968',1,'8595bed5-a164-507b-8fbc-94680551c6d9','e676579b0eac');
INSERT INTO "remit_changes" VALUES('refund-2dbc284968',2,'36e9600c-a1a9-5d3e-b424-e1d66ac6d012','bfbdef6cc331');
INSERT INTO "remit_changes" VALUES('refund-2dbc284968',3,'8595bed5-a164-507b-8fbc-94680551c6d9','786ad1435b83');
CREATE TABLE remit_charges (
	meter VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	operation_id VARCHAR NOT NULL, 
	at FLOAT NOT NULL, 
	amount VARCHAR NOT NULL, 
	total VARCHAR NOT NULL, 
	PRIMARY KEY (meter, number)
);
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',1,'d1870a45-3de2-5a2a-94f2-52bb141c3fa2',1.79873178997696542735e+09,'1','1');
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',2,'8595bed5-a164-507b-8fbc-94680551c6d9',1.79873179089437747009e+09,'1','2');
CREATE TABLE remit_checkpoints (
	number INTEGER NOT NULL, 
	body TEXT NOT NULL, 
	signature VARCHAR NOT NULL, 
	PRIMARY KEY (number)
);
INSERT INTO "remit_checkpoints" VALUES(1,'{"at":1798731791.386438,"format":"remit-checkpoint-1","heads":{"refund-2dbc284968":[18,"f232df88655507a67280e17256b5946aa28c71d34c40b749f953cd9f6daed2e5"],"refund-9c544a8ba5":[15,"e3fe0a8f29403bfb735708bc66d2a50f7e0660b5e46ef07a109ec5f0f951c589"]},"ledger":"3ce74723a9c6","number":1,"previous":""}','5608d8b6550a8f794bfb8c4a70b48001df5293a1ba094f18bf93a51c7fba31b90a96abf268be21ef68c55cf6e86ef25b3fa934da61fcb51054d2ec6c395f1c09');
CREATE TABLE remit_contracts (
	edition VARCHAR NOT NULL, 
	spec VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	stored_at FLOAT NOT NULL, 
	contract TEXT, 
	PRIMARY KEY (edition)
);
INSERT INTO "remit_contracts" VALUES('ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91',1.79873178938706874841e+09,'{"name":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91","file":"specs/refund.spec","title":"Give money back","text":"# Give money back\n\n## Where We Are\n\n- The order is on file.\n- The order is delivered.\n- No money has gone back.\n\nInputs:\n- order_id: text\n- amount: number\n\n## Where We Need to Be\n\n- The amount has gone back.\n- The customer has heard.\n\n## How We Get There\n\n1. Pay the amount back.\n2. Write to the customer.\n\nPermissions:\n- May refund up to $100.\n- May refund up to $1,000, with approval from finance.\n- May email the customer, without approval.\n- May tag the order.\n- May read the catalogue.\n- May not change the address.\n\nAlways:\n- No more goes back than was paid.\n\nLimits:\n- At most 50 calls of issue_refund per day, across all runs.\n\nFailure:\n- Tool failure: undo.\n","language":1,"timezone":"UTC","owner":null,"started_by":[],"risk":"medium","expires":null,"executor":null,"schedule":null,"review_share":0.0,"inputs":[{"text":"order_id: text","line":10,"name":"order_id","type":{"kind":"text","choices":[],"item":null},"presence":"required","default":null},{"text":"amount: number","line":11,"name":"amount","type":{"kind":"number","choices":[],"item":null},"presence":"required","default":null}],"outputs":[],"preconditions":[{"text":"The order is on file.","line":5,"check":{"source":"order != null","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"The order is delivered.","line":6,"check":{"source":"order.status == status","bound":{"status":"delivered"},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"No money has gone back.","line":7,"check":{"source":"refunds.total == 0","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"assumptions":[],"goals":[{"text":"The amount has gone back.","line":15,"condition":{"text":"The amount has gone back.","line":15,"check":{"source":"round(refunds.total, 2) == round(inputs.amount, 2)","bound":{},"facts":["refunds"],"inputs":["amount","order_id"],"uses":[]},"guard":null},"judge":null,"closing":null},{"text":"The customer has heard.","line":16,"condition":{"text":"The customer has heard.","line":16,"check":{"source":"size(emails) > 0","bound":{},"facts":["emails"],"inputs":["order_id"],"uses":[]},"guard":null},"judge":null,"closing":null}],"steps":[{"text":"Pay the amount back.","line":20,"guard":null,"kind":"work","calls":[{"tool":"issue_refund","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"amount":{"source":"inputs.amount","bound":{},"facts":[],"inputs":["amount"],"uses":[]}}}]},{"text":"Write to the customer.","line":21,"guard":null,"kind":"work","calls":[{"tool":"send_email","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"to":{"source":"order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"body":{"source":"''Refunded.''","bound":{},"facts":[],"inputs":[],"uses":[]}}}]}],"rules":[{"text":"May refund up to $100.","line":24,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":100},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May refund up to $1,000, with approval from finance.","line":25,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":1000},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":{"role":"finance","count":1}},{"text":"May email the customer, without approval.","line":26,"kind":"may","tools":["send_email"],"when":[{"source":"args.to == order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May tag the order.","line":27,"kind":"may","tools":["add_tag"],"when":[{"source":"args.order_id == inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May read the catalogue.","line":28,"kind":"may","tools":["read_page"],"when":[],"approver":null},{"text":"May not change the address.","line":29,"kind":"may not","tools":["change_address"],"when":[],"approver":null}],"invariants":[{"text":"No more goes back than was paid.","line":32,"check":{"source":"refunds.total <= order.total","bound":{},"facts":["order","refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"limits":[{"text":"At most 50 calls of issue_refund per day, across all runs.","line":35,"tool":"issue_refund","at_most":50.0,"argument":null,"window":86400.0,"for_each":null,"shared":true}],"budgets":{"proposals":102,"tokens":1000000,"dollars":10.0,"seconds":2592000.0,"finish_by":null,"idle_proposals":5,"approval_seconds":604800.0,"question_seconds":604800.0,"escalation_seconds":604800.0,"accept_provisional":false,"stated":{}},"failure":[{"text":"Tool failure: undo.","line":38,"cause":"tool failure","precondition":null,"response":{"action":"undo","role":null,"times":1}}],"facts":{"emails":{"name":"emails","tool":"sent_emails","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"order":{"name":"order","tool":"get_order","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"refunds":{"name":"refunds","tool":"refund_summary","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false}},"tools":{"add_tag":{"name":"add_tag","kind":"effect","description":"Tags the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"tag":{"type":"string"}},"required":["order_id","tag"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"undo":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"resource":null,"changes":["tags"],"predicts":{},"sensitive":[]},"change_address":{"name":"change_address","kind":"effect","description":"Changes where the order''s emails go.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"email":{"type":"string"}},"required":["order_id","email"],"type":"object"},"returns":{"type":"null"},"recovery":{"timeout":30.0,"idempotent":true,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["order"],"predicts":{},"sensitive":[]},"get_order":{"name":"get_order","kind":"read","description":"The order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"anyOf":[{"additionalProperties":true,"type":"object"},{"type":"null"}]},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"issue_refund":{"name":"issue_refund","kind":"effect","description":"Pays money back, twice if it is asked twice.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"amount":{"type":"number"},"reason":{"default":"goodwill","type":"string"}},"required":["order_id","amount"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":true,"settle":0.2},"undo":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"resource":"''order:'' + args.order_id","changes":["refunds"],"predicts":{"refunds":"{''total'': refunds.total + args.amount}"},"sensitive":[],"shows_defaults":true},"read_page":{"name":"read_page","kind":"read","description":"A page of the catalogue, `size` characters long.","parameters":{"additionalProperties":false,"properties":{"number":{"type":"integer"},"size":{"default":10,"type":"integer"}},"required":["number"],"type":"object"},"returns":{"type":"string"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[],"shows_defaults":true},"refund_summary":{"name":"refund_summary","kind":"read","description":"How much of the order has been refunded.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"send_email":{"name":"send_email","kind":"effect","description":"Can be neither recalled nor looked up.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"to":{"type":"string"},"body":{"type":"string"}},"required":["order_id","to","body"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["emails"],"predicts":{},"sensitive":[]},"sent_emails":{"name":"sent_emails","kind":"read","description":"The emails about the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"items":{"additionalProperties":true,"type":"object"},"type":"array"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]}},"predictions":{"issue_refund":{"refunds":{"source":"{''total'': refunds.total + args.amount}","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":["args"]}}}}');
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
INSERT INTO "remit_entries" VALUES('refund-9c544a8ba5',1,1.79873178949523305895e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A1"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','7166ec5c69df25c9ac7841f1f1363316985268b6bc831b9752e2e95cd724d958');
INSERT INTO "remit_entries" VALUES('refund-9c544a8ba5',2,1798731789.73346,'entry','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T15:43:09.611744Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T15:43:09.611744Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','4b8f4eda98b12d71475420ad5e2209224b97a5f1551edb11a835bdd2f4b6bf4c');
INSERT INTO "remit_entries" VALUES('refund-9c544a8ba5',3,1798731789.81663,'state','{"cause":"work_resumed","state":"executing"}','9ddada8c80f5ebae7d33244d39161ebd15c3364bc9a11aef113f1e8a899d7a9a');
INSERT INTO "remit_entries" VALUES('refund-9c544a8ba5',4,1798731789.81663,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"serial":1}','f9f755ddf4991721db688cf2522cf152e00ea6091b468f55b906cc947b713c3c');
INSERT INTO "remit_entries" VALUES('refund-9c544a8ba5',5,1.7987317901359660625e+09,'decision','{"call":{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-31T15:43:09.975962Z","principal":"sam","steps":{},"usage":{"0":"0"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T15:43:09.919182Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T15:43:09.919182Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"d1870a45-3de2-5a2a-94f2-52bb141c3fa2","revision":4,"votes":[]}','63f24177061ddf8643847197fad4a22264cb10ec0032643b0118317d19d81252');
INSERT INTO "remit_entries" VALUES('refund-9c544a8ba5',6,1.79873179020711088183e+09,'intent','{"attempt":1,"kind":"effect","operation":"d1870a45-3de2-5a2a-94f2-52bb141c3fa2","tool":"issue_refund"}','043d9f9423f7441e693a7d153509a8759186ec3e77a851d413d4bcd76c3fa274');
INSERT INTO "remit_entries" VALUES('refund-9c544a8ba5',7,1.79873179029367804529e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"d1870a45-3de2-5a2a-94f2-52bb141c3fa2","outcome":"committed","result":{"amount":30,"id":1,"operation_id":"d1870a45-3de2-5a2a-94f2-52bb141c3fa2","order_id":"A1","void":0},"source":"tool","tool":"issue_refund"}','32f7240cc4cea7569d906c5de3336dfa8a9944333c34f058a3bf72a9addb9e5d');
INSERT INTO "remit_entries" VALUES('refund-9c544a8ba5',8,1.79873179033472895623e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T15:43:10.305378Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T15:43:10.305378Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','824d7cfe7806e66dba243586bd7e156cd7c65672851ad303410995d259f0c182');
INSERT INTO "remit_entries" VALUES('refund-9c544a8ba5',9,1.79873179035615801809e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"serial":2}','e57f3b9c75f3bea104cfa8ef924713a6f7edc451684dbbbf2b7a69835fe75458');
INSERT INTO "remit_entries" VALUES('refund-9c544a8ba5',10,1.7987317904149329662e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-31T15:43:10.400830Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T15:43:10.375633Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T15:43:10.375633Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"3b147d36-ba22-5475-aa29-9f41ab82b9bf","revision":4,"votes":[]}','7b7f09d0e9de9b0c891f1ae668dcc48027590087dd0d6402d15698c86860ea2b');
INSERT INTO "remit_entries" VALUES('refund-9c544a8ba5',11,1.79873179043005704874e+09,'intent','{"attempt":1,"kind":"effect","operation":"3b147d36-ba22-5475-aa29-9f41ab82b9bf","tool":"send_email"}','17d8a1fa29cfae02e08399bda18a91b66a78c66503b4dea57090399ffa9fd8c9');
INSERT INTO "remit_entries" VALUES('refund-9c544a8ba5',12,1.79873179046405911448e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"3b147d36-ba22-5475-aa29-9f41ab82b9bf","outcome":"committed","result":{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"},"source":"tool","tool":"send_email"}','751e6ab42e1dc12099ed4f8303f87b98d8c9cdf4876b6d6c4fff61868248d6ba');
INSERT INTO "remit_entries" VALUES('refund-9c544a8ba5',13,1.79873179050223207468e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T15:43:10.473683Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T15:43:10.473683Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":[]}','5eae44aefde04551d558c63ffe3b9e96e13ac93614d084579c30fb60980d41be');
INSERT INTO "remit_entries" VALUES('refund-9c544a8ba5',14,1.79873179058613109591e+09,'verification','{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-31T15:43:10.557639Z","principal":"sam","steps":{},"usage":{}},"facts":{"emails":{"args":{"order_id":"A1"},"at":"2026-12-31T15:43:10.514637Z","error":null,"tool":"sent_emails","value":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}]},"order":{"args":{"order_id":"A1"},"at":"2026-12-31T15:43:10.514637Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T15:43:10.514637Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"faults":[],"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"outputs":{},"result":"verified"}','53ee4e45bbfcd9fdd725cc489eb07319b3d54b48dadff3a3c30bf7648a01f5ba');
INSERT INTO "remit_entries" VALUES('refund-9c544a8ba5',15,1.79873179058613109591e+09,'exit','{"exit":"complete","handoff":{"account":null,"cause":null,"evidence":{"emails":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}],"order":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0},"refunds":{"total":30.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"next":null,"questions":[],"reason":"every goal is met","skipped":false,"standing":[{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"operation":"d1870a45-3de2-5a2a-94f2-52bb141c3fa2","reversible":true,"run":"refund-9c544a8ba5","tool":"issue_refund"},{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"operation":"3b147d36-ba22-5475-aa29-9f41ab82b9bf","reversible":false,"run":"refund-9c544a8ba5","tool":"send_email"}],"undone":[],"unknown":[]},"outputs":{},"state":"completed","verification":"verified"}','e3fe0a8f29403bfb735708bc66d2a50f7e0660b5e46ef07a109ec5f0f951c589');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',1,1.79873179075546598434e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A4"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','8112e758ca798f3aad8348b1fcaf2c7a6bdd00a237b17f93dc69b518aedf10cd');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',2,1.79873179083015108112e+09,'entry','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T15:43:10.809090Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T15:43:10.809090Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','eeb8869b5601326e7f52251bfaed8c261122d74f6a64be96753ee45cb6e227f0');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',3,1798731790.84699,'state','{"cause":"work_resumed","state":"executing"}','66abbaa7833751f1f51833007d40e12d602adbe8e13b6f62522d9c32e8f27306');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',4,1798731790.84699,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"serial":1}','83f7aa717ad4be5505843eb7ce4b5681b00c7ce7bf161cdeaf9a6a2341c250b7');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',5,1.79873179089857411386e+09,'decision','{"call":{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-31T15:43:10.893462Z","principal":"sam","steps":{},"usage":{"0":"1"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T15:43:10.859736Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T15:43:10.859736Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"8595bed5-a164-507b-8fbc-94680551c6d9","revision":4,"votes":[]}','70d8595d5f5a77b32ea474f4319a3e727c30acb898cf417d7836c12ea781fc8c');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',6,1.798731790906471014e+09,'intent','{"attempt":1,"kind":"effect","operation":"8595bed5-a164-507b-8fbc-94680551c6d9","tool":"issue_refund"}','4c20487dd5cda4362f9f4eb85c043164fb090b510d269945701ba3c23bae2549');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',7,1.79873179096808505058e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"8595bed5-a164-507b-8fbc-94680551c6d9","outcome":"committed","result":{"amount":30,"id":2,"operation_id":"8595bed5-a164-507b-8fbc-94680551c6d9","order_id":"A4","void":0},"source":"tool","tool":"issue_refund"}','ab39e9cfba61a0067dae10c05851854f47c29a482a1fcdcdcfcd9c0940c5a3cc');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',8,1.79873179099075102809e+09,'check','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T15:43:10.974826Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T15:43:10.974826Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','7c5c053f3dce4b25dccb5b4c8158c8473fa58c0b9aad31836d6e90658570bb8b');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',9,1798731791.00619,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"serial":2}','c7657d5736e0b15921de8ce5c859b7d6b4cca6ca57ac1482e9614762229b495d');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',10,1.79873179107519102094e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-31T15:43:11.059281Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T15:43:11.029674Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T15:43:11.029674Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"e3233add-72e1-543d-8c2d-854bcc55ae5b","revision":4,"votes":[]}','4275b9d1b094e5deb0868168b24c38d1b00e0e03116f87ce29849e275cc3167c');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',11,1.79873179108619189259e+09,'intent','{"attempt":1,"kind":"effect","operation":"e3233add-72e1-543d-8c2d-854bcc55ae5b","tool":"send_email"}','c37f2a1483402f31a8b1ac37ef02be12201c1a996711eccdedbd173a12738d56');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',12,1.7987317911130139828e+09,'receipt','{"attempt":1,"ended":true,"error":"the shop said no","operation":"e3233add-72e1-543d-8c2d-854bcc55ae5b","outcome":"refused","result":null,"source":"tool","tool":"send_email"}','14bc93824fd8a6facaf31c4b425261655ca12e34a1c803c30812ce7112bd24fc');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',13,1.7987317911130139828e+09,'trouble','{"cause":"tool failure","reason":"send_email did nothing: the shop said no","response":"undo"}','41544a2e5bac5e40dce5d55b8c7496419bb7279bd14bf540b8cb2ebde227aab2');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',14,1.7987317911130139828e+09,'state','{"cause":"undo_started","state":"compensating"}','4aaaa9ea3a30d001dee681f3f188e79b0b239129212a787ded1111a1634c539e');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',15,1.7987317911808140278e+09,'undo','{"of_run":"refund-2dbc284968","operation":"36e9600c-a1a9-5d3e-b424-e1d66ac6d012","tool":"issue_refund","undoes":"8595bed5-a164-507b-8fbc-94680551c6d9"}','fe56660314689ea04305a19f6a3b39106a05dc69a5db7e070224d03697a09de1');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',16,1.79873179120442700388e+09,'intent','{"attempt":1,"kind":"undo","operation":"36e9600c-a1a9-5d3e-b424-e1d66ac6d012","tool":"issue_refund"}','2e9e1576deb32296f43932de0e6ffa1f9541eb4942435795045d328064a53ac2');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',17,1.79873179122544598574e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"36e9600c-a1a9-5d3e-b424-e1d66ac6d012","outcome":"committed","result":null,"source":"tool","tool":"issue_refund"}','28b8c4f73805c127bcc796a361f616314497f60f9871d49f539ed5c7da239368');
INSERT INTO "remit_entries" VALUES('refund-2dbc284968',18,1.79873179130362105364e+09,'exit','{"exit":"failure","handoff":{"account":null,"cause":"tool failure","evidence":{"emails":[],"refunds":{"total":0.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"unmet","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"unmet","text":"The customer has heard."}],"next":"an operator","questions":[],"reason":"send_email did nothing: the shop said no","skipped":false,"standing":[],"undone":[{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"operation":"8595bed5-a164-507b-8fbc-94680551c6d9","reversible":true,"run":"refund-2dbc284968","tool":"issue_refund"}],"unknown":[]},"outputs":null,"state":"failed","verification":null}','f232df88655507a67280e17256b5946aa28c71d34c40b749f953cd9f6daed2e5');
INSERT INTO "remit_entries" VALUES('refund-5cf9498000',1,1.79873179143708801269e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":400,"order_id":"A2"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','ff58bb2f8f88203b15a6c43916662aa552997df43265039ce930b9fd48b8609d');
INSERT INTO "remit_entries" VALUES('refund-5cf9498000',2,1.79873179151451492306e+09,'entry','{"facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-31T15:43:11.481464Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-31T15:43:11.481464Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','92741a6f267037af5efe49e2684c84b2aaed50edd06ae474b1ebb470ae359a91');
INSERT INTO "remit_entries" VALUES('refund-5cf9498000',3,1.79873179151968503003e+09,'state','{"cause":"work_resumed","state":"executing"}','b242e40e6718b2c8eb246286f15493ac9c9409a9732b66c3c674b0bb6df79cc3');
INSERT INTO "remit_entries" VALUES('refund-5cf9498000',4,1.79873179151968503003e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"serial":1}','e62bec50799d1028ba9eece50d2a80442eb55cde6d258f758129021b5499e6c6');
INSERT INTO "remit_entries" VALUES('refund-5cf9498000',5,1.79873179157714891437e+09,'decision','{"call":{"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"escalate","gate":{"approvers":[{"count":1,"role":"finance"}],"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"because":["May refund up to $1,000, with approval from finance."],"decision":"escalate","forbidden":false,"instead":[],"lines":[25],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":400,"order_id":"A2"},"now":"2026-12-31T15:43:11.566059Z","principal":"sam","steps":{},"usage":{"0":"2"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-31T15:43:11.547036Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-31T15:43:11.547036Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"23dbc1fd-a432-57b7-9c90-2d3fa41dc3e2","revision":4,"votes":[]}','cc335eab0572888e3cffd66e8e3a20bdfa67867ca4651d6ea2e0711b12519dd3');
INSERT INTO "remit_entries" VALUES('refund-5cf9498000',6,1.79873179157714891437e+09,'request','{"approvers":[{"count":1,"role":"finance"}],"claim":null,"deadline":1799336591.566884,"digest":"3c8cf2e3de23751ff0b2e87328346917e391b4017dfe01c92e7b13257cfb79e5","id":"req-d3490b13ccde","input":null,"kind":"approval","operation_id":"23dbc1fd-a432-57b7-9c90-2d3fa41dc3e2","role":"finance","text":"Approve issue_refund?","verbs":["approve","reject"]}','689213bc296cd24cb746f86062e1ee8a92d3bebe0b46f1e0c2c5729bf688078e');
INSERT INTO "remit_entries" VALUES('refund-5cf9498000',7,1.79873179157714891437e+09,'state','{"cause":"person_needed","state":"escalated"}','6b361fb3c62fe57fc90177d10908aa230212383d5dcebfaf47d9a23a7ba84889');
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
INSERT INTO "remit_handoffs" VALUES('refund-2dbc284968','refund','send_email did nothing: the shop said no',NULL,'open',1.79873179128312754636e+09,NULL,NULL);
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
INSERT INTO "remit_meta" VALUES('id','3ce74723a9c6');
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
INSERT INTO "remit_new_heads" VALUES('refund-5cf9498000',1,'ff58bb2f8f88203b15a6c43916662aa552997df43265039ce930b9fd48b8609d');
INSERT INTO "remit_new_heads" VALUES('refund-5cf9498000',2,'92741a6f267037af5efe49e2684c84b2aaed50edd06ae474b1ebb470ae359a91');
INSERT INTO "remit_new_heads" VALUES('refund-5cf9498000',4,'e62bec50799d1028ba9eece50d2a80442eb55cde6d258f758129021b5499e6c6');
INSERT INTO "remit_new_heads" VALUES('refund-5cf9498000',7,'6b361fb3c62fe57fc90177d10908aa230212383d5dcebfaf47d9a23a7ba84889');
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
INSERT INTO "remit_operations" VALUES('d1870a45-3de2-5a2a-94f2-52bb141c3fa2','refund-9c544a8ba5','refund-9c544a8ba5',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A1","amount":30.0,"reason":"goodwill"}',1,1.79873178997696542735e+09,'allow','["May refund up to $100."]','[]','order:A1',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79873179016758084295e+09,NULL,'committed',NULL,1.79873179027948212624e+09,'{"id":1,"order_id":"A1","amount":30,"operation_id":"d1870a45-3de2-5a2a-94f2-52bb141c3fa2","void":0}','[]',0,1);
INSERT INTO "remit_operations" VALUES('3b147d36-ba22-5475-aa29-9f41ab82b9bf','refund-9c544a8ba5','refund-9c544a8ba5',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A1","to":"a1@example.com","body":"Refunded."}',0,1.79873179040201449391e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.7987317904295237064e+09,NULL,'committed',NULL,1.79873179046326637274e+09,'{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}','[]',0,2);
INSERT INTO "remit_operations" VALUES('8595bed5-a164-507b-8fbc-94680551c6d9','refund-2dbc284968','refund-2dbc284968',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',1,1.79873179089437747009e+09,'allow','["May refund up to $100."]','[]','order:A4',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79873179090593624113e+09,NULL,'undone',NULL,1.79873179122418236732e+09,'{"id":2,"order_id":"A4","amount":30,"operation_id":"8595bed5-a164-507b-8fbc-94680551c6d9","void":0}','[]',0,1);
INSERT INTO "remit_operations" VALUES('e3233add-72e1-543d-8c2d-854bcc55ae5b','refund-2dbc284968','refund-2dbc284968',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A4","to":"a4@example.com","body":"Refunded."}',0,1.79873179107065820693e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79873179108562421799e+09,NULL,'refused','the shop said no',1.79873179110540199277e+09,NULL,'[]',0,2);
INSERT INTO "remit_operations" VALUES('36e9600c-a1a9-5d3e-b424-e1d66ac6d012','refund-2dbc284968','refund-2dbc284968',3,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','undo','8595bed5-a164-507b-8fbc-94680551c6d9','issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',0,1.7987317911198320389e+09,'allow','["undo after: tool failure"]','[]','order:A4',0,NULL,1,0,0,NULL,9,'1 elsewhere',1.79873179120375490183e+09,NULL,'committed',NULL,1.79873179122418236732e+09,NULL,'[]',0,NULL);
INSERT INTO "remit_operations" VALUES('23dbc1fd-a432-57b7-9c90-2d3fa41dc3e2','refund-5cf9498000','refund-5cf9498000',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,1.79873179156688404079e+09,'escalate','["May refund up to $1,000, with approval from finance."]','[]','order:A2',0,NULL,0,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',0,1);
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
INSERT INTO "remit_requests" VALUES('req-d3490b13ccde','refund-5cf9498000','refund-5cf9498000','refund','approval','finance',1,1.79873179156688404079e+09,1.79933659156688404087e+09,'Approve issue_refund?',NULL,'["approve","reject"]',NULL,'23dbc1fd-a432-57b7-9c90-2d3fa41dc3e2','issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,'3c8cf2e3de23751ff0b2e87328346917e391b4017dfe01c92e7b13257cfb79e5','["May refund up to $1,000, with approval from finance."]','{"order":{"value":{"id":"A2","status":"delivered","total":900.0,"email":"a2@example.com","note":""},"error":null,"tool":"get_order","args":{"order_id":"A2"},"at":"2026-12-31T15:43:11.547036Z"},"refunds":{"value":{"total":0.0},"error":null,"tool":"refund_summary","args":{"order_id":"A2"},"at":"2026-12-31T15:43:11.547036Z"}}','[{"role":"finance","count":1}]','[]','open',NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "remit_runs" VALUES('refund-9c544a8ba5','refund-9c544a8ba5@remit-3ce74723a9c6','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','01a46e57221daaff21f9690c779f49772b11c73c5c8055b3d3d2775f36b34aed','{"order_id":"A1","amount":30}',0,1.79873178936884474754e+09,'refund-9c544a8ba5',NULL,0,0,0,'completed',10,NULL,1.7987317905695290566e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798731789.7218604,"deadline":1801323789.7218604,"held":[],"ended":[2],"spent":[2],"assumed":[],"unchecked":null},"alarms":{"since":1798731789.3688447,"due":null,"late":false,"reminders":{}},"place":{"position":2,"step_states":{"1":"done","2":"done"},"assigned_until":null,"assigned_after":0,"call":0,"counted":2,"parked":{},"step_began":null,"guarded":null,"opened":[],"chosen":{},"timers":{},"rounds":0,"repeats":0,"uncounted":[],"is_last_round":false,"exhausted":false,"has_children":false,"halted":false},"batch":{"asked":[],"listed":[],"decided":null,"grants":[],"struck":{}},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"replaced":{},"steps":{},"facts":{},"kept":[],"taken_back":[],"taken_back_above":[],"follows":false,"by_hand":null,"left_behind_at":0.0,"relied_on":{}},"cleanup":{"inputs":null,"began":null,"ended":null,"left":null,"escalation":null,"cancel":null,"given_up":[],"changes":[],"failing_since":null,"request":null},"turns":{"last":0,"serial":2,"pending":null,"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"aside":{"calls":[],"active_at":null},"spending":{"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"retrying_since":{},"cancelled":false,"ending":null,"undoing":false},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false},"rules":null,"versions":[]}',NULL,'{"length":15,"hash":"e3fe0a8f29403bfb735708bc66d2a50f7e0660b5e46ef07a109ec5f0f951c589","signature":"b2baf857a20c075361ae1706178b461c606f40985e238b6be21d6ccd3b42fa5c9e02cd238033534a76c1c8a63d3604787a6022b27753db16e2b3d0e5a6baa203","seed":""}',1,'complete','verified','{}','{"reason":"every goal is met","cause":null,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"evidence":{"emails":[{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}],"order":{"id":"A1","status":"delivered","total":80.0,"email":"a1@example.com","note":""},"refunds":{"total":30.0}},"standing":[{"run":"refund-9c544a8ba5","tool":"issue_refund","args":{"order_id":"A1","amount":30.0,"reason":"goodwill"},"operation":"d1870a45-3de2-5a2a-94f2-52bb141c3fa2","reversible":true},{"run":"refund-9c544a8ba5","tool":"send_email","args":{"order_id":"A1","to":"a1@example.com","body":"Refunded."},"operation":"3b147d36-ba22-5475-aa29-9f41ab82b9bf","reversible":false}],"undone":[],"unknown":[],"questions":[],"next":null,"account":null,"skipped":false}','[]',NULL,0);
INSERT INTO "remit_runs" VALUES('refund-2dbc284968','refund-2dbc284968@remit-3ce74723a9c6','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','1430341f95c1cfce3b2db25cea6824e6e92b0d4e188598d495c183c29a9440a9','{"order_id":"A4","amount":30}',0,1.7987317907524154186e+09,'refund-2dbc284968',NULL,0,0,0,'failed',12,NULL,1.79873179128312754636e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798731790.8298101,"deadline":1801323790.8298101,"held":[0,1],"ended":[2],"spent":[2],"assumed":[],"unchecked":null},"alarms":{"since":1798731790.7524154,"due":null,"late":false,"reminders":{}},"place":{"position":1,"step_states":{"1":"done","2":"failed"},"assigned_until":2,"assigned_after":0,"call":0,"counted":1,"parked":{},"step_began":null,"guarded":null,"opened":[],"chosen":{},"timers":{},"rounds":0,"repeats":0,"uncounted":[],"is_last_round":false,"exhausted":false,"has_children":false,"halted":false},"batch":{"asked":[],"listed":[],"decided":null,"grants":[],"struck":{}},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"replaced":{},"steps":{},"facts":{},"kept":[],"taken_back":[],"taken_back_above":[],"follows":false,"by_hand":null,"left_behind_at":0.0,"relied_on":{}},"cleanup":{"inputs":null,"began":null,"ended":null,"left":null,"escalation":null,"cancel":null,"given_up":[],"changes":[],"failing_since":null,"request":null},"turns":{"last":0,"serial":3,"pending":null,"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"aside":{"calls":[],"active_at":null},"spending":{"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"retrying_since":{},"cancelled":false,"ending":{"cause":"tool failure","reason":"send_email did nothing: the shop said no","precondition":null,"input":null,"exit":null,"response":null},"undoing":true},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false},"rules":null,"versions":[]}',NULL,'{"length":18,"hash":"f232df88655507a67280e17256b5946aa28c71d34c40b749f953cd9f6daed2e5","signature":"2ec66886c809376887fcc4ee19bd90909307bb57848ce9de5b1fe7c4d7df242efbbbef78351987ea9b068ae22077529c5c417fd12da1f4421581a3ef7450470b","seed":""}',1,'failure',NULL,NULL,'{"reason":"send_email did nothing: the shop said no","cause":"tool failure","goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"evidence":{"emails":[],"refunds":{"total":0.0}},"standing":[],"undone":[{"run":"refund-2dbc284968","tool":"issue_refund","args":{"order_id":"A4","amount":30.0,"reason":"goodwill"},"operation":"8595bed5-a164-507b-8fbc-94680551c6d9","reversible":true}],"unknown":[],"questions":[],"next":"an operator","account":null,"skipped":false}','[]',NULL,0);
INSERT INTO "remit_runs" VALUES('refund-5cf9498000','refund-5cf9498000@remit-3ce74723a9c6','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','46db7f74e30da00f6b22ed90adb930ae8650f565a3702edb68f5f4a5ba2dd3c2','{"order_id":"A2","amount":400}',0,1.79873179140473270416e+09,'refund-5cf9498000',NULL,0,0,0,'escalated',3,'{"do":"collect","summary":"Waiting for finance: approval req-d3490b13ccde","wait":604800.0,"tool":"issue_refund","request":"req-d3490b13ccde","role":"finance","children":[],"suspended":false,"idle":false}',1.79873179156688404079e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798731791.5141547,"deadline":1801323791.5141547,"held":[],"ended":[],"spent":[],"assumed":[],"unchecked":null},"alarms":{"since":1798731791.4047327,"due":null,"late":false,"reminders":{}},"place":{"position":0,"step_states":{"1":"running"},"assigned_until":2,"assigned_after":0,"call":0,"counted":0,"parked":{},"step_began":null,"guarded":null,"opened":[],"chosen":{},"timers":{},"rounds":0,"repeats":0,"uncounted":[],"is_last_round":false,"exhausted":false,"has_children":false,"halted":false},"batch":{"asked":[],"listed":[],"decided":null,"grants":[],"struck":{}},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"replaced":{},"steps":{},"facts":{},"kept":[],"taken_back":[],"taken_back_above":[],"follows":false,"by_hand":null,"left_behind_at":0.0,"relied_on":{}},"cleanup":{"inputs":null,"began":null,"ended":null,"left":null,"escalation":null,"cancel":null,"given_up":[],"changes":[],"failing_since":null,"request":null},"turns":{"last":0,"serial":1,"pending":{"serial":1,"proposal":{"kind":"call","tool":"issue_refund","args":{"order_id":"A2","amount":400}},"turn":null,"closing":false,"goal":null,"gated":true,"edited_by":null,"votes":[],"votes_digest":null,"votes_expire":0.0,"refilled":false,"repeats":null,"is_resent":false,"lapses":0,"feedback":null},"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"aside":{"calls":[],"active_at":null},"spending":{"proposals":1,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"retrying_since":{},"cancelled":false,"ending":null,"undoing":false},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false},"rules":null,"versions":[]}',NULL,'{"length":7,"hash":"6b361fb3c62fe57fc90177d10908aa230212383d5dcebfaf47d9a23a7ba84889","signature":"a94ba53a5f93873f688d1034894e4d8660181f0d4a427a9f2cea6067146669e7142fca733d856f51a9f197611177a435d2dc0690aab6cf0cc79551d0db878a04","seed":""}',0,NULL,NULL,NULL,NULL,'[]',NULL,0);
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
INSERT INTO "remit_terms" VALUES('request',':due:f6f7e166','req-d3490b13ccde');
INSERT INTO "remit_terms" VALUES('run',':due:3755bfac','refund-2dbc284968');
INSERT INTO "remit_terms" VALUES('run',':due:6c3d7de5','refund-5cf9498000');
INSERT INTO "remit_terms" VALUES('run',':due:dfee309e','refund-9c544a8ba5');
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
CREATE INDEX ix_remit_archived_runs_tree_id ON remit_archived_runs (tree_id);
CREATE INDEX ix_remit_archived_runs_workflow_id ON remit_archived_runs (workflow_id);
CREATE INDEX ix_remit_archived_calls_tool ON remit_archived_calls (tool);
CREATE INDEX ix_remit_archived_calls_tree_id ON remit_archived_calls (tree_id);
CREATE INDEX ix_remit_tokens_run ON remit_tokens (run);
COMMIT;
