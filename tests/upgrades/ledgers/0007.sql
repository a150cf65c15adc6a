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
INSERT INTO "remit_changes" VALUES('refund-2aa32e5b9e',1,'39b06049-dc41-54fe-a57d-aa9f827ffbe9','a2d16384fabb');
INSERT INTO "remit_changes" VALUES('refund-2aa32e5b9e',2,'73e9323a-c2f3-57ac-9e9e-0f77c7410892','112609f1954a');
INSERT INTO "remit_changes" VALUES('refund-b946684047',1,'b8acad60-46f2-5439-8bd0-df10e0aee5d6','c5f60c69f63d');
INSERT INTO "remit_changes" VALUES('refund-b946684047',2,'1a931812-9839-5688-b418-a3cee1499d2a','c921fe15a9c7');
INSERT INTO "remit_changes" VALUES('refund-b946684047',3,'b8acad60-46f2-5439-8bd0-df10e0aee5d6','f40a8f1eaaee');
CREATE TABLE remit_charges (
	meter VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	operation_id VARCHAR NOT NULL, 
	at FLOAT NOT NULL, 
	amount VARCHAR NOT NULL, 
	total VARCHAR NOT NULL, 
	PRIMARY KEY (meter, number)
);
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',1,'39b06049-dc41-54fe-a57d-aa9f827ffbe9',1.79872006599541425699e+09,'1','1');
INSERT INTO "remit_charges" VALUES('312b1dc31efc89c70bc1d05d337e8449',2,'b8acad60-46f2-5439-8bd0-df10e0aee5d6',1.79872006608592295649e+09,'1','2');
CREATE TABLE remit_contracts (
	edition VARCHAR NOT NULL, 
	spec VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	stored_at FLOAT NOT NULL, 
	contract TEXT, 
	PRIMARY KEY (edition)
);
INSERT INTO "remit_contracts" VALUES('ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91',1.79872006596016168595e+09,'{"name":"refund","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91","file":"specs/refund.spec","title":"Give money back","text":"# Give money back\n\n## Where We Are\n\n- The order is on file.\n- The order is delivered.\n- No money has gone back.\n\nInputs:\n- order_id: text\n- amount: number\n\n## Where We Need to Be\n\n- The amount has gone back.\n- The customer has heard.\n\n## How We Get There\n\n1. Pay the amount back.\n2. Write to the customer.\n\nPermissions:\n- May refund up to $100.\n- May refund up to $1,000, with approval from finance.\n- May email the customer, without approval.\n- May tag the order.\n- May read the catalogue.\n- May not change the address.\n\nAlways:\n- No more goes back than was paid.\n\nLimits:\n- At most 50 calls of issue_refund per day, across all runs.\n\nFailure:\n- Tool failure: undo.\n","language":1,"timezone":"UTC","owner":null,"started_by":[],"risk":"medium","expires":null,"executor":null,"schedule":null,"review_share":0.0,"inputs":[{"text":"order_id: text","line":10,"name":"order_id","type":{"kind":"text","choices":[],"item":null},"presence":"required","default":null},{"text":"amount: number","line":11,"name":"amount","type":{"kind":"number","choices":[],"item":null},"presence":"required","default":null}],"outputs":[],"preconditions":[{"text":"The order is on file.","line":5,"check":{"source":"order != null","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"The order is delivered.","line":6,"check":{"source":"order.status == status","bound":{"status":"delivered"},"facts":["order"],"inputs":["order_id"],"uses":[]},"guard":null},{"text":"No money has gone back.","line":7,"check":{"source":"refunds.total == 0","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"assumptions":[],"goals":[{"text":"The amount has gone back.","line":15,"condition":{"text":"The amount has gone back.","line":15,"check":{"source":"round(refunds.total, 2) == round(inputs.amount, 2)","bound":{},"facts":["refunds"],"inputs":["amount","order_id"],"uses":[]},"guard":null},"judge":null,"closing":null},{"text":"The customer has heard.","line":16,"condition":{"text":"The customer has heard.","line":16,"check":{"source":"size(emails) > 0","bound":{},"facts":["emails"],"inputs":["order_id"],"uses":[]},"guard":null},"judge":null,"closing":null}],"steps":[{"text":"Pay the amount back.","line":20,"guard":null,"kind":"work","calls":[{"tool":"issue_refund","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"amount":{"source":"inputs.amount","bound":{},"facts":[],"inputs":["amount"],"uses":[]}}}]},{"text":"Write to the customer.","line":21,"guard":null,"kind":"work","calls":[{"tool":"send_email","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]},"to":{"source":"order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":[]},"body":{"source":"''Refunded.''","bound":{},"facts":[],"inputs":[],"uses":[]}}}]}],"rules":[{"text":"May refund up to $100.","line":24,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":100},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May refund up to $1,000, with approval from finance.","line":25,"kind":"may","tools":["issue_refund"],"when":[{"source":"args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit","bound":{"limit":1000},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":{"role":"finance","count":1}},{"text":"May email the customer, without approval.","line":26,"kind":"may","tools":["send_email"],"when":[{"source":"args.to == order.email","bound":{},"facts":["order"],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May tag the order.","line":27,"kind":"may","tools":["add_tag"],"when":[{"source":"args.order_id == inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":["args"]}],"approver":null},{"text":"May read the catalogue.","line":28,"kind":"may","tools":["read_page"],"when":[],"approver":null},{"text":"May not change the address.","line":29,"kind":"may not","tools":["change_address"],"when":[],"approver":null}],"invariants":[{"text":"No more goes back than was paid.","line":32,"check":{"source":"refunds.total <= order.total","bound":{},"facts":["order","refunds"],"inputs":["order_id"],"uses":[]},"guard":null}],"limits":[{"text":"At most 50 calls of issue_refund per day, across all runs.","line":35,"tool":"issue_refund","at_most":50.0,"argument":null,"window":86400.0,"for_each":null,"shared":true}],"budgets":{"proposals":102,"tokens":1000000,"dollars":10.0,"seconds":2592000.0,"finish_by":null,"idle_proposals":5,"approval_seconds":604800.0,"question_seconds":604800.0,"escalation_seconds":604800.0,"accept_provisional":false,"stated":{}},"failure":[{"text":"Tool failure: undo.","line":38,"cause":"tool failure","precondition":null,"response":{"action":"undo","role":null,"times":1}}],"facts":{"emails":{"name":"emails","tool":"sent_emails","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"order":{"name":"order","tool":"get_order","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false},"refunds":{"name":"refunds","tool":"refund_summary","args":{"order_id":{"source":"inputs.order_id","bound":{},"facts":[],"inputs":["order_id"],"uses":[]}},"for_each":null,"fresh":null,"as_of":null,"agrees":null,"private":false,"sensitive":false}},"tools":{"add_tag":{"name":"add_tag","kind":"effect","description":"Tags the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"tag":{"type":"string"}},"required":["order_id","tag"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"undo":{"timeout":20.0,"idempotent":true,"lookup":false,"settle":null},"resource":null,"changes":["tags"],"predicts":{},"sensitive":[]},"change_address":{"name":"change_address","kind":"effect","description":"Changes where the order''s emails go.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"email":{"type":"string"}},"required":["order_id","email"],"type":"object"},"returns":{"type":"null"},"recovery":{"timeout":30.0,"idempotent":true,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["order"],"predicts":{},"sensitive":[]},"get_order":{"name":"get_order","kind":"read","description":"The order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"anyOf":[{"additionalProperties":true,"type":"object"},{"type":"null"}]},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"issue_refund":{"name":"issue_refund","kind":"effect","description":"Pays money back, twice if it is asked twice.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"amount":{"type":"number"},"reason":{"default":"goodwill","type":"string"}},"required":["order_id","amount"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":true,"settle":0.2},"undo":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"resource":"''order:'' + args.order_id","changes":["refunds"],"predicts":{"refunds":"{''total'': refunds.total + args.amount}"},"sensitive":[],"shows_defaults":true},"read_page":{"name":"read_page","kind":"read","description":"A page of the catalogue, `size` characters long.","parameters":{"additionalProperties":false,"properties":{"number":{"type":"integer"},"size":{"default":10,"type":"integer"}},"required":["number"],"type":"object"},"returns":{"type":"string"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[],"shows_defaults":true},"refund_summary":{"name":"refund_summary","kind":"read","description":"How much of the order has been refunded.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]},"send_email":{"name":"send_email","kind":"effect","description":"Can be neither recalled nor looked up.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"},"to":{"type":"string"},"body":{"type":"string"}},"required":["order_id","to","body"],"type":"object"},"returns":{"additionalProperties":true,"type":"object"},"recovery":{"timeout":20.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":["emails"],"predicts":{},"sensitive":[]},"sent_emails":{"name":"sent_emails","kind":"read","description":"The emails about the order.","parameters":{"additionalProperties":false,"properties":{"order_id":{"type":"string"}},"required":["order_id"],"type":"object"},"returns":{"items":{"additionalProperties":true,"type":"object"},"type":"array"},"recovery":{"timeout":30.0,"idempotent":false,"lookup":false,"settle":null},"undo":null,"resource":null,"changes":null,"predicts":{},"sensitive":[]}},"predictions":{"issue_refund":{"refunds":{"source":"{''total'': refunds.total + args.amount}","bound":{},"facts":["refunds"],"inputs":["order_id"],"uses":["args"]}}}}');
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
INSERT INTO "remit_entries" VALUES('refund-2aa32e5b9e',1,1.79872006596839499473e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A1"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','f9459cb58676f3b31d59f309daaa427d34fd9b3bf5b266785cdaf072f48c1f39');
INSERT INTO "remit_entries" VALUES('refund-2aa32e5b9e',2,1.79872006598441100118e+09,'entry','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T12:27:45.974947Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T12:27:45.974947Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','5197e943df629858178b2782cb2721739075ce58baa164e402356970fb006e67');
INSERT INTO "remit_entries" VALUES('refund-2aa32e5b9e',3,1.79872006598756909367e+09,'state','{"cause":"work_resumed","state":"executing"}','faf0d61703d7073628600bdee0b8b94ee799539c2ff6dd4b4bbf1c96e6b54054');
INSERT INTO "remit_entries" VALUES('refund-2aa32e5b9e',4,1.79872006598756909367e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A1"},"kind":"call","tool":"issue_refund"},"serial":1}','5b6f50f1d7c6c50458fc2dcd69663f1423316e069ee4c71fc6b551aff19b7857');
INSERT INTO "remit_entries" VALUES('refund-2aa32e5b9e',5,1.79872006600560688975e+09,'decision','{"call":{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-31T12:27:45.994960Z","principal":"sam","steps":{},"usage":{"0":"0"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T12:27:45.991850Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T12:27:45.991850Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"39b06049-dc41-54fe-a57d-aa9f827ffbe9","revision":4,"votes":[]}','0e94f3b161e9cc4e212ddf695556ded1816cc9aecd36a43122f3dc289bf1c27f');
INSERT INTO "remit_entries" VALUES('refund-2aa32e5b9e',6,1.79872006601430511471e+09,'intent','{"attempt":1,"kind":"effect","operation":"39b06049-dc41-54fe-a57d-aa9f827ffbe9","tool":"issue_refund"}','c2d563d094b60d05bb659b5bb03f62979dd4d80baa6e56df4e1e71d8c2c8adaa');
INSERT INTO "remit_entries" VALUES('refund-2aa32e5b9e',7,1.798720066021269083e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"39b06049-dc41-54fe-a57d-aa9f827ffbe9","outcome":"committed","result":{"amount":30,"id":1,"operation_id":"39b06049-dc41-54fe-a57d-aa9f827ffbe9","order_id":"A1","void":0},"source":"tool","tool":"issue_refund"}','90b3ea516e754cd99eec7b299766ed3aa33a8032552c185f58ace26e24d7454a');
INSERT INTO "remit_entries" VALUES('refund-2aa32e5b9e',8,1.79872006602619910237e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T12:27:46.022175Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T12:27:46.022175Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','f3d5f8cbbb93a96dfdeeb0edf6a81782e51ead7d808514c557eb38986efd9a01');
INSERT INTO "remit_entries" VALUES('refund-2aa32e5b9e',9,1.798720066029088974e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"serial":2}','8920ef11de6d4e57fe958f8c9240aa0b669d400765346db06cc72becde0399f7');
INSERT INTO "remit_entries" VALUES('refund-2aa32e5b9e',10,1.79872006603709506987e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-31T12:27:46.034781Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T12:27:46.031847Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T12:27:46.031847Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"73e9323a-c2f3-57ac-9e9e-0f77c7410892","revision":4,"votes":[]}','ba73406de8fcd0fd55265f29324cba4148037382ce8c17f0077f83b5fdee73ef');
INSERT INTO "remit_entries" VALUES('refund-2aa32e5b9e',11,1.79872006603883099551e+09,'intent','{"attempt":1,"kind":"effect","operation":"73e9323a-c2f3-57ac-9e9e-0f77c7410892","tool":"send_email"}','06ab53cac548accd5f8c3ad0d27b4b65719c95700f26db607e1681e77520bdf1');
INSERT INTO "remit_entries" VALUES('refund-2aa32e5b9e',12,1.79872006604237389564e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"73e9323a-c2f3-57ac-9e9e-0f77c7410892","outcome":"committed","result":{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"},"source":"tool","tool":"send_email"}','0b246cf2dc31cbf88246f6124f4c8f78a62a82f6d60f8503176268a6fe411876');
INSERT INTO "remit_entries" VALUES('refund-2aa32e5b9e',13,1.79872006604661607747e+09,'check','{"facts":{"order":{"args":{"order_id":"A1"},"at":"2026-12-31T12:27:46.043224Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T12:27:46.043224Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":[]}','f1dd8860006f4108ce8a0876ba9aabc6fb9457a4d9c51a78d8036c671cd1b238');
INSERT INTO "remit_entries" VALUES('refund-2aa32e5b9e',14,1.79872006605760288234e+09,'verification','{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A1"},"now":"2026-12-31T12:27:46.052645Z","principal":"sam","steps":{},"usage":{}},"facts":{"emails":{"args":{"order_id":"A1"},"at":"2026-12-31T12:27:46.047537Z","error":null,"tool":"sent_emails","value":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}]},"order":{"args":{"order_id":"A1"},"at":"2026-12-31T12:27:46.047537Z","error":null,"tool":"get_order","value":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0}},"refunds":{"args":{"order_id":"A1"},"at":"2026-12-31T12:27:46.047537Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"faults":[],"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"outputs":{},"result":"verified"}','d2e933815c2b821817294d599a96fdd45c8d79d347f7bec1c349c1e46d098345');
INSERT INTO "remit_entries" VALUES('refund-2aa32e5b9e',15,1.79872006605760288234e+09,'exit','{"exit":"complete","handoff":{"account":null,"cause":null,"evidence":{"emails":[{"body":"Refunded.","order_id":"A1","recipient":"a1@example.com"}],"order":{"email":"a1@example.com","id":"A1","note":"","status":"delivered","total":80.0},"refunds":{"total":30.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"met","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"met","text":"The customer has heard."}],"next":null,"questions":[],"reason":"every goal is met","skipped":false,"standing":[{"args":{"amount":30.0,"order_id":"A1","reason":"goodwill"},"operation":"39b06049-dc41-54fe-a57d-aa9f827ffbe9","reversible":true,"run":"refund-2aa32e5b9e","tool":"issue_refund"},{"args":{"body":"Refunded.","order_id":"A1","to":"a1@example.com"},"operation":"73e9323a-c2f3-57ac-9e9e-0f77c7410892","reversible":false,"run":"refund-2aa32e5b9e","tool":"send_email"}],"undone":[],"unknown":[]},"outputs":{},"state":"completed","verification":"verified"}','a366c517edcb3d036972de6c733f1cc51635bfbe745a1847b045346695e5dfbb');
INSERT INTO "remit_entries" VALUES('refund-b946684047',1,1.79872006607378888127e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":30,"order_id":"A4"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','bfd81c69078b0456e70a241d24d3acb777ae3132f7b50d31120e68fee99d0936');
INSERT INTO "remit_entries" VALUES('refund-b946684047',2,1.79872006607940196996e+09,'entry','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T12:27:46.075789Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T12:27:46.075789Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','2522ab360cd661d93d739b41649fd3e0753f6dc19b5607e5636a3aee39b132be');
INSERT INTO "remit_entries" VALUES('refund-b946684047',3,1.79872006608059501649e+09,'state','{"cause":"work_resumed","state":"executing"}','264574c84978fb109ceab4d43a33cba678b68cab5a0514b4b9c3d6c0c0de7f1c');
INSERT INTO "remit_entries" VALUES('refund-b946684047',4,1.79872006608059501649e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":30,"order_id":"A4"},"kind":"call","tool":"issue_refund"},"serial":1}','7d1684f3a5b647665cb9be52b60dca9fe518bf457c62727bba1b7e72bba40d52');
INSERT INTO "remit_entries" VALUES('refund-b946684047',5,1.79872006608689498905e+09,'decision','{"call":{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"allow","gate":{"approvers":[],"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"because":["May refund up to $100."],"decision":"allow","forbidden":false,"instead":[],"lines":[24],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-31T12:27:46.085527Z","principal":"sam","steps":{},"usage":{"0":"1"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T12:27:46.082676Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T12:27:46.082676Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"b8acad60-46f2-5439-8bd0-df10e0aee5d6","revision":4,"votes":[]}','2dc69a3df712779a50835dd1c1724c83ca27542d3bfb6c441be1c88e1fc8f1c9');
INSERT INTO "remit_entries" VALUES('refund-b946684047',6,1.79872006608855891226e+09,'intent','{"attempt":1,"kind":"effect","operation":"b8acad60-46f2-5439-8bd0-df10e0aee5d6","tool":"issue_refund"}','eaf28cfbe0ca2ec90cc206e1ed0a9ab81da902ffa22876f7e8990dc3eaa4d360');
INSERT INTO "remit_entries" VALUES('refund-b946684047',7,1.79872006609201788899e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"b8acad60-46f2-5439-8bd0-df10e0aee5d6","outcome":"committed","result":{"amount":30,"id":2,"operation_id":"b8acad60-46f2-5439-8bd0-df10e0aee5d6","order_id":"A4","void":0},"source":"tool","tool":"issue_refund"}','0d7e01604648665f74526e2002c002dca7d20c1a0fe4790a6bded906137f8908');
INSERT INTO "remit_entries" VALUES('refund-b946684047',8,1798720066.09605,'check','{"facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T12:27:46.092868Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T12:27:46.092868Z","error":null,"tool":"refund_summary","value":{"total":30.0}}},"spent":["No money has gone back."]}','8c940dec39ab698bd461f7efcf9cd29ef8a4f84d6880181c661dd8cc64d2f0c7');
INSERT INTO "remit_entries" VALUES('refund-b946684047',9,1.79872006609857392313e+09,'proposal','{"by":"steps","proposal":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"serial":2}','053efea3b184c7b76c99ee875e0dc740cdf9c822ff30785e4d67e8ae7676aa79');
INSERT INTO "remit_entries" VALUES('refund-b946684047',10,1.79872006610494089128e+09,'decision','{"call":{"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"kind":"call","tool":"send_email"},"decision":"allow","gate":{"approvers":[],"args":{"body":"Refunded.","order_id":"A4","to":"a4@example.com"},"because":["May email the customer, without approval."],"decision":"allow","forbidden":false,"instead":[],"lines":[26],"tool":"send_email"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":30,"order_id":"A4"},"now":"2026-12-31T12:27:46.103762Z","principal":"sam","steps":{},"usage":{}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A4"},"at":"2026-12-31T12:27:46.100933Z","error":null,"tool":"get_order","value":{"email":"a4@example.com","id":"A4","note":"","status":"delivered","total":5000.0}},"refunds":{"args":{"order_id":"A4"},"at":"2026-12-31T12:27:46.100933Z","error":null,"tool":"refund_summary","value":{"total":30.0}}}}],"obstacle":null,"operation":"45312ea3-77da-5e0e-a2d3-2abf21471ebc","revision":4,"votes":[]}','415a4e113602872da533006ec36ec69dcd2b1e19b3312c9479bda0c416e738d0');
INSERT INTO "remit_entries" VALUES('refund-b946684047',11,1.79872006610644388194e+09,'intent','{"attempt":1,"kind":"effect","operation":"45312ea3-77da-5e0e-a2d3-2abf21471ebc","tool":"send_email"}','3fc59f11a1a1850922350d8ae7a55fd9e524d88aab5b16b5f20cc1f4b0bdcd0b');
INSERT INTO "remit_entries" VALUES('refund-b946684047',12,1.79872006611083388332e+09,'receipt','{"attempt":1,"ended":true,"error":"the shop said no","operation":"45312ea3-77da-5e0e-a2d3-2abf21471ebc","outcome":"refused","result":null,"source":"tool","tool":"send_email"}','7f111a987a548f01c0550d54a1f61527c7a100f1aecdbb5074e184ec5ced2a99');
INSERT INTO "remit_entries" VALUES('refund-b946684047',13,1.79872006611083388332e+09,'trouble','{"cause":"tool failure","reason":"send_email did nothing: the shop said no","response":"undo"}','649f338781f81e24b4a577b151a043c28c0d2f13ba36fca046d71f7090cec614');
INSERT INTO "remit_entries" VALUES('refund-b946684047',14,1.79872006611083388332e+09,'state','{"cause":"undo_started","state":"compensating"}','9271e6d48e5eacc437f80cf63aea72311987e10efac6da6835502bec1d974943');
INSERT INTO "remit_entries" VALUES('refund-b946684047',15,1.79872006611566495897e+09,'undo','{"of_run":"refund-b946684047","operation":"1a931812-9839-5688-b418-a3cee1499d2a","tool":"issue_refund","undoes":"b8acad60-46f2-5439-8bd0-df10e0aee5d6"}','f5447fd8573255ce93575ee1e2b3b3a4a99493eb4298669d8b03b13f8a226502');
INSERT INTO "remit_entries" VALUES('refund-b946684047',16,1.7987200661171441078e+09,'intent','{"attempt":1,"kind":"undo","operation":"1a931812-9839-5688-b418-a3cee1499d2a","tool":"issue_refund"}','84df98a4798e84d9111bd8600e2559bd52b87dd69f45693d14281ae73850be73');
INSERT INTO "remit_entries" VALUES('refund-b946684047',17,1.79872006612117791178e+09,'receipt','{"attempt":1,"ended":true,"error":null,"operation":"1a931812-9839-5688-b418-a3cee1499d2a","outcome":"committed","result":null,"source":"tool","tool":"issue_refund"}','3829aa602b10a67ded56d3f4ff3c4ea52f8f66409e6c433bea43025b623f03d4');
INSERT INTO "remit_entries" VALUES('refund-b946684047',18,1.79872006612931799891e+09,'exit','{"exit":"failure","handoff":{"account":null,"cause":"tool failure","evidence":{"emails":[],"refunds":{"total":0.0}},"goals":[{"judged_by":null,"line":15,"reason":"","status":"unmet","text":"The amount has gone back."},{"judged_by":null,"line":16,"reason":"","status":"unmet","text":"The customer has heard."}],"next":"an operator","questions":[],"reason":"send_email did nothing: the shop said no","skipped":false,"standing":[],"undone":[{"args":{"amount":30.0,"order_id":"A4","reason":"goodwill"},"operation":"b8acad60-46f2-5439-8bd0-df10e0aee5d6","reversible":true,"run":"refund-b946684047","tool":"issue_refund"}],"unknown":[]},"outputs":null,"state":"failed","verification":null}','e1b25ee8c0fc85a1cff81ce9bab7fdbb80f36667feff0ef5a063144fd84421bb');
INSERT INTO "remit_entries" VALUES('refund-9e491234e2',1,1.79872006613434100158e+09,'admitted','{"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","executor":"steps","inputs":{"amount":400,"order_id":"A2"},"parent_id":null,"principal":"sam","spec":"refund","state":"pending","version":"6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91"}','f589449e8214188b2734cada10eb6817753b89c8178cf4c517f2e020e9409c76');
INSERT INTO "remit_entries" VALUES('refund-9e491234e2',2,1.79872006613948106764e+09,'entry','{"facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-31T12:27:46.136193Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-31T12:27:46.136193Z","error":null,"tool":"refund_summary","value":{"total":0.0}}},"holds":{"No money has gone back.":true,"No more goes back than was paid.":true,"The order is delivered.":true,"The order is on file.":true},"state":"ready"}','81378ba2ceec8b1d1e3fcbc7834a5fcd1caf45f52692be93cdc42f5f36d02ae0');
INSERT INTO "remit_entries" VALUES('refund-9e491234e2',3,1.7987200661406269074e+09,'state','{"cause":"work_resumed","state":"executing"}','493ef3280c2d6d5fc266fff946e58ff0590993bce2752454749b5852ac0b4dcf');
INSERT INTO "remit_entries" VALUES('refund-9e491234e2',4,1.7987200661406269074e+09,'proposal','{"by":"steps","proposal":{"args":{"amount":400,"order_id":"A2"},"kind":"call","tool":"issue_refund"},"serial":1}','5669743010687ced7b3ece3d81bc178ab18293704b8b866be540183e7ced64da');
INSERT INTO "remit_entries" VALUES('refund-9e491234e2',5,1.79872006614854907987e+09,'decision','{"call":{"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"kind":"call","tool":"issue_refund"},"decision":"escalate","gate":{"approvers":[{"count":1,"role":"finance"}],"args":{"amount":400.0,"order_id":"A2","reason":"goodwill"},"because":["May refund up to $1,000, with approval from finance."],"decision":"escalate","forbidden":false,"instead":[],"lines":[25],"tool":"issue_refund"},"grounds":[{"context":{"closing":false,"history":[],"inputs":{"amount":400,"order_id":"A2"},"now":"2026-12-31T12:27:46.145390Z","principal":"sam","steps":{},"usage":{"0":"2"}},"edition":"ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26","facts":{"order":{"args":{"order_id":"A2"},"at":"2026-12-31T12:27:46.142642Z","error":null,"tool":"get_order","value":{"email":"a2@example.com","id":"A2","note":"","status":"delivered","total":900.0}},"refunds":{"args":{"order_id":"A2"},"at":"2026-12-31T12:27:46.142642Z","error":null,"tool":"refund_summary","value":{"total":0.0}}}}],"obstacle":null,"operation":"5d0dccd3-e43b-5e58-a7bf-02c09fc95f43","revision":4,"votes":[]}','901a589f08ee4af7da783a765c7dceef85c91df9a13b0dc8f48f8701abc49afd');
INSERT INTO "remit_entries" VALUES('refund-9e491234e2',6,1.79872006614854907987e+09,'request','{"approvers":[{"count":1,"role":"finance"}],"claim":null,"deadline":1799324866.1457856,"digest":"e7808f847e2583669ba02cb450f7f79b63a70a1fd77f4f7b5f0ae1c8cf131e0b","id":"req-a35350f98dcb","input":null,"kind":"approval","operation_id":"5d0dccd3-e43b-5e58-a7bf-02c09fc95f43","role":"finance","text":"Approve issue_refund?","verbs":["approve","reject"]}','36b9635ed46bc8ce4ebe18c7ac400c2139e691e1b7a672e41cca21e51e20e62a');
INSERT INTO "remit_entries" VALUES('refund-9e491234e2',7,1.79872006614854907987e+09,'state','{"cause":"person_needed","state":"escalated"}','949a8acd7b713c1e6c18057f5d7f2748fa7cab62a3cb13569330983b6e54db1b');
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
INSERT INTO "remit_handoffs" VALUES('refund-b946684047','refund','send_email did nothing: the shop said no',NULL,'open',1798720066.12707,NULL,NULL);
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
INSERT INTO "remit_meta" VALUES('id','32c3197af64e');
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
INSERT INTO "remit_operations" VALUES('39b06049-dc41-54fe-a57d-aa9f827ffbe9','refund-2aa32e5b9e','refund-2aa32e5b9e',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A1","amount":30.0,"reason":"goodwill"}',1,1.79872006599541425699e+09,'allow','["May refund up to $100."]','[]','order:A1',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79872006601189041142e+09,NULL,'committed',NULL,1.79872006601828956606e+09,'{"id":1,"order_id":"A1","amount":30,"operation_id":"39b06049-dc41-54fe-a57d-aa9f827ffbe9","void":0}','[]',0,1);
INSERT INTO "remit_operations" VALUES('73e9323a-c2f3-57ac-9e9e-0f77c7410892','refund-2aa32e5b9e','refund-2aa32e5b9e',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A1","to":"a1@example.com","body":"Refunded."}',0,1.79872006603538441655e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1.79872006603851461413e+09,NULL,'committed',NULL,1.79872006604178047177e+09,'{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}','[]',0,2);
INSERT INTO "remit_operations" VALUES('b8acad60-46f2-5439-8bd0-df10e0aee5d6','refund-b946684047','refund-b946684047',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',1,1.79872006608592295649e+09,'allow','["May refund up to $100."]','[]','order:A4',1,NULL,1,0,0,NULL,3,'1 elsewhere',1.79872006608813619615e+09,NULL,'undone',NULL,1.79872006612033772474e+09,'{"id":2,"order_id":"A4","amount":30,"operation_id":"b8acad60-46f2-5439-8bd0-df10e0aee5d6","void":0}','[]',0,1);
INSERT INTO "remit_operations" VALUES('45312ea3-77da-5e0e-a2d3-2abf21471ebc','refund-b946684047','refund-b946684047',2,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'send_email','{"order_id":"A4","to":"a4@example.com","body":"Refunded."}',0,1.79872006610435962673e+09,'allow','["May email the customer, without approval."]','[]',NULL,0,NULL,1,0,0,NULL,7,'1 elsewhere',1798720066.1061,NULL,'refused','the shop said no',1.79872006610856413838e+09,NULL,'[]',0,2);
INSERT INTO "remit_operations" VALUES('1a931812-9839-5688-b418-a3cee1499d2a','refund-b946684047','refund-b946684047',3,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','undo','b8acad60-46f2-5439-8bd0-df10e0aee5d6','issue_refund','{"order_id":"A4","amount":30.0,"reason":"goodwill"}',0,1798720066.11199,'allow','["undo after: tool failure"]','[]','order:A4',0,NULL,1,0,0,NULL,9,'1 elsewhere',1.79872006611676502228e+09,NULL,'committed',NULL,1.79872006612033772474e+09,NULL,'[]',0,NULL);
INSERT INTO "remit_operations" VALUES('5d0dccd3-e43b-5e58-a7bf-02c09fc95f43','refund-9e491234e2','refund-9e491234e2',1,NULL,'ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','effect',NULL,'issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,1.79872006614578557014e+09,'escalate','["May refund up to $1,000, with approval from finance."]','[]','order:A2',0,NULL,0,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',0,1);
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
INSERT INTO "remit_requests" VALUES('req-a35350f98dcb','refund-9e491234e2','refund-9e491234e2','refund','approval','finance',1,1.79872006614578557014e+09,1.79932486614578557009e+09,'Approve issue_refund?',NULL,'["approve","reject"]',NULL,'5d0dccd3-e43b-5e58-a7bf-02c09fc95f43','issue_refund','{"order_id":"A2","amount":400.0,"reason":"goodwill"}',1,'e7808f847e2583669ba02cb450f7f79b63a70a1fd77f4f7b5f0ae1c8cf131e0b','["May refund up to $1,000, with approval from finance."]','{"order":{"value":{"id":"A2","status":"delivered","total":900.0,"email":"a2@example.com","note":""},"error":null,"tool":"get_order","args":{"order_id":"A2"},"at":"2026-12-31T12:27:46.142642Z"},"refunds":{"value":{"total":0.0},"error":null,"tool":"refund_summary","args":{"order_id":"A2"},"at":"2026-12-31T12:27:46.142642Z"}}','[{"role":"finance","count":1}]','[]','open',NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "remit_runs" VALUES('refund-2aa32e5b9e','refund-2aa32e5b9e@remit-32c3197af64e','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','01a46e57221daaff21f9690c779f49772b11c73c5c8055b3d3d2775f36b34aed','{"order_id":"A1","amount":30}',0,1.79872006595671653748e+09,'refund-2aa32e5b9e',NULL,0,0,0,'completed',10,NULL,1.79872006605394506458e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798720065.983195,"deadline":1801312065.983195,"held":[],"ended":[2],"spent":[2],"assumed":[],"unchecked":null},"alarms":{"since":1798720065.9567165,"due":null,"late":false,"reminders":{}},"place":{"position":2,"step_states":{"1":"done","2":"done"},"assigned_until":null,"assigned_after":0,"call":0,"counted":2,"parked":{},"step_began":null,"guarded":null,"opened":[],"chosen":{},"timers":{},"rounds":0,"repeats":0,"uncounted":[],"is_last_round":false,"exhausted":false,"has_children":false,"halted":false},"batch":{"asked":[],"listed":[],"decided":null,"grants":[],"struck":{}},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"replaced":{},"steps":{},"facts":{},"kept":[],"taken_back":[],"taken_back_above":[],"follows":false,"by_hand":null,"left_behind_at":0.0,"relied_on":{}},"cleanup":{"inputs":null,"began":null,"ended":null,"left":null,"escalation":null,"cancel":null,"given_up":[],"changes":[],"failing_since":null,"request":null},"turns":{"last":0,"serial":2,"pending":null,"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"aside":{"calls":[],"active_at":null},"spending":{"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"retrying_since":{},"cancelled":false,"ending":null,"undoing":false},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false},"rules":null,"versions":[]}',NULL,'{"length":15,"hash":"a366c517edcb3d036972de6c733f1cc51635bfbe745a1847b045346695e5dfbb","signature":"2fc4a2deb7109b5f5b3606de99baa6a6c57fa480ac2ed02a61c671b889e39b4bb0fc029a0daf0cb2b36c3041a121417033288b4ef2f8a173591444764707360a","seed":""}',1,'complete','verified','{}','{"reason":"every goal is met","cause":null,"goals":[{"text":"The amount has gone back.","line":15,"status":"met","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"met","reason":"","judged_by":null}],"evidence":{"emails":[{"order_id":"A1","recipient":"a1@example.com","body":"Refunded."}],"order":{"id":"A1","status":"delivered","total":80.0,"email":"a1@example.com","note":""},"refunds":{"total":30.0}},"standing":[{"run":"refund-2aa32e5b9e","tool":"issue_refund","args":{"order_id":"A1","amount":30.0,"reason":"goodwill"},"operation":"39b06049-dc41-54fe-a57d-aa9f827ffbe9","reversible":true},{"run":"refund-2aa32e5b9e","tool":"send_email","args":{"order_id":"A1","to":"a1@example.com","body":"Refunded."},"operation":"73e9323a-c2f3-57ac-9e9e-0f77c7410892","reversible":false}],"undone":[],"unknown":[],"questions":[],"next":null,"account":null,"skipped":false}','[]',NULL,0);
INSERT INTO "remit_runs" VALUES('refund-b946684047','refund-b946684047@remit-32c3197af64e','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','1430341f95c1cfce3b2db25cea6824e6e92b0d4e188598d495c183c29a9440a9','{"order_id":"A4","amount":30}',0,1.79872006607163190845e+09,'refund-b946684047',NULL,0,0,0,'failed',12,NULL,1798720066.12707,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798720066.0791717,"deadline":1801312066.0791717,"held":[0,1],"ended":[2],"spent":[2],"assumed":[],"unchecked":null},"alarms":{"since":1798720066.071632,"due":null,"late":false,"reminders":{}},"place":{"position":1,"step_states":{"1":"done","2":"failed"},"assigned_until":2,"assigned_after":0,"call":0,"counted":1,"parked":{},"step_began":null,"guarded":null,"opened":[],"chosen":{},"timers":{},"rounds":0,"repeats":0,"uncounted":[],"is_last_round":false,"exhausted":false,"has_children":false,"halted":false},"batch":{"asked":[],"listed":[],"decided":null,"grants":[],"struck":{}},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"replaced":{},"steps":{},"facts":{},"kept":[],"taken_back":[],"taken_back_above":[],"follows":false,"by_hand":null,"left_behind_at":0.0,"relied_on":{}},"cleanup":{"inputs":null,"began":null,"ended":null,"left":null,"escalation":null,"cancel":null,"given_up":[],"changes":[],"failing_since":null,"request":null},"turns":{"last":0,"serial":3,"pending":null,"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"aside":{"calls":[],"active_at":null},"spending":{"proposals":2,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"retrying_since":{},"cancelled":false,"ending":{"cause":"tool failure","reason":"send_email did nothing: the shop said no","precondition":null,"input":null,"exit":null,"response":null},"undoing":true},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false},"rules":null,"versions":[]}',NULL,'{"length":18,"hash":"e1b25ee8c0fc85a1cff81ce9bab7fdbb80f36667feff0ef5a063144fd84421bb","signature":"60bfa75962e401ed21c2a4600fce0c6765b4066f27b576ddfe1b6387161bad2284047d12e267b17201eca492ff37581ef5287e9061ba2f9e139ba65af653050d","seed":""}',1,'failure',NULL,NULL,'{"reason":"send_email did nothing: the shop said no","cause":"tool failure","goals":[{"text":"The amount has gone back.","line":15,"status":"unmet","reason":"","judged_by":null},{"text":"The customer has heard.","line":16,"status":"unmet","reason":"","judged_by":null}],"evidence":{"emails":[],"refunds":{"total":0.0}},"standing":[],"undone":[{"run":"refund-b946684047","tool":"issue_refund","args":{"order_id":"A4","amount":30.0,"reason":"goodwill"},"operation":"b8acad60-46f2-5439-8bd0-df10e0aee5d6","reversible":true}],"unknown":[],"questions":[],"next":"an operator","account":null,"skipped":false}','[]',NULL,0);
INSERT INTO "remit_runs" VALUES('refund-9e491234e2','refund-9e491234e2@remit-32c3197af64e','first','refund','6a7ee33c79aefe3b26c5122d93cdf1c75458d8eae6e4d18be2ad387d55694f91','ae642f53ac7166d3e8c584a28ff07ff04042cb6264446a2672894a6d0d788d26','sam','steps','46db7f74e30da00f6b22ed90adb930ae8650f565a3702edb68f5f4a5ba2dd3c2','{"order_id":"A2","amount":400}',0,1.79872006613244748117e+09,'refund-9e491234e2',NULL,0,0,0,'escalated',3,'{"do":"collect","summary":"Waiting for finance: approval req-a35350f98dcb","wait":604800.0,"tool":"issue_refund","request":"req-a35350f98dcb","role":"finance","children":[],"suspended":false,"idle":false}',1.79872006614578557014e+09,'{"checks":{"entered":true,"revision":0,"queue_exempt":false,"began":1798720066.1392717,"deadline":1801312066.1392717,"held":[],"ended":[],"spent":[],"assumed":[],"unchecked":null},"alarms":{"since":1798720066.1324475,"due":null,"late":false,"reminders":{}},"place":{"position":0,"step_states":{"1":"running"},"assigned_until":2,"assigned_after":0,"call":0,"counted":0,"parked":{},"step_began":null,"guarded":null,"opened":[],"chosen":{},"timers":{},"rounds":0,"repeats":0,"uncounted":[],"is_last_round":false,"exhausted":false,"has_children":false,"halted":false},"batch":{"asked":[],"listed":[],"decided":null,"grants":[],"struck":{}},"redo":{"amended":{},"is_taking_over":false,"keep":false,"redoes_tolerated":false,"settled_at":0.0,"earlier":{},"replaced":{},"steps":{},"facts":{},"kept":[],"taken_back":[],"taken_back_above":[],"follows":false,"by_hand":null,"left_behind_at":0.0,"relied_on":{}},"cleanup":{"inputs":null,"began":null,"ended":null,"left":null,"escalation":null,"cancel":null,"given_up":[],"changes":[],"failing_since":null,"request":null},"turns":{"last":0,"serial":1,"pending":{"serial":1,"proposal":{"kind":"call","tool":"issue_refund","args":{"order_id":"A2","amount":400}},"turn":null,"closing":false,"goal":null,"gated":true,"edited_by":null,"votes":[],"votes_digest":null,"votes_expire":0.0,"refilled":false,"repeats":null,"is_resent":false,"lapses":0,"feedback":null},"task":null,"answers":[],"account":null,"done_turn":null},"idling":{"recent":[],"evidence":[],"idle":0,"warned":false},"sending":{"operation":null,"in_doubt":false,"lease_since":null,"checking":null,"presumed":null,"plain_receipt":null},"backoff":{"consecutive_failures":0,"throttles":0,"not_before":null},"aside":{"calls":[],"active_at":null},"spending":{"proposals":1,"tokens":0,"tokens_estimated":false,"dollars":0.0,"priced":true,"faults":[]},"goals":{"states":[],"judgements":{},"judging":null,"closed":[],"provisional":[]},"failures":{"asked_about":null,"escalated":false,"retries":{},"retrying_since":{},"cancelled":false,"ending":null,"undoing":false},"workflow":{"retired":[],"reset":false,"is_behind":false,"last_signal":["",0],"signals_refused":0,"uncounted":[]},"people":{"involved":[],"scheduled":false,"starter_unknown":false},"rules":null,"versions":[]}',NULL,'{"length":7,"hash":"949a8acd7b713c1e6c18057f5d7f2748fa7cab62a3cb13569330983b6e54db1b","signature":"5484e42de0f55641d37f09fe27ef6a1cd59f7ed57cc61a01dbf419acb53683673ca63e4817c509c462225f06bba0ca83ea09106f05d7c4be08fc5bfa0b835a00","seed":""}',0,NULL,NULL,NULL,NULL,'[]',NULL,0);
CREATE TABLE remit_schema (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT remit_schema_pkc PRIMARY KEY (version_num)
);
INSERT INTO "remit_schema" VALUES('0007');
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
INSERT INTO "remit_terms" VALUES('request',':due:0400cec5','req-a35350f98dcb');
INSERT INTO "remit_terms" VALUES('run',':due:4a6eb8e8','refund-2aa32e5b9e');
INSERT INTO "remit_terms" VALUES('run',':due:fefedcad','refund-9e491234e2');
INSERT INTO "remit_terms" VALUES('run',':due:6dd0ce41','refund-b946684047');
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
COMMIT;
