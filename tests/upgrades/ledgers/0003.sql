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
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',1,'322ca368-9263-5eb1-949c-4ba4bb8a621a',1.79860940708071780202e+09,'1','1');
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',2,'9b4f17e2-c3e7-5873-9c1a-d8fc46034265',1.79860940722413611414e+09,'1','2');
CREATE TABLE remit_contracts (
	edition VARCHAR NOT NULL, 
	spec VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	stored_at FLOAT NOT NULL, 
	contract TEXT, 
	PRIMARY KEY (edition)
);
INSERT INTO "remit_contracts" VALUES('ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91',1.79860940702451872828e+09,'{"name":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91","file":"specs/refund.spec","title":"Give money back","text":"# Give money back\n\n## Where We Are\n\n- The order is on file.\n- The order is delivered.\n- No money has gone back.\n\nInputs:\n- order_id: text\n- amount: number\n\n## Where We Need to Be\n\n- The amount has gone back.\n- The customer has heard.\n\n## How We Get There\n\n1. Pay the amount back.\n2. Write to the customer.\n\nPermissions:\n- May refund up to $100.\n- May refund up to $1,000, with approval from finance.\n- May email the customer, without approval.\n- May tag the order.\n- May read the catalogue.\n- May not change the address.\n\nAlways:\n- No more goes back than was paid.\n\nLimits:\n- At most 50 calls of issue_refund per day, across all runs.\n\nFailure:\n- Tool failure: undo.\n","language":1,"timezone":"UTC","owner":null,"started_by":[],"risk":"medium","expires":null,"executor":null,"schedule":null,"review_share":0.0,"inputs":[{"text":"order_id: text","line":10,"name":"order_id","type":{"kind":"text","choices":[],"item":null},"presence":"required","default":null},{"text":"amount: number","line":11,"name":"amount","type":{"kind":"number","choices":[],"item":null},"presence":"required","default":null}],"outputs":[],"preconditions":[{"text":"The order is on file.","line":5,"check":{"source":"order != null","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"The order is delivered.","line":6,"check":{"source":"order.status == status","bound":{"status":"delivered"},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"No money has gone back.","line":7,"check":{"source":"refunds.total == 0","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"assumptions":[],"goals":[{"text":"The amount has gone back.","line":15,"condition":{"text":"The amount has gone back.","line":15,"check":{"source":"round(refunds.total, 2) == round(inputs.amount, 2)","bound":{},"facts":["refunds"],"inputs":["amount","order_id"],"uses":[]},"guard":null},"judge":null,"closing":null},{"text":"The customer has heard.","line":16,"condition":{"text":"The customer has heard.","line":16,"check":{"source":"size(emails) > 0","bound":{},"facts":["emails"],"inputs":["order_id"],"uses":[]},"guard":null},"judge":null,"closing":null}],"steps":[{"text":"Pay the amount back.","line":20,"guard":null,"kind":"work","calls":[{"tool":"issue_refund","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"amount":{"source":"inputs.amount","bound":{},"facts":[],"inputs":["amount"],"uses":[]}}}]},{"text":"Write to the customer.","line":21,"guard":null,"kind":"work","calls":[{"tool":"send_email","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"to":{"source":"order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"body":{"source":"''Refunded.''","bound":{},"facts":[],"inputs":[],"uses":[]}}}]}],"rules":[{"text":"May refund up to $100.","line":24,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":100},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May refund up to $1,000, with approval from finance.","line":25,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":1000},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":{"role":"finance","count":1}},{"text":"May email the customer, without approval.","line":26,"kind":"may","tools":["send_email"],"when":[{"source":"args.to == order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May tag the order.","line":27,"kind":"may","tools":["add_tag"],"when":[{"source":"args.order_id == inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May read the catalogue.","line":28,"kind":"may","tools":["read_page"],"when":[],"approver":null},{"text":"May not change the address.","line":29,"kind":"may not","tools":["change_address"],"when":[],"approver":null}],"invariants":[{"text":"No more goes back than was paid.","line":32,"check":{"source":"refunds.total <= order.total","bound":{},"facts":["order","refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"limits":[{"text":"At most 50 calls of issue_refund per day, across all runs.","line":35,"tool":"issue_refund","at_most":50.0,"argument":null,"window":86400.0,"for_each":null,"shared":true}],"budgets":{"proposals":102,"tokens":1000000,"dollars":10.0,"seconds":2592000.0,"finish_by":null,"idle_proposals":5,"approval_seconds":604800.0,"question_seconds":604800.0,"escalation_seconds":604800.0,"accept_provisional":false,"stated":{}},"failure":[{"text":"Tool failure: undo.","line":38,"cause":"tool failure","precondition":null,"response":{"action":"undo","role":null,"times":1}}],"facts":{"emails":{"name":"emails","tool":"sent_emails","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"order":{"name":"order","tool":"get_order","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"refunds":{"name":"refunds","tool":"refund_summary","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false}},"tools":{"add_tag":{"name":"add_tag","kind":"effect","description":"Tags the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"tag":{"type":"string"}},"required":["order_id","tag"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"undo":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"resource":null,"changes":["tags"],"predicts":{},"sensitive":[]},"change_address":{"name":"change_address","kind":"effect","description":"Changes where the order''s emails go.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"email":{"type":"string"}},"required":["order_id","email"],"type":"object"},"returns":{"type":"null"},"recovery":{"timeout":30.0,"idempotent":true,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["order"],"predicts":{},"sensitive":[]},"get_order":{"name":"get_order","kind":"read","description":"The order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"anyOf":[{"additionalProperties":true,"type":"object"},{"type":"null"}]},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"issue_refund":{"name":"issue_refund","kind":"effect","description":"Pays money back, twice if it is asked twice.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"amount":{"type":"number"},"reason":{"default":"goodwill","type":"string"}},"required":["order_id","amount"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":true,"settle":0.2},"undo":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"resource":"''order:'' + args.order_id","changes":["refunds"],"predicts":{"refunds":"{''total'': refunds.total + args.amount}"},"sensitive":[],"shows_defaults":true},"read_page":{"name":"read_page","kind":"read","description":"A page of the catalogue, `size` characters long.","parameters":{"additionalProperties":false,"properties":{"number":{"type":"integer"},"size":{"default":10,"type":"integer"}},"required":["number"],"type":"object"},"returns":{"type":"string"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[],"shows_defaults":true},"refund_summary":{"name":"refund_summary","kind":"read","description":"How much of the order has been refunded.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"send_email":{"name":"send_email","kind":"effect","description":"Can be neither recalled nor looked up.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"to":{"type":"string"},"body":{"type":"string"}},"required":["order_id","to","body"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["emails"],"predicts":{},"sensitive":[]},"sent_emails":{"name":"sent_emails","kind":"read","description":"The emails about the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"items":{"additionalProperties":true,"type":"object"},"type":"array"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]}},"predictions":{"issue_refund":{"refunds":{"source":"{''total'': refunds.total + args.amount}","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":["args"]}}}}');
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
INSERT INTO "remit_entries" VALUES('refund-278c39b29d',1,1.7986094070330119133e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A1"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','e69f448ddc09b41acccbaff25e6239ddb02bbca7fd6a29b096711a76b5c91835');
INSERT INTO "remit_entries" VALUES('refund-278c39b29d',2,1.79860940705504107478e+09,'entry','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T05:43:27.042712Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T05:43:27.042712Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','006cfa2e38432d7e144f3b9ab7d6492db6a823f97e4aad9c8bb79aa743be3769');
INSERT INTO "remit_entries" VALUES('refund-278c39b29d',3,1.79860940706357693664e+09,'state','{"cause":"work_resumed","state":"executing"}','df8c19e77d1468b1f9fd233ac8bcefb83cc79b321b189372f646d4e3e2a5fa63');
INSERT INTO "remit_entries" VALUES('refund-278c39b29d',4,1.79860940706357693664e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"serial":1}','1f9c2fd89322f152fcc509d9f0f0a6e80decc863540cbab8539cc8b717c54906');
INSERT INTO "remit_entries" VALUES('refund-278c39b29d',5,1.7986094070880949497e+09,'decision','{"call":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-30T05:43:27.079992Z","principal":"sam","steps":{},"usage":{"0":"0"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T05:43:27.077485Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T05:43:27.077485Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"322ca368-9263-5eb1-949c-4ba4bb8a621a","revision":2,"votes":[]}','668502f8b8fd0188d9fb88634e4d09212d56878ac5f5ec4a674bba7a3333db98');
INSERT INTO "remit_entries" VALUES('refund-278c39b29d',6,1.79860940709939289092e+09,'intent','{"attempt":1,"kind":"effect","operation":"322ca368-9263-5eb1-949c-4ba4bb8a621a","tool":"issue_refund"}','86b85ebb9203d908308c2aee0edfc2547533a9cb6683024d220d5e043ac236c0');
INSERT INTO "remit_entries" VALUES('refund-278c39b29d',7,1.79860940711020588877e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"322ca368-9263-5eb1-949c-4ba4bb8a621a","outcome":"committed","result":{"amount":30,"id":1,"operation_id":"322ca368-9263-5eb1-949c-4ba4bb8a621a","order_id":"A1","void":0},"source":"tool","tool":"issue_refund"}','bab037e9a3b90332b46e0f6948428b0e59956ad38aff4abe622d148a66eb2ae5');
INSERT INTO "remit_entries" VALUES('refund-278c39b29d',8,1798609407.11733,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T05:43:27.113564Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T05:43:27.113564Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','fa69defbe61099ea5bab2d48cc78bc3274e929674a7d21caa1b028d29d13b758');
INSERT INTO "remit_entries" VALUES('refund-278c39b29d',9,1.79860940712336111069e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"serial":2}','d6bb18cfecf4b1f25e05769496b0f026d820f5460adf435b0da3ad5f2eafccfb');
INSERT INTO "remit_entries" VALUES('refund-278c39b29d',10,1798609407.13732,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-30T05:43:27.136047Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T05:43:27.133504Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T05:43:27.133504Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"d8369e81-e46a-5ec5-8d46-badc1306fec1","revision":2,"votes":[]}','8ff2c76460fca0264cf5b21a3f3a24e45048dbe84ff9fc4204e5423eabc6e490');
INSERT INTO "remit_entries" VALUES('refund-278c39b29d',11,1798609407.13892,'intent','{"attempt":1,"kind":"effect","operation":"d8369e81-e46a-5ec5-8d46-badc1306fec1","tool":"send_email"}','c93b0ac1ff7c31db1c57f25ea29808378e1e30490508054c1c8efc5288f90830');
INSERT INTO "remit_entries" VALUES('refund-278c39b29d',12,1.79860940714565396307e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"d8369e81-e46a-5ec5-8d46-badc1306fec1","outcome":"committed","result":{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"},"source":"tool","tool":"send_email"}','a57bda0ecadfe7dac752f0d1148ba06d0c6ed355f9ad6f9725988c4fb4ed8339');
INSERT INTO "remit_entries" VALUES('refund-278c39b29d',13,1.79860940714901399611e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-30T05:43:27.146407Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T05:43:27.146407Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":[]}','a14d018003e27a16e02534a78b468e17301b1bf83c7241806b3ad7fd923b4f1a');
INSERT INTO "remit_entries" VALUES('refund-278c39b29d',14,1.79860940716384291654e+09,'verification','{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-30T05:43:27.159914Z","principal":"sam","steps":{},"usage":{}},"facts":{"emails":{"args":{"order_id":"A1"},"at":"2026-12-30T05:43:27.154023Z","error":null,"tool":"sent_emails","value":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}]},"order":{"args":{"order_id":"A1"},"at":"2026-12-30T05:43:27.154023Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-30T05:43:27.154023Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"faults":[],"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"outputs":{},"result":"verified"}','0b364191de1c26b03769ed10e44f85b5526b8fcc219c7876342052d8e3404d21');
INSERT INTO "remit_entries" VALUES('refund-278c39b29d',15,1.79860940716384291654e+09,'exit','{"exit":"complete","handoff":{"account":null,"cause":null,"evidence":{"emails":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}],"order":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0},"refunds":{"total":30.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"next":null,"questions":[],"reason":"every goal is met","skipped":false,"standing":[{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"operation":"322ca368-9263-5eb1-949c-4ba4bb8a621a","reversible":true,"run":"refund-278c39b29d","tool":"issue_refund"},{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"operation":"d8369e81-e46a-5ec5-8d46-badc1306fec1","reversible":false,"run":"refund-278c39b29d","tool":"send_email"}],"undone":[],"unknown":[]},"outputs":{},"state":"completed","verification":"verified"}','120bc20c4a4a4deb1d333c6093675eb6bd01e3f0eb3a1789350f3fda62628c9d');
INSERT INTO "remit_entries" VALUES('refund-929884a644',1,1.7986094072024240494e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A4"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','a2dcbfd2ea5de6868d48d48e575041e4c3f7dde4c3bf4809f18afdd6df2cc717');
INSERT INTO "remit_entries" VALUES('refund-929884a644',2,1.7986094072126469612e+09,'entry','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T05:43:27.209739Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T05:43:27.209739Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','234683b200bbcb38facc02e4d45defeb3d918df5e246fece6170a2f75fac3f1f');
INSERT INTO "remit_entries" VALUES('refund-929884a644',3,1798609407.21402,'state','{"cause":"work_resumed","state":"executing"}','4a37ab63b1b7ce3466043c1b2cd2b179a38ceec745462a6c5028e1cc5d8c474d');
INSERT INTO "remit_entries" VALUES('refund-929884a644',4,1798609407.21402,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"serial":1}','c0a8adf0e70211aea6f557eec2ba8a40b58ed92fb9736908bacdf553d8784d4d');
INSERT INTO "remit_entries" VALUES('refund-929884a644',5,1.79860940722498488424e+09,'decision','{"call":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-30T05:43:27.223696Z","principal":"sam","steps":{},"usage":{"0":"1"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T05:43:27.221406Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T05:43:27.221406Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"9b4f17e2-c3e7-5873-9c1a-d8fc46034265","revision":2,"votes":[]}','ef167c8b52b89945be87136a8da371656fb7574fd2badd4782914648252121d1');
INSERT INTO "remit_entries" VALUES('refund-929884a644',6,1.79860940723022508618e+09,'intent','{"attempt":1,"kind":"effect","operation":"9b4f17e2-c3e7-5873-9c1a-d8fc46034265","tool":"issue_refund"}','2ef678ce54a29c81cc3084d822261337080e9c340243eef824ff275874de9ad4');
INSERT INTO "remit_entries" VALUES('refund-929884a644',7,1.79860940723583698271e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"9b4f17e2-c3e7-5873-9c1a-d8fc46034265","outcome":"committed","result":{"amount":30,"id":2,"operation_id":"9b4f17e2-c3e7-5873-9c1a-d8fc46034265","order_id":"A4","void":0},"source":"tool","tool":"issue_refund"}','d00d067e01a3f1f9ef1c88ac02350bbfad5c3d9200d68af410c6e12a70774368');
INSERT INTO "remit_entries" VALUES('refund-929884a644',8,1.79860940724130511283e+09,'check','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T05:43:27.238561Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T05:43:27.238561Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','2ccd5fd61df2bf12b15bae5f8b17774decf9df9195098db386bac0d4ac01775b');
INSERT INTO "remit_entries" VALUES('refund-929884a644',9,1.79860940724724602699e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"serial":2}','3f51300aef25db960460b1547f2a3fa0a9df7ba92528bae4955ea96850e31ff1');
INSERT INTO "remit_entries" VALUES('refund-929884a644',10,1.79860940725671195981e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-30T05:43:27.255662Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-30T05:43:27.253416Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-30T05:43:27.253416Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"a5e98f21-7498-5101-850e-fe246592f3a9","revision":2,"votes":[]}','d3abcb98cb002264d8d257815492019ebc6078851781113b3596cbcda9355edc');
INSERT INTO "remit_entries" VALUES('refund-929884a644',11,1.79860940726224803921e+09,'intent','{"attempt":1,"kind":"effect","operation":"a5e98f21-7498-5101-850e-fe246592f3a9","tool":"send_email"}','0c96769a7c4139100cd71369c0d33c74d843f168b10e691380b0e1866606b7c8');
INSERT INTO "remit_entries" VALUES('refund-929884a644',12,1.79860940726883411404e+09,'receipt','{"attempt":1,"ended":true,"error":"the shop said no","operation":"a5e98f21-7498-5101-850e-fe246592f3a9","outcome":"refused","result":null,"source":"tool","tool":"send_email"}','80f6c9260537970e69b0b16ac9d2e0ec4f23bef7576221d7b3acecb2cd7b76c3');
INSERT INTO "remit_entries" VALUES('refund-929884a644',13,1.79860940726883411404e+09,'trouble','{"cause":"tool failure","reason":"send_email did nothing: the shop said no","response":"undo"}','9a584c0e07c4f29b271d0ff0c1c3175cadc0c08d1f5ed33fb1a4d2732742fb78');
INSERT INTO "remit_entries" VALUES('refund-929884a644',14,1.79860940726883411404e+09,'state','{"cause":"undo_started","state":"compensating"}','8d5c4d50086153df0bcca50f1bd6c15c19f7d589b8fa4d2773833f282b651929');
INSERT INTO "remit_entries" VALUES('refund-929884a644',15,1.79860940727743601795e+09,'undo','{"of_run":"refund-929884a644","operation":"7b785c0d-6f1c-53ee-9e1e-28e867f71656","tool":"issue_refund","undoes":"9b4f17e2-c3e7-5873-9c1a-d8fc46034265"}','03149d3b1399ca124af564a9e972efba4449f4ce8682207465f8cbd04c2c5d19');
INSERT INTO "remit_entries" VALUES('refund-929884a644',16,1.79860940728213095658e+09,'intent','{"attempt":1,"kind":"undo","operation":"7b785c0d-6f1c-53ee-9e1e-28e867f71656","tool":"issue_refund"}','e42b7411177e1967b84c5813a931ea6d2a9894e2c45781e522fdb0a8aa371df1');
INSERT INTO "remit_entries" VALUES('refund-929884a644',17,1.79860940728811907773e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"7b785c0d-6f1c-53ee-9e1e-28e867f71656","outcome":"committed","result":null,"source":"tool","tool":"issue_refund"}','2f431b019b65ccb8f97675d4f5ce92151a5ec298306208fedd39abbedd79e925');
INSERT INTO "remit_entries" VALUES('refund-929884a644',18,1.79860940730311703677e+09,'exit','{"exit":"failure","handoff":{"account":null,"cause":"tool failure","evidence":{"emails":[],"refunds":{"total":0.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"unmet","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"unmet","text":"The customer has heard."}],"next":"an operator","questions":[],"reason":"send_email did nothing: the shop said no","skipped":false,"standing":[],"undone":[{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"operation":"9b4f17e2-c3e7-5873-9c1a-d8fc46034265","reversible":true,"run":"refund-929884a644","tool":"issue_refund"}],"unknown":[]},"outputs":null,"state":"failed","verification":null}','fd48a86368fc63659dc31e607b55f67b733b75d3e65c7f4f950c7c5a3980f12c');
INSERT INTO "remit_entries" VALUES('refund-d6666ac87b',1,1798609407.31331,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":400,"order_id":"A2"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','b89cf739600a7b3bc64a3ce900c8b37f3d8b95bd5d7513c0169d8b4916893a99');
INSERT INTO "remit_entries" VALUES('refund-d6666ac87b',2,1.79860940732445907588e+09,'entry','{"facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-30T05:43:27.321690Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-30T05:43:27.321690Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','3555e7263167930293430d88ff9307ea999209308db3c08bcc5cbb245694d604');
INSERT INTO "remit_entries" VALUES('refund-d6666ac87b',3,1.79860940732577204701e+09,'state','{"cause":"work_resumed","state":"executing"}','0ffa60b879470435ba827e79a4cfbe93d7bdf03dbf7710f359196aed7cf6d4f4');
INSERT INTO "remit_entries" VALUES('refund-d6666ac87b',4,1.79860940732577204701e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"serial":1}','367d37024b17995af4f953e40db3cec8e2f84f0502bc9ca8378631b021770fde');
INSERT INTO "remit_entries" VALUES('refund-d6666ac87b',5,1.79860940734300494194e+09,'decision','{"call":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"decision":"escalate","gate":{"approvers":[{"count":1,"role":"finance"}],"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"because":["May refund up to $1,000, with approval from finance."],"decision":"escalate","forbidden":false,"instead":[],"lines":[25],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":400,"order_id":"A2"},"now":"2026-12-30T05:43:27.339886Z","principal":"sam","steps":{},"usage":{"0":"2"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-30T05:43:27.337457Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-30T05:43:27.337457Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"e843572e-192b-5f08-a795-a746ccf043d9","revision":2,"votes":[]}','650c9fe236510fcaf2a75dd3666639577b0c1eef3095bd75ec75d248aa86e8db');
INSERT INTO "remit_entries" VALUES('refund-d6666ac87b',6,1.79860940734300494194e+09,'request','{"claim":null,"deadline":1799214207.3403335,"digest":"e1a9e585239f2cd9795e4f3a3a24859a595106783c972332dedee547e2281721","id":"req-0f7a03a536a6","input":null,"kind":"approval","operation_id":"e843572e-192b-5f08-a795-a746ccf043d9","role":"finance","text":"Approve issue_refund?","verbs":["approve","reject"]}','c06005416beb51439c236744246eed5a9396bd69b46d0add0a4534bf59cdfc19');
INSERT INTO "remit_entries" VALUES('refund-d6666ac87b',7,1.79860940734300494194e+09,'state','{"cause":"person_needed","state":"escalated"}','b8057ce9e9ae99185f324414f2407cf7ac7076c8d0da42c6a21223e25fab629d');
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
INSERT INTO "remit_handoffs" VALUES('refund-929884a644','refund','send_email did nothing: the shop said no',NULL,'open',1.79860940730029106142e+09,NULL,NULL);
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
INSERT INTO "remit_meta" VALUES('id','c04bf01cdd81');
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
INSERT INTO "remit_operations" VALUES('322ca368-9263-5eb1-949c-4ba4bb8a621a','refund-278c39b29d','refund-278c39b29d',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A1","amount":30.0,"reason":"goodwill"}',1,1.79860940708071780202e+09,'allow','["May refund up to $100."]','[]','order:A1',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.7986094070969781875e+09,NULL,'committed',NULL,1.79860940710810971255e+09,'{"id":1,"order_id":"A1","amount":30,"operation_id":"322ca368-9263-5eb1-949c-4ba4bb8a621a","void":0}','[]',0);
INSERT INTO "remit_operations" VALUES('d8369e81-e46a-5ec5-8d46-badc1306fec1','refund-278c39b29d','refund-278c39b29d',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A1","to":"a1@example.com","body":"Refunded."}',0,1.79860940713664770127e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79860940713861393929e+09,NULL,'committed',NULL,1.79860940714112591746e+09,'{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}','[]',0);
INSERT INTO "remit_operations" VALUES('9b4f17e2-c3e7-5873-9c1a-d8fc46034265','refund-929884a644','refund-929884a644',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',1,1.79860940722413611414e+09,'allow','["May refund up to $100."]','[]','order:A4',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79860940722984910013e+09,NULL,'undone',NULL,1.79860940723545861246e+09,'{"id":2,"order_id":"A4","amount":30,"operation_id":"9b4f17e2-c3e7-5873-9c1a-d8fc46034265","void":0}','[]',0);
INSERT INTO "remit_operations" VALUES('a5e98f21-7498-5101-850e-fe246592f3a9','refund-929884a644','refund-929884a644',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A4","to":"a4@example.com","body":"Refunded."}',0,1.79860940725615906714e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79860940726189088819e+09,NULL,'refused','the shop said no',1.79860940726684665684e+09,NULL,'[]',0);
INSERT INTO "remit_operations" VALUES('7b785c0d-6f1c-53ee-9e1e-28e867f71656','refund-929884a644','refund-929884a644',3,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','undo','9b4f17e2-c3e7-5873-9c1a-d8fc46034265','issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',0,1.79860940727383685107e+09,'allow','["undo after: tool failure"]','[]','order:A4',0,NULL,1,0,0,NULL,9,'1 elsewhere',1.79860940728177118299e+09,NULL,'committed',NULL,1.79860940728738856312e+09,NULL,'[]',0);
INSERT INTO "remit_operations" VALUES('e843572e-192b-5f08-a795-a746ccf043d9','refund-d6666ac87b','refund-d6666ac87b',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,1.7986094073403334618e+09,'escalate','["May refund up to $1,000, with approval from finance."]','[]','order:A2',0,NULL,0,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',0);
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
INSERT INTO "remit_requests" VALUES('req-0f7a03a536a6','refund-d6666ac87b','refund-d6666ac87b','refund','approval','finance',1,1.7986094073403334618e+09,1.79921420734033346176e+09,'Approve issue_refund?',NULL,'["approve","reject"]',NULL,'e843572e-192b-5f08-a795-a746ccf043d9','issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,'e1a9e585239f2cd9795e4f3a3a24859a595106783c972332dedee547e2281721','["May refund up to $1,000, with approval from finance."]','{"order":{"value":{"id":"A2","status":"delivered","total":900.0,"email":"a2@example.com","note":""},"error":null,"tool":"get_order","args":{"order_id":"A2"},"at":"2026-12-30T05:43:27.337457Z"},"refunds":{"value":{"total":0.0},"error":null,"tool":"refund_summary","args":{"order_id":"A2"},"at":"2026-12-30T05:43:27.337457Z"}}','[{"role":"finance","count":1}]','[]','open',NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "remit_runs" VALUES('refund-278c39b29d','refund-278c39b29d@remit-c04bf01cdd81','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','01a46e57221daaff21f9690c779f49772b11c73c5c8055b3d3d2775f36b34aed','{"order_id":"A1","amount":30}',0,1.79860940702181982988e+09,'refund-278c39b29d',NULL,0,0,0,'completed',10,NULL,1798609407.16133,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798609407.053681,"deadline":1801201407.053681,"held":[],"ended":[2],"spent":[2],"assumed":[],"unchecked":null},"place":{"position":2,"step_states":{"1":"done","2":"done"},"assigned_until":null,"assigned_after":0,"call":0,"step_began":null,"guarded":null,"rounds":0,"repeats":0,"has_children":false,"halted":false},"turns":{"last":0,"serial":2,"pending":null,"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"spending":{"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"cancelled":false,"ending":null,"undoing":false},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false}}',NULL,'{"length":15,"hash":"120bc20c4a4a4deb1d333c6093675eb6bd01e3f0eb3a1789350f3fda62628c9d","signature":"bb8a6eae9c613a212554774526e2ff5e928e89c08e5213f21cfda9444bf675516c8d6b8cebcc86ce57f647a45cb593dfb235c4e3b0faed6aa51bfee535dff401","seed":""}',1,'complete','verified','{}','{"reason":"every goal is met","cause":null,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"evidence":{"emails":[{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}],"order":{"id":"A1","status":"delivered","total":80.0,"email":"a1@example.com","note":""},"refunds":{"total":30.0}},"standing":[{"run":"refund-278c39b29d","tool":"issue_refund","args":{"order_id":"A1","amount":30.0,"reason":"goodwill"},"operation":"322ca368-9263-5eb1-949c-4ba4bb8a621a","reversible":true},{"run":"refund-278c39b29d","tool":"send_email","args":{"order_id":"A1","to":"a1@example.com","body":"Refunded."},"operation":"d8369e81-e46a-5ec5-8d46-badc1306fec1","reversible":false}],"undone":[],"unknown":[],"questions":[],"next":null,"account":null,"skipped":false}');
INSERT INTO "remit_runs" VALUES('refund-929884a644','refund-929884a644@remit-c04bf01cdd81','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','1430341f95c1cfce3b2db25cea6824e6e92b0d4e188598d495c183c29a9440a9','{"order_id":"A4","amount":30}',0,1.79860940719834089271e+09,'refund-929884a644',NULL,0,0,0,'failed',12,NULL,1.79860940730029106142e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798609407.2124324,"deadline":1801201407.2124324,"held":[0,1],"ended":[2],"spent":[2],"assumed":[],"unchecked":null},"place":{"position":1,"step_states":{"1":"done","2":"failed"},"assigned_until":2,"assigned_after":0,"call":0,"step_began":null,"guarded":null,"rounds":0,"repeats":0,"has_children":false,"halted":false},"turns":{"last":0,"serial":3,"pending":null,"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"spending":{"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"cancelled":false,"ending":{"cause":"tool failure","reason":"send_email did nothing: the shop said no","precondition":null,"input":null,"exit":null,"response":null},"undoing":true},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false}}',NULL,'{"length":18,"hash":"fd48a86368fc63659dc31e607b55f67b733b75d3e65c7f4f950c7c5a3980f12c","signature":"55a52fc8006e14bc87dbc883db85685557ab0b4271788413f4134d6a6b9e44653aa249222b245efefa8d01d5a7319a7b17452856b1de68c45a081e935de9c70b","seed":""}',1,'failure',NULL,NULL,'{"reason":"send_email did nothing: the shop said no","cause":"tool failure","goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"evidence":{"emails":[],"refunds":{"total":0.0}},"standing":[],"undone":[{"run":"refund-929884a644","tool":"issue_refund","args":{"order_id":"A4","amount":30.0,"reason":"goodwill"},"operation":"9b4f17e2-c3e7-5873-9c1a-d8fc46034265","reversible":true}],"unknown":[],"questions":[],"next":"an operator","account":null,"skipped":false}');
INSERT INTO "remit_runs" VALUES('refund-d6666ac87b','refund-d6666ac87b@remit-c04bf01cdd81','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','46db7f74e30da00f6b22ed90adb930ae8650f565a3702edb68f5f4a5ba2dd3c2','{"order_id":"A2","amount":400}',0,1.79860940731163048743e+09,'refund-d6666ac87b',NULL,0,0,0,'escalated',3,'{"do":"collect","summary":"Waiting for finance: approval req-0f7a03a536a6","wait":604800.0,"tool":"issue_refund","request":"req-0f7a03a536a6","role":"finance","children":[]}',1.7986094073403334618e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798609407.324286,"deadline":1801201407.324286,"held":[],"ended":[],"spent":[],"assumed":[],"unchecked":null},"place":{"position":0,"step_states":{"1":"running"},"assigned_until":2,"assigned_after":0,"call":0,"step_began":null,"guarded":null,"rounds":0,"repeats":0,"has_children":false,"halted":false},"turns":{"last":0,"serial":1,"pending":{"serial":1,"proposal":{"kind":"call","tool":"issue_refund","args":{"order_id":"A2","amount":400}},"turn":null,"closing":false,"goal":null,"gated":true,"edited_by":null,"votes":[],"votes_digest":null,"votes_expire":0.0,"refilled":false,"repeats":null,"lapses":0,"feedback":null},"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"spending":{"proposals":1,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"cancelled":false,"ending":null,"undoing":false},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false}}',NULL,'{"length":7,"hash":"b8057ce9e9ae99185f324414f2407cf7ac7076c8d0da42c6a21223e25fab629d","signature":"5da59215695b9b92f0e03196827ada18f9eb39ac8f5fefd6967c2b26bed259d6812bdec223599df8b112d98b7be0dd4641c023938918facce1c8d1050d9a7a0e","seed":""}',0,NULL,NULL,NULL,NULL);
CREATE TABLE remit_schema (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT remit_schema_pkc PRIMARY KEY (version_num)
);
INSERT INTO "remit_schema" VALUES('0003');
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
