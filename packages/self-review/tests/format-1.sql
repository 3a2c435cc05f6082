-- self-review.sqlite, as commit 7b74a0f wrote it.
PRAGMA user_version = 1;
CREATE TABLE records (id TEXT PRIMARY KEY, session_id TEXT NOT NULL, turn INTEGER NOT NULL, at INTEGER NOT NULL, mark TEXT, draft TEXT, edits TEXT);
CREATE INDEX records_by_turn ON records (session_id, turn);
CREATE INDEX records_undelivered ON records (session_id) WHERE mark IS NULL;
CREATE INDEX records_with_text ON records (at) WHERE draft IS NOT NULL;
CREATE TABLE switches (session_id TEXT PRIMARY KEY, enabled INTEGER NOT NULL);

INSERT INTO records VALUES ('f6788eea-b160-4980-935d-1660a30fc8c1', 'session-marked', 1, 1798791314003, '{"state":"checked","model":"scripted/main","ms":15}', NULL, NULL);
INSERT INTO records VALUES ('a7efc3d3-6670-4327-8520-b94d66d08090', 'session-marked', 2, 1798791314316, '{"state":"corrected","model":"scripted/main","ms":4}', 'The three orders are for 18.00, 50.00 and 64.50. Together they come to 122.50 before shipping, and the last of the three is the largest.', '[{"find":"come to 122.50","replace":"come to 132.50","reason":"18.00 + 50.00 + 64.50 = 132.50","at":63}]');
INSERT INTO records VALUES ('8e9c65f0-7146-46f6-85e6-0d2c858070c3', 'session-marked', 3, 1798791314625, '{"state":"unchecked","cause":"auth","detail":"HTTP 401: Bad key"}', NULL, NULL);
INSERT INTO records VALUES ('a40e729a-cec7-45a8-b188-9cb8a57752db', 'session-marked', 4, 1798791314932, '{"state":"unchecked","cause":"short"}', NULL, NULL);
INSERT INTO records VALUES ('45e1ef7b-88c9-4680-beff-fbfa51a8c4e1', 'session-marked', 5, 1798791315283, '{"state":"suggested","model":"scripted/main","ms":4}', 'The three orders are for 18.00, 50.00 and 64.50. Together they come to 122.50 before shipping, and the last of the three is the largest.', '[{"find":"come to 122.50","replace":"come to 132.50","reason":"18.00 + 50.00 + 64.50 = 132.50","at":63}]');
INSERT INTO records VALUES ('2757d480-48c7-459a-8067-2a4d0b4011ec', 'session-stopped', 1, 1798791315647, NULL, 'The three orders are for 18.00, 50.00 and 64.50. Together they come to 122.50 before shipping, and the last of the three is the largest.', NULL);
INSERT INTO records VALUES ('81f7dead-5b7e-4e2f-ae1e-c6df1e6f62c1', 'session-crashed', 1, 1798791315851, NULL, 'The three orders are for 18.00, 50.00 and 64.50. Together they come to 122.50 before shipping, and the last of the three is the largest.', NULL);

INSERT INTO switches VALUES ('session-off', 0);
INSERT INTO switches VALUES ('session-on', 1);
