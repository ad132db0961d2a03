CREATE TABLE audit_log (
  id INTEGER PRIMARY KEY,
  changed_at BIGINT NOT NULL,
  actor VARCHAR(500) NOT NULL,
  reason VARCHAR(500) NOT NULL,
  job_id BIGINT NOT NULL,
  job_created_at BIGINT NOT NULL,
  subject VARCHAR(64) NOT NULL,
  subject_id BIGINT NOT NULL,
  subject_count INTEGER NOT NULL,
  action VARCHAR(64) NOT NULL,
  student_id INTEGER NOT NULL,
  school_id INTEGER NOT NULL,
  former_school_id INTEGER NOT NULL,
  campaign_id INTEGER NOT NULL,
  changes BLOB NOT NULL
, region VARCHAR(100) NOT NULL DEFAULT '');

CREATE INDEX audit_log_by_campaign ON audit_log (campaign_id, id);

CREATE INDEX audit_log_by_former_school ON audit_log (former_school_id, id);

CREATE INDEX audit_log_by_job ON audit_log (job_id, id);

CREATE INDEX audit_log_by_region ON audit_log (region, id);

CREATE INDEX audit_log_by_school ON audit_log (school_id, id);

CREATE INDEX audit_log_by_student ON audit_log (student_id, id);

CREATE INDEX audit_log_by_subject ON audit_log (subject, subject_id);

INSERT INTO audit_log (id, changed_at, actor, reason, job_id, job_created_at, subject, subject_id, subject_count, action, student_id, school_id, former_school_id, campaign_id, changes, region) VALUES
(1, 1798760092801639, 'admin', '', 0, 0, 'school', 1, 1, 'create', 0, 1, 0, 0, CAST('[{"field":"code","after":"NORTH"},{"field":"name","after":"北方小学"},{"field":"region","after":"east"}]' AS BLOB), ''),
(2, 1798760092804318, 'admin', '', 0, 0, 'school', 2, 1, 'create', 0, 2, 0, 0, CAST('[{"field":"code","after":"HILL"},{"field":"name","after":"Hill School"},{"field":"region","after":"east"}]' AS BLOB), ''),
(3, 1798760092807098, 'admin', '', 0, 0, 'school', 3, 1, 'create', 0, 3, 0, 0, CAST('[{"field":"code","after":"SOUTH"},{"field":"name","after":"South School"},{"field":"region","after":"west"}]' AS BLOB), ''),
(4, 1798760092809618, 'admin', '', 0, 0, 'standard', 0, 1, 'create', 0, 0, 0, 0, CAST('[{"field":"standard","after":"club@1"}]' AS BLOB), ''),
(5, 1798760092812266, 'admin', '', 0, 0, 'standard', 0, 1, 'create', 0, 0, 0, 0, CAST('[{"field":"standard","after":"club@2"}]' AS BLOB), ''),
(6, 1798760092819276, 'admin', '', 0, 0, 'campaign', 1, 1, 'create', 0, 0, 0, 1, CAST('[{"field":"name","after":"National"},{"field":"date","after":"20241015"},{"field":"standard","after":"cn-2014@1"}]' AS BLOB), ''),
(7, 1798760092828623, 'admin', '', 0, 0, 'campaign', 2, 1, 'create', 0, 0, 0, 2, CAST('[{"field":"name","after":"Locked"},{"field":"date","after":"20250310"},{"field":"standard","after":"club@1"}]' AS BLOB), ''),
(8, 1798760092831189, 'admin', '', 0, 0, 'campaign', 3, 1, 'create', 0, 0, 0, 3, CAST('[{"field":"name","after":"Rescored"},{"field":"date","after":"20250510"},{"field":"standard","after":"club@1"}]' AS BLOB), ''),
(9, 1798760092832906, 'admin', '', 0, 0, 'campaign', 4, 1, 'create', 0, 0, 0, 4, CAST('[{"field":"name","after":"Rescoring"},{"field":"date","after":"20250710"},{"field":"standard","after":"club@1"}]' AS BLOB), ''),
(10, 1798760092834679, 'admin', '', 0, 0, 'campaign', 5, 1, 'create', 0, 0, 0, 5, CAST('[{"field":"name","after":"Importing"},{"field":"date","after":"20250910"},{"field":"standard","after":"club@1"}]' AS BLOB), ''),
(11, 1798760092837178, 'admin', '', 0, 0, 'campaign', 6, 1, 'create', 0, 0, 0, 6, CAST('[{"field":"name","after":"Backfilling"},{"field":"date","after":"20251110"},{"field":"standard","after":"club@1"}]' AS BLOB), ''),
(12, 1798760092838681, 'admin', '', 0, 0, 'campaign', 7, 1, 'create', 0, 0, 0, 7, CAST('[{"field":"name","after":"Moving"},{"field":"date","after":"20260110"},{"field":"standard","after":"club@1"}]' AS BLOB), ''),
(13, 1798760092854593, 'admin', '', 2, 1798760092841256, 'student', 6, 6, 'create', 6, 1, 0, 0, CAST('null' AS BLOB), ''),
(14, 1798760092879563, 'admin', '', 3, 1798760092871415, 'student', 9, 3, 'create', 9, 2, 0, 0, CAST('null' AS BLOB), ''),
(15, 1798760092910360, 'admin', '', 4, 1798760092900234, 'student', 11, 2, 'create', 11, 3, 0, 0, CAST('null' AS BLOB), ''),
(16, 1798760093265315, 'admin', '', 0, 0, 'token', 1, 1, 'create', 0, 0, 0, 0, CAST('[{"field":"name","after":"Office"},{"field":"role","after":"admin"}]' AS BLOB), ''),
(17, 1798760093275240, 'admin', '', 0, 0, 'token', 2, 1, 'create', 0, 0, 0, 0, CAST('[{"field":"name","after":"Province"},{"field":"role","after":"analyst"}]' AS BLOB), ''),
(18, 1798760093295422, 'admin', '', 0, 0, 'token', 3, 1, 'create', 0, 0, 0, 0, CAST('[{"field":"name","after":"East office"},{"field":"role","after":"analyst"},{"field":"region","after":"east"}]' AS BLOB), 'east'),
(19, 1798760093305167, 'admin', '', 0, 0, 'token', 4, 1, 'create', 0, 1, 0, 0, CAST('[{"field":"name","after":"Ms Zhao"},{"field":"role","after":"teacher"},{"field":"school_id","after":"1"}]' AS BLOB), ''),
(20, 1798760093312255, 'admin', '', 0, 0, 'token', 5, 1, 'create', 1, 0, 0, 0, CAST('[{"field":"role","after":"student"},{"field":"student_id","after":"1"}]' AS BLOB), ''),
(21, 1798760093319905, 'admin', '', 0, 0, 'token', 6, 1, 'create', 1, 0, 0, 0, CAST('[{"field":"role","after":"student"},{"field":"student_id","after":"1"}]' AS BLOB), ''),
(22, 1798760093333101, 'admin', '', 0, 0, 'token', 7, 1, 'create', 0, 1, 0, 0, CAST('[{"field":"name","after":"Stand-in"},{"field":"role","after":"teacher"},{"field":"school_id","after":"1"}]' AS BLOB), ''),
(23, 1798760093335928, 'admin', '', 0, 0, 'token', 8, 1, 'create', 0, 1, 0, 0, CAST('[{"field":"name","after":"Mr Gone"},{"field":"role","after":"teacher"},{"field":"school_id","after":"1"}]' AS BLOB), ''),
(24, 1798760093347568, 'admin', '', 0, 0, 'token', 8, 1, 'revoke', 0, 1, 0, 0, CAST('null' AS BLOB), ''),
(25, 1798760094374206, 'admin', '', 0, 0, 'student', 1, 1, 'update', 1, 1, 0, 0, CAST('[{"field":"local_no","after":"1"},{"field":"number_by_hand","after":"true"}]' AS BLOB), ''),
(26, 1798760094454424, 'admin', '', 0, 0, 'student', 8, 1, 'update', 8, 3, 2, 0, CAST('[{"field":"school_id","before":"2","after":"3"},{"field":"school_since","before":"20250310","after":"20261231"},{"field":"school_by_hand","after":"true"}]' AS BLOB), ''),
(27, 1798760094524004, 'admin', '', 9, 1798760094488410, 'student', 6, 1, 'erase', 6, 1, 0, 0, CAST('null' AS BLOB), ''),
(28, 1798760100166550, 'admin', '', 10, 1798760100113657, 'student', 9, 1, 'erase', 9, 2, 0, 0, CAST('null' AS BLOB), ''),
(29, 1798760100549041, 'admin', 'reported', 0, 0, 'campaign', 2, 1, 'update', 0, 0, 0, 2, CAST('[{"field":"locked","after":"true"}]' AS BLOB), ''),
(30, 1798760100593755, 'admin', 'one more pupil', 0, 0, 'campaign', 2, 1, 'update', 0, 0, 0, 2, CAST('[{"field":"locked","before":"true"}]' AS BLOB), ''),
(31, 1798760100620775, 'admin', 'reported again', 0, 0, 'campaign', 2, 1, 'update', 0, 0, 0, 2, CAST('[{"field":"locked","after":"true"}]' AS BLOB), ''),
(32, 1798760100665157, 'admin', 'new thresholds', 11, 1798760100628159, 'campaign', 3, 1, 'update', 0, 0, 0, 3, CAST('[{"field":"standard","before":"club@1","after":"club@2"}]' AS BLOB), ''),
(33, 1798760104148474, 'admin', '', 0, 0, 'student', 12, 1, 'create', 12, 1, 0, 0, CAST('null' AS BLOB), ''),
(34, 1798760104153077, 'admin', '', 0, 0, 'student', 13, 1, 'create', 13, 1, 0, 0, CAST('null' AS BLOB), ''),
(35, 1798760104157705, 'admin', '', 0, 0, 'student', 14, 1, 'create', 14, 1, 0, 0, CAST('null' AS BLOB), ''),
(36, 1798760104181297, 'admin', 'retake', 0, 0, 'student', 12, 1, 'update', 12, 1, 0, 0, CAST('[{"field":"name","before":"By admin","after":"李 \"Lee\""},{"field":"name_by_hand","after":"true"}]' AS BLOB), ''),
(37, 1798760104190111, 'admin', 'retake', 0, 0, 'student', 12, 1, 'update', 12, 1, 0, 0, CAST('[{"field":"name","before":"李 \"Lee\"","after":"Renamed"}]' AS BLOB), ''),
(38, 1798760104264978, 'admin', '', 0, 0, 'student', 15, 1, 'create', 15, 1, 0, 0, CAST('null' AS BLOB), ''),
(39, 1798760104291440, 'admin', '', 0, 0, 'student', 16, 1, 'create', 16, 1, 0, 0, CAST('null' AS BLOB), ''),
(40, 1798760104306502, 'admin', '', 0, 0, 'student', 17, 1, 'create', 17, 1, 0, 0, CAST('null' AS BLOB), ''),
(41, 1798760104366209, 'Ms Zhao (token 4)', 'retake', 0, 0, 'student', 15, 1, 'update', 15, 1, 0, 0, CAST('[{"field":"name","before":"By teacher","after":"李 \"Lee\""},{"field":"name_by_hand","after":"true"}]' AS BLOB), ''),
(42, 1798760104377916, 'Ms Zhao (token 4)', 'retake', 0, 0, 'student', 15, 1, 'update', 15, 1, 0, 0, CAST('[{"field":"name","before":"李 \"Lee\"","after":"Renamed"}]' AS BLOB), ''),
(43, 1798760104912688, 'admin', '', 0, 0, 'region', 0, 1, 'create', 0, 0, 0, 0, CAST('[{"field":"name","after":"province"}]' AS BLOB), ''),
(44, 1798760104921883, 'admin', '', 0, 0, 'region', 0, 1, 'create', 0, 0, 0, 0, CAST('[{"field":"name","after":"coast"},{"field":"parent","after":"province"}]' AS BLOB), 'province'),
(45, 1798760104929462, 'admin', '', 0, 0, 'region', 0, 1, 'create', 0, 0, 0, 0, CAST('[{"field":"name","after":"flats"},{"field":"parent","after":"province"}]' AS BLOB), 'province'),
(46, 1798760104937959, 'admin', '', 0, 0, 'school', 4, 1, 'create', 0, 4, 0, 0, CAST('[{"field":"code","after":"LAKE"},{"field":"name","after":"LAKE"},{"field":"region","after":"coast"}]' AS BLOB), ''),
(47, 1798760104942090, 'admin', '', 0, 0, 'school', 5, 1, 'create', 0, 5, 0, 0, CAST('[{"field":"code","after":"RIVER"},{"field":"name","after":"RIVER"},{"field":"region","after":"coast"}]' AS BLOB), ''),
(48, 1798760104969317, 'admin', '', 0, 0, 'school', 6, 1, 'create', 0, 6, 0, 0, CAST('[{"field":"code","after":"FIELD"},{"field":"name","after":"FIELD"},{"field":"region","after":"coast"}]' AS BLOB), ''),
(49, 1798760104979781, 'admin', '', 0, 0, 'school', 7, 1, 'create', 0, 7, 0, 0, CAST('[{"field":"code","after":"CLOSED"},{"field":"name","after":"CLOSED"},{"field":"region","after":"coast"}]' AS BLOB), ''),
(50, 1798760104995563, 'admin', '', 0, 0, 'campaign', 8, 1, 'create', 0, 0, 0, 8, CAST('[{"field":"name","after":"Year"},{"field":"date","after":"20241110"},{"field":"standard","after":"club@1"},{"field":"deadline","after":"20241231"}]' AS BLOB), ''),
(51, 1798760105049546, 'admin', '', 19, 1798760105010506, 'student', 27, 10, 'create', 27, 4, 0, 0, CAST('null' AS BLOB), ''),
(52, 1798760105102177, 'admin', '', 19, 1798760105010506, 'school', 4, 1, 'update', 0, 4, 0, 0, CAST('[{"field":"column_mapping","after":"828e9d4468ffcfbd:F=plank"}]' AS BLOB), ''),
(53, 1798760105191034, 'admin', '', 20, 1798760105141985, 'student', 31, 4, 'create', 31, 5, 0, 0, CAST('null' AS BLOB), ''),
(54, 1798760105492127, 'admin', '', 21, 1798760105383128, 'student', 36, 5, 'create', 36, 6, 0, 0, CAST('null' AS BLOB), ''),
(55, 1798760105670316, 'admin', '', 0, 0, 'invitation', 1, 1, 'create', 0, 0, 0, 0, CAST('[{"field":"login","after":"officer"},{"field":"role","after":"officer"},{"field":"region","after":"coast"}]' AS BLOB), 'coast'),
(56, 1798760106592011, 'The officer (officer)', '', 0, 0, 'invitation', 1, 1, 'accept', 0, 0, 0, 0, CAST('[{"field":"login","after":"officer"}]' AS BLOB), 'coast'),
(57, 1798760106592011, 'The officer (officer)', '', 0, 0, 'user', 1, 1, 'create', 0, 0, 0, 0, CAST('[{"field":"login","after":"officer"},{"field":"name","after":"The officer"}]' AS BLOB), ''),
(58, 1798760106592011, 'The officer (officer)', '', 0, 0, 'user', 1, 1, 'grant', 0, 0, 0, 0, CAST('[{"field":"login","after":"officer"},{"field":"role","after":"officer"},{"field":"region","after":"coast"}]' AS BLOB), 'coast'),
(59, 1798760107015889, 'The officer (officer)', '', 0, 0, 'invitation', 2, 1, 'create', 0, 4, 0, 0, CAST('[{"field":"login","after":"head"},{"field":"role","after":"school-admin"},{"field":"school_id","after":"4"}]' AS BLOB), ''),
(60, 1798760107235047, 'The head (head)', '', 0, 0, 'invitation', 2, 1, 'accept', 0, 4, 0, 0, CAST('[{"field":"login","after":"head"}]' AS BLOB), ''),
(61, 1798760107235047, 'The head (head)', '', 0, 0, 'user', 2, 1, 'create', 0, 0, 0, 0, CAST('[{"field":"login","after":"head"},{"field":"name","after":"The head"}]' AS BLOB), ''),
(62, 1798760107235047, 'The head (head)', '', 0, 0, 'user', 2, 1, 'grant', 0, 4, 0, 0, CAST('[{"field":"login","after":"head"},{"field":"role","after":"school-admin"},{"field":"school_id","after":"4"}]' AS BLOB), ''),
(63, 1798760107491874, 'The head (head)', '', 0, 0, 'invitation', 3, 1, 'create', 0, 4, 0, 0, CAST('[{"field":"login","after":"tutor"},{"field":"role","after":"teacher"},{"field":"school_id","after":"4"},{"field":"classes","after":"[{\"grade\":5,\"name\":\"A\"}]"}]' AS BLOB), ''),
(64, 1798760107763498, 'The tutor (tutor)', '', 0, 0, 'invitation', 3, 1, 'accept', 0, 4, 0, 0, CAST('[{"field":"login","after":"tutor"}]' AS BLOB), ''),
(65, 1798760107763498, 'The tutor (tutor)', '', 0, 0, 'user', 3, 1, 'create', 0, 0, 0, 0, CAST('[{"field":"login","after":"tutor"},{"field":"name","after":"The tutor"}]' AS BLOB), ''),
(66, 1798760107763498, 'The tutor (tutor)', '', 0, 0, 'user', 3, 1, 'grant', 0, 4, 0, 0, CAST('[{"field":"login","after":"tutor"},{"field":"role","after":"teacher"},{"field":"school_id","after":"4"},{"field":"classes","after":"[{\"grade\":5,\"name\":\"A\"}]"}]' AS BLOB), ''),
(67, 1798760107865172, 'The head (head)', '', 0, 0, 'invitation', 4, 1, 'create', 18, 4, 0, 0, CAST('[{"field":"login","after":"guardian"},{"field":"role","after":"guardian"},{"field":"school_id","after":"4"},{"field":"student_id","after":"18"}]' AS BLOB), ''),
(68, 1798760108114571, 'The guardian (guardian)', '', 0, 0, 'invitation', 4, 1, 'accept', 18, 4, 0, 0, CAST('[{"field":"login","after":"guardian"}]' AS BLOB), ''),
(69, 1798760108114571, 'The guardian (guardian)', '', 0, 0, 'user', 4, 1, 'create', 0, 0, 0, 0, CAST('[{"field":"login","after":"guardian"},{"field":"name","after":"The guardian"}]' AS BLOB), ''),
(70, 1798760108114571, 'The guardian (guardian)', '', 0, 0, 'user', 4, 1, 'grant', 18, 4, 0, 0, CAST('[{"field":"login","after":"guardian"},{"field":"role","after":"guardian"},{"field":"school_id","after":"4"},{"field":"student_id","after":"18"}]' AS BLOB), ''),
(71, 1798760108258852, 'The head (head)', '', 0, 0, 'invitation', 5, 1, 'create', 0, 4, 0, 0, CAST('[{"field":"login","after":"late"},{"field":"role","after":"teacher"},{"field":"school_id","after":"4"}]' AS BLOB), ''),
(72, 1798760108271455, 'The officer (officer)', '', 0, 0, 'invitation', 6, 1, 'create', 0, 5, 0, 0, CAST('[{"field":"login","after":"mistaken"},{"field":"role","after":"teacher"},{"field":"school_id","after":"5"}]' AS BLOB), ''),
(73, 1798760108286298, 'admin', '', 0, 0, 'invitation', 6, 1, 'revoke', 0, 5, 0, 0, CAST('[{"field":"login","after":"mistaken"}]' AS BLOB), ''),
(74, 1798760108292137, 'admin', '', 0, 0, 'token', 9, 1, 'create', 0, 4, 0, 0, CAST('[{"field":"name","after":"Class B"},{"field":"role","after":"teacher"},{"field":"school_id","after":"4"},{"field":"classes","after":"5:B"}]' AS BLOB), ''),
(75, 1798760108393869, 'The officer (officer)', '', 23, 1798760108372741, 'student', 29, 1, 'update', 29, 5, 0, 0, CAST('[{"field":"name","before":"Asked For","after":"Misspelt"}]' AS BLOB), ''),
(76, 1798760108557497, 'The officer (officer)', 'revert of import job 23', 24, 1798760108445779, 'student', 29, 1, 'update', 29, 5, 0, 0, CAST('[{"field":"name","before":"Misspelt","after":"Asked For"}]' AS BLOB), ''),
(77, 1798760109210947, 'The head (head)', '', 27, 1798760109169605, 'student', 24, 1, 'update', 24, 4, 0, 0, CAST('[{"field":"merged_into","after":"23"}]' AS BLOB), ''),
(78, 1798760109443396, 'The head (head)', '', 0, 0, 'transfer', 1, 1, 'create', 28, 4, 5, 8, CAST('[{"field":"state","after":"pending"},{"field":"from_school_id","after":"5"},{"field":"to_school_id","after":"4"},{"field":"class_name","after":"B"}]' AS BLOB), ''),
(79, 1798760109443396, 'The head (head)', '', 0, 0, 'transfer', 2, 1, 'create', 29, 4, 5, 8, CAST('[{"field":"state","after":"pending"},{"field":"from_school_id","after":"5"},{"field":"to_school_id","after":"4"}]' AS BLOB), ''),
(80, 1798760109465987, 'The officer (officer)', '', 0, 0, 'student', 28, 1, 'update', 28, 4, 5, 0, CAST('[{"field":"school_id","before":"5","after":"4"},{"field":"school_since","before":"20241110","after":"20261231"},{"field":"school_by_hand","after":"true"}]' AS BLOB), ''),
(81, 1798760109466024, 'The officer (officer)', '', 0, 0, 'transfer', 1, 1, 'update', 28, 4, 5, 8, CAST('[{"field":"state","before":"pending","after":"confirmed"}]' AS BLOB), ''),
(82, 1798760109495146, 'The officer (officer)', '', 0, 0, 'transfer', 1, 1, 'update', 28, 4, 5, 8, CAST('[{"field":"state","before":"confirmed","after":"completed"},{"field":"scorecard_moved","after":"true"}]' AS BLOB), ''),
(83, 1798760109541681, 'admin', 'wrong month', 0, 0, 'campaign', 8, 1, 'update', 0, 0, 0, 8, CAST('[{"field":"date","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(84, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 18, 1, 'update', 18, 4, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(85, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 19, 1, 'update', 19, 4, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(86, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 20, 1, 'update', 20, 4, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(87, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 21, 1, 'update', 21, 4, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(88, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 22, 1, 'update', 22, 4, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(89, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 23, 1, 'update', 23, 4, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(90, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 24, 1, 'update', 24, 4, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(91, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 25, 1, 'update', 25, 4, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(92, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 26, 1, 'update', 26, 4, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(93, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 27, 1, 'update', 27, 4, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(94, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 29, 1, 'update', 29, 5, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(95, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 30, 1, 'update', 30, 5, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(96, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 31, 1, 'update', 31, 5, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(97, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 32, 1, 'update', 32, 6, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(98, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 33, 1, 'update', 33, 6, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(99, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 34, 1, 'update', 34, 6, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(100, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 35, 1, 'update', 35, 6, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(101, 1798760109635546, 'admin', 'wrong month', 28, 1798760109538718, 'student', 36, 1, 'update', 36, 6, 0, 0, CAST('[{"field":"school_since","before":"20241110","after":"20241030"}]' AS BLOB), ''),
(102, 1798760109909321, 'admin', '', 29, 1798760109829077, 'school', 6, 1, 'update', 0, 6, 0, 0, CAST('[{"field":"region","before":"coast","after":"flats"}]' AS BLOB), ''),
(103, 1798760110185367, 'admin', '', 30, 1798760110081521, 'region', 0, 1, 'update', 0, 0, 0, 0, CAST('[{"field":"name","before":"flats","after":"plain"}]' AS BLOB), 'province'),
(104, 1798760110185367, 'admin', '', 30, 1798760110081521, 'school', 6, 1, 'update', 0, 6, 0, 0, CAST('[{"field":"region","before":"flats","after":"plain"}]' AS BLOB), ''),
(105, 1798760110424001, 'admin', '', 0, 0, 'school', 7, 1, 'update', 0, 7, 0, 0, CAST('[{"field":"state","after":"hidden"}]' AS BLOB), ''),
(106, 1798760110462542, 'admin', '', 0, 0, 'school', 7, 1, 'delete', 0, 7, 0, 0, CAST('[{"field":"code","before":"CLOSED"},{"field":"name","before":"CLOSED"},{"field":"region","before":"coast"},{"field":"state","before":"hidden","after":"deleted"}]' AS BLOB), ''),
(107, 1798760110497987, 'admin', '', 0, 0, 'campaign', 9, 1, 'create', 0, 0, 0, 9, CAST('[{"field":"name","after":"Check"},{"field":"date","after":"20241201"},{"field":"standard","after":"club@1"},{"field":"spot_check_of","after":"8"},{"field":"sample_seed","after":"7"}]' AS BLOB), ''),
(108, 1798760111289065, 'admin', '', 0, 0, 'campaign', 10, 1, 'create', 0, 0, 0, 10, CAST('[{"field":"name","after":"Next"},{"field":"date","after":"20251112"},{"field":"standard","after":"club@1"},{"field":"promoted_from","after":"8"}]' AS BLOB), ''),
(109, 1798760111572187, 'admin', '', 0, 0, 'campaign', 11, 1, 'create', 0, 0, 0, 11, CAST('[{"field":"name","after":"Hidden"},{"field":"date","after":"20250101"},{"field":"standard","after":"cn-2014@1"}]' AS BLOB), ''),
(110, 1798760111582419, 'admin', '', 0, 0, 'campaign', 11, 1, 'update', 0, 0, 0, 11, CAST('[{"field":"state","after":"hidden"}]' AS BLOB), ''),
(111, 1798760111599830, 'admin', '', 0, 0, 'campaign', 11, 1, 'delete', 0, 0, 0, 11, CAST('[{"field":"state","before":"hidden","after":"deleted"}]' AS BLOB), ''),
(112, 1798760111675679, 'The head (head)', '', 0, 0, 'submission', 4, 1, 'update', 0, 4, 0, 8, CAST('[{"field":"submission_state","after":"submitted"},{"field":"submission_no","after":"1"}]' AS BLOB), ''),
(113, 1798760111749709, 'The officer (officer)', 'check class B', 0, 0, 'submission', 4, 1, 'update', 0, 4, 0, 8, CAST('[{"field":"submission_state","before":"submitted","after":"returned"}]' AS BLOB), ''),
(114, 1798760111816114, 'The head (head)', 'checked', 0, 0, 'submission', 4, 1, 'update', 0, 4, 0, 8, CAST('[{"field":"submission_state","before":"returned","after":"submitted"},{"field":"submission_no","before":"1","after":"2"}]' AS BLOB), ''),
(115, 1798760111857533, 'The officer (officer)', '', 0, 0, 'submission', 4, 1, 'update', 0, 4, 0, 8, CAST('[{"field":"submission_state","before":"submitted","after":"approved"}]' AS BLOB), ''),
(116, 1798760111883690, 'admin', '', 0, 0, 'submission', 6, 1, 'update', 0, 6, 0, 8, CAST('[{"field":"submission_state","after":"submitted"},{"field":"submission_no","after":"1"}]' AS BLOB), ''),
(117, 1798760111916657, 'admin', 'too few', 0, 0, 'submission', 6, 1, 'update', 0, 6, 0, 8, CAST('[{"field":"submission_state","before":"submitted","after":"returned"}]' AS BLOB), ''),
(118, 1798760120143812, 'admin', '', 41, 1798760120130217, 'campaign', 4, 1, 'update', 0, 0, 0, 4, CAST('[{"field":"standard","before":"club@1","after":"club@2"}]' AS BLOB), ''),
(119, 1798760120880254, 'admin', '', 0, 0, 'student', 32, 1, 'update', 32, 6, 0, 0, CAST('[{"field":"name","before":"Fern","after":"Fern Renamed"},{"field":"name_by_hand","after":"true"}]' AS BLOB), ''),
(120, 1798760121018680, 'admin', '', 44, 1798760121007964, 'student', 31, 1, 'update', 31, 5, 0, 0, CAST('[{"field":"merged_into","after":"30"}]' AS BLOB), ''),
(121, 1798760121082870, 'admin', 'wrong month', 0, 0, 'campaign', 10, 1, 'update', 0, 0, 0, 10, CAST('[{"field":"date","before":"20251112","after":"20251012"}]' AS BLOB), '');

CREATE TABLE campaign_changes (
  campaign_id INTEGER NOT NULL,
  gate_version BIGINT NOT NULL,
  standard VARCHAR(64) NOT NULL,
  locked BOOLEAN NOT NULL,
  actor VARCHAR(500) NOT NULL,
  reason VARCHAR(500) NOT NULL,
  changed_at BIGINT NOT NULL, in_audit_log BOOLEAN NOT NULL DEFAULT TRUE,
  PRIMARY KEY (campaign_id, gate_version)
) WITHOUT ROWID;

INSERT INTO campaign_changes (campaign_id, gate_version, standard, locked, actor, reason, changed_at, in_audit_log) VALUES
(1, 1, 'cn-2014@1', 0, 'admin', '', 1798760092819121, 1),
(2, 1, 'club@1', 0, 'admin', '', 1798760092828563, 1),
(2, 2, 'club@1', 1, 'admin', 'reported', 1798760100543669, 1),
(2, 3, 'club@1', 0, 'admin', 'one more pupil', 1798760100593678, 1),
(2, 4, 'club@1', 1, 'admin', 'reported again', 1798760100619323, 1),
(3, 1, 'club@1', 0, 'admin', '', 1798760092831118, 1),
(3, 2, 'club@2', 0, 'admin', 'new thresholds', 1798760100665082, 1),
(4, 1, 'club@1', 0, 'admin', '', 1798760092832876, 1),
(4, 4, 'club@2', 0, 'admin', '', 1798760120143692, 1),
(5, 1, 'club@1', 0, 'admin', '', 1798760092834544, 1),
(6, 1, 'club@1', 0, 'admin', '', 1798760092837115, 1),
(7, 1, 'club@1', 0, 'admin', '', 1798760092838624, 1),
(8, 1, 'club@1', 0, 'admin', '', 1798760104990019, 1),
(9, 1, 'club@1', 0, 'admin', '', 1798760110496919, 1),
(10, 1, 'club@1', 0, 'admin', '', 1798760111289001, 1),
(11, 1, 'cn-2014@1', 0, 'admin', '', 1798760111566329, 1);

CREATE TABLE campaign_regions (
  campaign_id INTEGER NOT NULL,
  school_id INTEGER NOT NULL,
  region VARCHAR(100) NOT NULL,
  PRIMARY KEY (campaign_id, school_id)
) WITHOUT ROWID;

CREATE INDEX campaign_regions_by_region ON campaign_regions (region);

INSERT INTO campaign_regions (campaign_id, school_id, region) VALUES
(1, 6, 'plain'),
(2, 6, 'plain'),
(3, 6, 'plain'),
(4, 6, 'plain'),
(5, 6, 'plain'),
(6, 6, 'plain'),
(7, 6, 'plain'),
(8, 6, 'plain');

CREATE TABLE campaigns (
  id INTEGER PRIMARY KEY,
  name VARCHAR(100) NOT NULL,
  campaign_date INTEGER NOT NULL,
  standard VARCHAR(64) NOT NULL,
  locked BOOLEAN NOT NULL,
  gate_version BIGINT NOT NULL
, first_date INTEGER NOT NULL DEFAULT 0, state SMALLINT NOT NULL DEFAULT 0, promoted_from INTEGER NOT NULL DEFAULT 0, spot_check_of INTEGER NOT NULL DEFAULT 0, deadline INTEGER NOT NULL DEFAULT 0, sample_seed BIGINT NOT NULL DEFAULT 0);

CREATE INDEX campaigns_by_date ON campaigns (campaign_date, id);

INSERT INTO campaigns (id, name, campaign_date, standard, locked, gate_version, first_date, state, promoted_from, spot_check_of, deadline, sample_seed) VALUES
(1, 'National', 20241015, 'cn-2014@1', 0, 3, 0, 0, 0, 0, 0, 0),
(2, 'Locked', 20250310, 'club@1', 1, 6, 0, 0, 0, 0, 0, 0),
(3, 'Rescored', 20250510, 'club@2', 0, 4, 0, 0, 0, 0, 0, 0),
(4, 'Rescoring', 20250710, 'club@2', 0, 4, 0, 0, 0, 0, 0, 0),
(5, 'Importing', 20250910, 'club@1', 0, 3, 0, 0, 0, 0, 0, 0),
(6, 'Backfilling', 20251110, 'club@1', 0, 3, 0, 0, 0, 0, 0, 0),
(7, 'Moving', 20260110, 'club@1', 0, 3, 0, 0, 0, 0, 0, 0),
(8, 'Year', 20241030, 'club@1', 0, 9, 20241110, 0, 0, 0, 20241231, 0),
(9, 'Check', 20241201, 'club@1', 0, 1, 0, 0, 0, 8, 0, 7),
(10, 'Next', 20251012, 'club@1', 0, 2, 20251112, 0, 8, 0, 0, 0),
(11, 'Hidden', 20250101, 'cn-2014@1', 0, 3, 0, 2, 0, 0, 0, 0);

CREATE TABLE catalog_migrations (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);

INSERT INTO catalog_migrations (id, version_id, is_applied, tstamp) VALUES
(1, 0, 1, '2026-12-31T23:34:51Z'),
(2, 1, 1, '2026-12-31T23:34:51Z'),
(3, 2, 1, '2026-12-31T23:34:51Z'),
(4, 3, 1, '2026-12-31T23:34:51Z'),
(5, 4, 1, '2026-12-31T23:34:51Z'),
(6, 5, 1, '2026-12-31T23:34:51Z'),
(7, 6, 1, '2026-12-31T23:34:51Z'),
(8, 7, 1, '2026-12-31T23:34:51Z'),
(9, 8, 1, '2026-12-31T23:34:51Z'),
(10, 9, 1, '2026-12-31T23:34:51Z'),
(11, 10, 1, '2026-12-31T23:34:51Z'),
(12, 11, 1, '2026-12-31T23:34:51Z'),
(13, 12, 1, '2026-12-31T23:34:51Z'),
(14, 13, 1, '2026-12-31T23:34:51Z'),
(15, 14, 1, '2026-12-31T23:34:51Z'),
(16, 15, 1, '2026-12-31T23:34:51Z'),
(17, 16, 1, '2026-12-31T23:34:51Z'),
(18, 17, 1, '2026-12-31T23:34:51Z'),
(19, 18, 1, '2026-12-31T23:34:51Z'),
(20, 19, 1, '2026-12-31T23:34:51Z'),
(21, 20, 1, '2026-12-31T23:34:51Z'),
(22, 21, 1, '2026-12-31T23:34:51Z'),
(23, 22, 1, '2026-12-31T23:34:51Z'),
(24, 23, 1, '2026-12-31T23:34:51Z'),
(25, 24, 1, '2026-12-31T23:34:51Z'),
(26, 25, 1, '2026-12-31T23:34:51Z'),
(27, 26, 1, '2026-12-31T23:34:51Z'),
(28, 27, 1, '2026-12-31T23:34:51Z'),
(29, 28, 1, '2026-12-31T23:34:51Z');

CREATE TABLE catalog_write_checks (
  singleton INTEGER PRIMARY KEY,
  checked_at BIGINT NOT NULL
);

INSERT INTO catalog_write_checks (singleton, checked_at) VALUES
(1, 1798760119831966);

CREATE TABLE cluster_log (
  seq INTEGER PRIMARY KEY,
  written_at BIGINT NOT NULL,
  entry BLOB NOT NULL
);

CREATE TABLE column_mappings (
  school_id INTEGER NOT NULL,
  header_key VARCHAR(64) NOT NULL,
  mapped_columns BLOB NOT NULL,
  job_id BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (school_id, header_key)
) WITHOUT ROWID;

INSERT INTO column_mappings (school_id, header_key, mapped_columns, job_id, updated_at) VALUES
(4, '828e9d4468ffcfbd', CAST('[{"name":"F","header":"hold","meaning":"plank"}]' AS BLOB), 19, 1798760105102077);

CREATE TABLE creation_requests (
  subject VARCHAR(64) NOT NULL,
  request_id VARCHAR(100) NOT NULL,
  fingerprint BLOB NOT NULL,
  subject_id BIGINT NOT NULL,
  PRIMARY KEY (subject, request_id)
) WITHOUT ROWID;

INSERT INTO creation_requests (subject, request_id, fingerprint, subject_id) VALUES
('campaign', 'year', X'4f8878eae0561bca', 8),
('school', 'CLOSED', X'c99f00e5ddeba970', 7),
('school', 'FIELD', X'db36040431350047', 6),
('school', 'LAKE', X'ffd5d40817ea5195', 4),
('school', 'RIVER', X'090b2a5957ac04e6', 5);

CREATE TABLE deployment (
  singleton INTEGER PRIMARY KEY,
  id VARCHAR(64) NOT NULL,
  map_version BIGINT NOT NULL,
  shard_map BLOB NOT NULL,
  standing VARCHAR(64) NOT NULL
);

INSERT INTO deployment (singleton, id, map_version, shard_map, standing) VALUES
(1, 'BKL5BTSMCAKJBFTCBDFLINNZFN', 84, CAST('{"shards":{"members":[{"id":1,"name":"local","claimed":true},{"id":3,"name":"second","dsn":"DSN OF THE SECOND SHARD","claimed":true}],"owners":[3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1]},"views":{"members":[{"id":2,"name":"local","claimed":true},{"id":4,"name":"second","dsn":"DSN OF THE SECOND SHARD","claimed":true}],"owners":[4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2],"spreads":{"3":[2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4]}},"move":{"epoch":84,"phase":"copying","from":3,"to":1,"units":[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15]}}' AS BLOB), '');

CREATE TABLE identity_updates (
  student_id INTEGER PRIMARY KEY,
  identity_version BIGINT NOT NULL,
  changed_at BIGINT NOT NULL,
  actor VARCHAR(500) NOT NULL,
  job_id BIGINT NOT NULL,
  job_created_at BIGINT NOT NULL
);

INSERT INTO identity_updates (student_id, identity_version, changed_at, actor, job_id, job_created_at) VALUES
(12, 2, 1798760104189241, 'admin', 0, 0),
(15, 2, 1798760104375484, 'Ms Zhao (token 4)', 0, 0),
(28, 1, 1798760109465919, 'The officer (officer)', 0, 0),
(29, 2, 1798760108557415, 'The officer (officer)', 24, 1798760108445779),
(32, 1, 1798760120880043, 'admin', 0, 0);

CREATE TABLE invitations (
  id INTEGER PRIMARY KEY,
  code_hash VARCHAR(64) NOT NULL UNIQUE,
  login VARCHAR(100) NOT NULL,
  name VARCHAR(100) NOT NULL,
  search_name VARCHAR(100) NOT NULL,
  state VARCHAR(64) NOT NULL,
  giver_user_id BIGINT NOT NULL,
  giver_token_id BIGINT NOT NULL,
  giver_grants BLOB NOT NULL,
  created_by VARCHAR(500) NOT NULL,
  created_at BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  role VARCHAR(64) NOT NULL,
  region VARCHAR(100) NOT NULL,
  school_id INTEGER NOT NULL,
  student_id INTEGER NOT NULL,
  classes BLOB NOT NULL
);

CREATE INDEX invitations_by_giver ON invitations (giver_user_id, id);

CREATE INDEX invitations_by_login ON invitations (login, id);

CREATE INDEX invitations_by_name ON invitations (search_name, id);

CREATE INDEX invitations_by_region ON invitations (region, id);

CREATE INDEX invitations_by_school ON invitations (school_id, id);

CREATE INDEX invitations_by_state ON invitations (state, id);

CREATE INDEX invitations_by_student ON invitations (student_id, id);

CREATE INDEX invitations_open_by_giver ON invitations (giver_user_id, giver_token_id, state, expires_at);

INSERT INTO invitations (id, code_hash, login, name, search_name, state, giver_user_id, giver_token_id, giver_grants, created_by, created_at, expires_at, role, region, school_id, student_id, classes) VALUES
(1, 'b7e6b44574b4f2584c794857b650708e23d3fa51e3467754dc6bf2639df91542', 'officer', 'The officer', 'the officer', 'accepted', 0, 0, CAST('[{"role":"admin"}]' AS BLOB), 'admin', 1798760105669590, 1799364905669590, 'officer', 'coast', 0, 0, CAST('[]' AS BLOB)),
(2, 'ccee7d93f406549fbd4d7779f5447403f13ee40138a86967ec5c7658962acdd0', 'head', 'The head', 'the head', 'accepted', 1, 0, CAST('[]' AS BLOB), 'The officer (officer)', 1798760107015764, 1799364907015764, 'school-admin', '', 4, 0, CAST('[]' AS BLOB)),
(3, 'a9327140d566e844a1dc9b9c78f7513ed149806f7feb6e089f232e48a049e4ec', 'tutor', 'The tutor', 'the tutor', 'accepted', 2, 0, CAST('[]' AS BLOB), 'The head (head)', 1798760107491726, 1799364907491726, 'teacher', '', 4, 0, CAST('[{"grade":5,"name":"A"}]' AS BLOB)),
(4, '60a16ba912d3d6642214921539f2c9d8ca5b41775209e468c23121ff08d1f8d6', 'guardian', 'The guardian', 'the guardian', 'accepted', 2, 0, CAST('[]' AS BLOB), 'The head (head)', 1798760107864793, 1799364907864793, 'guardian', '', 4, 18, CAST('[]' AS BLOB)),
(5, 'e549bd2541435111cf4fe9344dd11821745454e051cfcfb3afb0037cb017de8c', 'late', 'The late', 'the late', 'open', 2, 0, CAST('[]' AS BLOB), 'The head (head)', 1798760108258717, 1799364908258717, 'teacher', '', 4, 0, CAST('[]' AS BLOB)),
(6, '62a7567e59074b14afcfe557fc395209fe49d943723ba2f121ef72262fdb9d68', 'mistaken', 'The mistaken', 'the mistaken', 'cancelled', 1, 0, CAST('[]' AS BLOB), 'The officer (officer)', 1798760108271378, 1799364908271378, 'teacher', '', 5, 0, CAST('[]' AS BLOB));

CREATE TABLE items (
  id INTEGER PRIMARY KEY,
  code VARCHAR(64) NOT NULL UNIQUE,
  unit VARCHAR(64) NOT NULL,
  derived BOOLEAN NOT NULL
);

INSERT INTO items (id, code, unit, derived) VALUES
(1, 'height', 'cm', 0),
(2, 'weight', 'kg', 0),
(3, 'vital_capacity', 'ml', 0),
(4, 'sprint_50m', 's', 0),
(5, 'sit_and_reach', 'cm', 0),
(6, 'rope_skipping', 'count', 0),
(7, 'sit_ups', 'count', 0),
(8, 'shuttle_50x8', 's', 0),
(9, 'standing_long_jump', 'cm', 0),
(10, 'pull_ups', 'count', 0),
(11, 'run_800m', 's', 0),
(12, 'run_1000m', 's', 0),
(13, 'bmi', 'kg/m²', 1),
(14, 'plank', 's', 0),
(15, 'slalom', 's', 0),
(247, 'acuity_left', '', 0),
(248, 'sphere_left', '', 0),
(249, 'cylinder_left', '', 0),
(250, 'axis_left', '', 0),
(251, 'acuity_right', '', 0),
(252, 'sphere_right', '', 0),
(253, 'cylinder_right', '', 0),
(254, 'axis_right', '', 0);

CREATE TABLE job_pieces (
  job_id BIGINT NOT NULL,
  name VARCHAR(64) NOT NULL,
  piece BIGINT NOT NULL,
  body BLOB NOT NULL, mentions BLOB NOT NULL DEFAULT (''),
  PRIMARY KEY (job_id, name, piece)
);

INSERT INTO job_pieces (job_id, name, piece, body, mentions) VALUES
(2, 'changes', 0, X'0a130804180220012a034730313a06e78e8be88ab30a0208050a0e08014205706c616e6b52033135350a1008014206736c616c6f6d520431342e350a11080e5201415a0a0a0567726164651201350a130804180320022a034730323a064c69205765690a0208050a0e08014205706c616e6b52033130350a1108014206736c616c6f6d520531372e32350a120804180420032a034730333a054c69204e610a0208050a0d08014205706c616e6b520238350a0e08014206736c616c6f6d520231390a130804180520042a034730343a064c69204a756e0a0208050a0d08014205706c616e6b520235300a0e08014206736c616c6f6d520232310a11080e5201425a0a0a0567726164651201350a170804180620052a034730353a0a416e6e204f274e65696c0a0208050a1108014205706c616e6b5206616273656e740a0e08014206736c616c6f6d520231360a11080e5201415a0a0a056772616465120136', X'0a696420310a0a696420320a0a696420330a0a696420340a0a696420350a'),
(2, 'classes', 0, CAST('[]' AS BLOB), X'0a'),
(2, 'classes', 1, CAST('[{"grade":5,"name":"A"},{"grade":5,"name":"B"},{"grade":6,"name":"A"},{"grade":6,"name":"B"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a6e6174696f6e616c203020420a6c6f63616c203120420a6e616d65203020420a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a6e6174696f6e616c203020420a6c6f63616c203120420a6e616d65203020420a'),
(2, 'sheets', 0, X'120472656164180632f402080110061a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a23080212034730311206e78e8be88ab31201461201351201411203313535120431342e355a240803120347303212064c692057656912014d1201351201411203313035120531372e32355a1f0804120347303312054c69204e6112014612013512014112023835120231395a200805120347303412064c69204a756e12014d12013512014212023530120232315a2808061203473035120a416e6e204f274e65696c1201461201361201411206e7bcbae8808312023136', X'0a6e6174696f6e616c2030203130350a6c6f63616c2031203130350a6e616d652030203130350a6e6174696f6e616c203020313420350a6c6f63616c203120313420350a6e616d65203020313420350a6e6174696f6e616c2030203135350a6c6f63616c2031203135350a6e616d652030203135350a6e6174696f6e616c20302031360a6c6f63616c20312031360a6e616d6520302031360a6e6174696f6e616c20302031372032350a6c6f63616c20312031372032350a6e616d6520302031372032350a6e6174696f6e616c20302031390a6c6f63616c20312031390a6e616d6520302031390a6e6174696f6e616c20302032310a6c6f63616c20312032310a6e616d6520302032310a6e6174696f6e616c203020350a6c6f63616c203120350a6e616d65203020350a6e6174696f6e616c20302035300a6c6f63616c20312035300a6e616d6520302035300a6e6174696f6e616c203020360a6c6f63616c203120360a6e616d65203020360a6e6174696f6e616c20302038350a6c6f63616c20312038350a6e616d6520302038350a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a6e6174696f6e616c2030204120e7bcbae880830a6c6f63616c2031204120e7bcbae880830a6e616d652030204120e7bcbae880830a6e6174696f6e616c203020414e4e204f204e45494c0a6c6f63616c203120414e4e204f204e45494c0a6e616d65203020414e4e204f204e45494c0a6e6174696f6e616c203020414e4e204f204e45494c0a6c6f63616c203120414e4e204f204e45494c0a6e616d65203020414e4e204f204e45494c0a6e6174696f6e616c203020414e4e204f204e45494c20460a6c6f63616c203120414e4e204f204e45494c20460a6e616d65203020414e4e204f204e45494c20460a6e6174696f6e616c203020414e4e204f204e45494c460a6c6f63616c203120414e4e204f204e45494c460a6e616d65203020414e4e204f204e45494c460a6e6174696f6e616c2030204120e7bcbae880830a6c6f63616c2031204120e7bcbae880830a6e616d652030204120e7bcbae880830a6e6174696f6e616c203020420a6c6f63616c203120420a6e616d65203020420a6e6174696f6e616c203020460a6c6f63616c203120460a6e616d65203020460a6e6174696f6e616c2030204620414e4e204f204e45494c0a6c6f63616c2031204620414e4e204f204e45494c0a6e616d652030204620414e4e204f204e45494c0a6e6174696f6e616c20302046204c49204e410a6c6f63616c20312046204c49204e410a6e616d6520302046204c49204e410a6e6174696f6e616c2030204620e78e8be88ab30a6c6f63616c2031204620e78e8be88ab30a6e616d652030204620e78e8be88ab30a6e6174696f6e616c2030204730310a6c6f63616c2031204730310a6e616d652030204730310a6e6174696f6e616c2030204730320a6c6f63616c2031204730320a6e616d652030204730320a6e6174696f6e616c2030204730330a6c6f63616c2031204730330a6e616d652030204730330a6e6174696f6e616c2030204730340a6c6f63616c2031204730340a6e616d652030204730340a6e6174696f6e616c2030204730350a6c6f63616c2031204730350a6e616d652030204730350a6e6174696f6e616c2030204c49204a554e0a6c6f63616c2031204c49204a554e0a6e616d652030204c49204a554e0a6e6174696f6e616c2030204c49204e410a6c6f63616c2031204c49204e410a6e616d652030204c49204e410a6e6174696f6e616c2030204c49205745490a6c6f63616c2031204c49205745490a6e616d652030204c49205745490a6e6174696f6e616c2030204c49204a554e0a6c6f63616c2031204c49204a554e0a6e616d652030204c49204a554e0a6e6174696f6e616c2030204c49204a554e204d0a6c6f63616c2031204c49204a554e204d0a6e616d652030204c49204a554e204d0a6e6174696f6e616c2030204c49204a554e4d0a6c6f63616c2031204c49204a554e4d0a6e616d652030204c49204a554e4d0a6e6174696f6e616c2030204c49204e410a6c6f63616c2031204c49204e410a6e616d652030204c49204e410a6e6174696f6e616c2030204c49204e4120460a6c6f63616c2031204c49204e4120460a6e616d652030204c49204e4120460a6e6174696f6e616c2030204c49204e41460a6c6f63616c2031204c49204e41460a6e616d652030204c49204e41460a6e6174696f6e616c2030204c49205745490a6c6f63616c2031204c49205745490a6e616d652030204c49205745490a6e6174696f6e616c2030204c4920574549204d0a6c6f63616c2031204c4920574549204d0a6e616d652030204c4920574549204d0a6e6174696f6e616c2030204c49205745494d0a6c6f63616c2031204c49205745494d0a6e616d652030204c49205745494d0a6e6174696f6e616c2030204d0a6c6f63616c2031204d0a6e616d652030204d0a6e6174696f6e616c2030204d204c49204a554e0a6c6f63616c2031204d204c49204a554e0a6e616d652030204d204c49204a554e0a6e6174696f6e616c2030204d204c49205745490a6c6f63616c2031204d204c49205745490a6e616d652030204d204c49205745490a6e6174696f6e616c203020504c414e4b0a6c6f63616c203120504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203120534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203120e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203120e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203120e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203120e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78e8be88ab30a6c6f63616c203120e78e8be88ab30a6e616d65203020e78e8be88ab30a6e6174696f6e616c203020e78e8be88ab320460a6c6f63616c203120e78e8be88ab320460a6e616d65203020e78e8be88ab320460a6e6174696f6e616c203020e78e8be88ab320460a6c6f63616c203120e78e8be88ab320460a6e616d65203020e78e8be88ab320460a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203120e78fade7baa70a6e616d65203020e78fade7baa70a6e6174696f6e616c203020e7bcbae880830a6c6f63616c203120e7bcbae880830a6e616d65203020e7bcbae880830a6e6174696f6e616c203020e7bcbae8808320410a6c6f63616c203120e7bcbae8808320410a6e616d65203020e7bcbae8808320410a'),
(3, 'changes', 0, X'0a140804180220072a034730373a0743792048696c6c0a0208050a0e08014205706c616e6b52033131300a0e08014206736c616c6f6d520231360a11080e5201415a0a0a0567726164651201350a150804180320082a034730383a084469204d6f7665640a0208050a0d08014205706c616e6b520236300a0e08014206736c616c6f6d52023138', X'0a696420370a0a696420380a'),
(3, 'classes', 0, CAST('[]' AS BLOB), X'0a'),
(3, 'classes', 1, CAST('[{"grade":5,"name":"A"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203220410a6e616d65203020410a'),
(3, 'sheets', 0, X'1204726561641803328402080110031a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a2208021203473037120743792048696c6c12014d1201351201411203313130120231365a220803120347303812084469204d6f7665641201461201351201411202363012023138', X'0a6e6174696f6e616c2030203131300a6c6f63616c2032203131300a6e616d652030203131300a6e6174696f6e616c20302031360a6c6f63616c20322031360a6e616d6520302031360a6e6174696f6e616c20302031380a6c6f63616c20322031380a6e616d6520302031380a6e6174696f6e616c203020350a6c6f63616c203220350a6e616d65203020350a6e6174696f6e616c20302036300a6c6f63616c20322036300a6e616d6520302036300a6e6174696f6e616c203020410a6c6f63616c203220410a6e616d65203020410a6e6174696f6e616c20302043592048494c4c0a6c6f63616c20322043592048494c4c0a6e616d6520302043592048494c4c0a6e6174696f6e616c20302043592048494c4c0a6c6f63616c20322043592048494c4c0a6e616d6520302043592048494c4c0a6e6174696f6e616c20302043592048494c4c204d0a6c6f63616c20322043592048494c4c204d0a6e616d6520302043592048494c4c204d0a6e6174696f6e616c20302043592048494c4c4d0a6c6f63616c20322043592048494c4c4d0a6e616d6520302043592048494c4c4d0a6e6174696f6e616c2030204449204d4f5645440a6c6f63616c2032204449204d4f5645440a6e616d652030204449204d4f5645440a6e6174696f6e616c2030204449204d4f5645440a6c6f63616c2032204449204d4f5645440a6e616d652030204449204d4f5645440a6e6174696f6e616c2030204449204d4f56454420460a6c6f63616c2032204449204d4f56454420460a6e616d652030204449204d4f56454420460a6e6174696f6e616c2030204449204d4f564544460a6c6f63616c2032204449204d4f564544460a6e616d652030204449204d4f564544460a6e6174696f6e616c203020460a6c6f63616c203220460a6e616d65203020460a6e6174696f6e616c20302046204449204d4f5645440a6c6f63616c20322046204449204d4f5645440a6e616d6520302046204449204d4f5645440a6e6174696f6e616c2030204730370a6c6f63616c2032204730370a6e616d652030204730370a6e6174696f6e616c2030204730380a6c6f63616c2032204730380a6e616d652030204730380a6e6174696f6e616c2030204d0a6c6f63616c2032204d0a6e616d652030204d0a6e6174696f6e616c2030204d2043592048494c4c0a6c6f63616c2032204d2043592048494c4c0a6e616d652030204d2043592048494c4c0a6e6174696f6e616c203020504c414e4b0a6c6f63616c203220504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203220534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203220e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203220e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203220e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203220e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203220e78fade7baa70a6e616d65203020e78fade7baa70a'),
(4, 'changes', 0, X'0a1608041802200a2a034731303a0946617920536f7574680a0208050a0d08014205706c616e6b520234370a1008014206736c616c6f6d520431392e350a11080e5201415a0a0a0567726164651201350a1608041803200b2a034731313a0947757320536f7574680a0208050a0e08014205706c616e6b52033133300a0e08014206736c616c6f6d52023135', X'0a69642031300a0a69642031310a'),
(4, 'classes', 0, CAST('[]' AS BLOB), X'0a'),
(4, 'classes', 1, CAST('[{"grade":5,"name":"A"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203320410a6e616d65203020410a'),
(4, 'sheets', 0, X'1204726561641802328902080110021a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a2508021203473130120946617920536f75746812014612013512014112023437120431392e355a2408031203473131120947757320536f75746812014d120135120141120331333012023135', X'0a6e6174696f6e616c2030203133300a6c6f63616c2033203133300a6e616d652030203133300a6e6174696f6e616c20302031350a6c6f63616c20332031350a6e616d6520302031350a6e6174696f6e616c203020313920350a6c6f63616c203320313920350a6e616d65203020313920350a6e6174696f6e616c20302034370a6c6f63616c20332034370a6e616d6520302034370a6e6174696f6e616c203020350a6c6f63616c203320350a6e616d65203020350a6e6174696f6e616c203020410a6c6f63616c203320410a6e616d65203020410a6e6174696f6e616c203020460a6c6f63616c203320460a6e616d65203020460a6e6174696f6e616c203020462046415920534f5554480a6c6f63616c203320462046415920534f5554480a6e616d65203020462046415920534f5554480a6e6174696f6e616c20302046415920534f5554480a6c6f63616c20332046415920534f5554480a6e616d6520302046415920534f5554480a6e6174696f6e616c20302046415920534f5554480a6c6f63616c20332046415920534f5554480a6e616d6520302046415920534f5554480a6e6174696f6e616c20302046415920534f55544820460a6c6f63616c20332046415920534f55544820460a6e616d6520302046415920534f55544820460a6e6174696f6e616c20302046415920534f555448460a6c6f63616c20332046415920534f555448460a6e616d6520302046415920534f555448460a6e6174696f6e616c2030204731300a6c6f63616c2033204731300a6e616d652030204731300a6e6174696f6e616c2030204731310a6c6f63616c2033204731310a6e616d652030204731310a6e6174696f6e616c20302047555320534f5554480a6c6f63616c20332047555320534f5554480a6e616d6520302047555320534f5554480a6e6174696f6e616c20302047555320534f5554480a6c6f63616c20332047555320534f5554480a6e616d6520302047555320534f5554480a6e6174696f6e616c20302047555320534f555448204d0a6c6f63616c20332047555320534f555448204d0a6e616d6520302047555320534f555448204d0a6e6174696f6e616c20302047555320534f5554484d0a6c6f63616c20332047555320534f5554484d0a6e616d6520302047555320534f5554484d0a6e6174696f6e616c2030204d0a6c6f63616c2033204d0a6e616d652030204d0a6e6174696f6e616c2030204d2047555320534f5554480a6c6f63616c2033204d2047555320534f5554480a6e616d652030204d2047555320534f5554480a6e6174696f6e616c203020504c414e4b0a6c6f63616c203320504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203320534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203320e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203320e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203320e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203320e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203320e78fade7baa70a6e616d65203020e78fade7baa70a'),
(5, 'changes', 0, X'0a140804180220072a034730373a0743792048696c6c0a0e08014205706c616e6b52033131300a0e08014206736c616c6f6d520231360a11080e5201415a0a0a0567726164651201350a150804180320082a034730383a084469204d6f7665640a0d08014205706c616e6b520236300a0e08014206736c616c6f6d52023138', X'0a696420370a0a696420380a'),
(5, 'classes', 0, CAST('[]' AS BLOB), X'0a'),
(5, 'classes', 1, CAST('[{"grade":5,"name":"A"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203220410a6e616d65203020410a'),
(5, 'sheets', 0, X'1204726561641803328402080110031a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a2208021203473037120743792048696c6c12014d1201351201411203313130120231365a220803120347303812084469204d6f7665641201461201351201411202363012023138', X'0a6e6174696f6e616c2030203131300a6c6f63616c2032203131300a6e616d652030203131300a6e6174696f6e616c20302031360a6c6f63616c20322031360a6e616d6520302031360a6e6174696f6e616c20302031380a6c6f63616c20322031380a6e616d6520302031380a6e6174696f6e616c203020350a6c6f63616c203220350a6e616d65203020350a6e6174696f6e616c20302036300a6c6f63616c20322036300a6e616d6520302036300a6e6174696f6e616c203020410a6c6f63616c203220410a6e616d65203020410a6e6174696f6e616c20302043592048494c4c0a6c6f63616c20322043592048494c4c0a6e616d6520302043592048494c4c0a6e6174696f6e616c20302043592048494c4c0a6c6f63616c20322043592048494c4c0a6e616d6520302043592048494c4c0a6e6174696f6e616c20302043592048494c4c204d0a6c6f63616c20322043592048494c4c204d0a6e616d6520302043592048494c4c204d0a6e6174696f6e616c20302043592048494c4c4d0a6c6f63616c20322043592048494c4c4d0a6e616d6520302043592048494c4c4d0a6e6174696f6e616c2030204449204d4f5645440a6c6f63616c2032204449204d4f5645440a6e616d652030204449204d4f5645440a6e6174696f6e616c2030204449204d4f5645440a6c6f63616c2032204449204d4f5645440a6e616d652030204449204d4f5645440a6e6174696f6e616c2030204449204d4f56454420460a6c6f63616c2032204449204d4f56454420460a6e616d652030204449204d4f56454420460a6e6174696f6e616c2030204449204d4f564544460a6c6f63616c2032204449204d4f564544460a6e616d652030204449204d4f564544460a6e6174696f6e616c203020460a6c6f63616c203220460a6e616d65203020460a6e6174696f6e616c20302046204449204d4f5645440a6c6f63616c20322046204449204d4f5645440a6e616d6520302046204449204d4f5645440a6e6174696f6e616c2030204730370a6c6f63616c2032204730370a6e616d652030204730370a6e6174696f6e616c2030204730380a6c6f63616c2032204730380a6e616d652030204730380a6e6174696f6e616c2030204d0a6c6f63616c2032204d0a6e616d652030204d0a6e6174696f6e616c2030204d2043592048494c4c0a6c6f63616c2032204d2043592048494c4c0a6e616d652030204d2043592048494c4c0a6e6174696f6e616c203020504c414e4b0a6c6f63616c203220504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203220534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203220e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203220e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203220e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203220e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203220e78fade7baa70a6e616d65203020e78fade7baa70a'),
(6, 'changes', 0, X'0a1608041802200a2a034731303a0946617920536f7574680a0d08014205706c616e6b520234370a1008014206736c616c6f6d520431392e350a11080e5201415a0a0a0567726164651201350a1608041803200b2a034731313a0947757320536f7574680a0e08014205706c616e6b52033133300a0e08014206736c616c6f6d52023135', X'0a69642031300a0a69642031310a'),
(6, 'classes', 0, CAST('[]' AS BLOB), X'0a'),
(6, 'classes', 1, CAST('[{"grade":5,"name":"A"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203320410a6e616d65203020410a'),
(6, 'sheets', 0, X'1204726561641802328902080110021a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a2508021203473130120946617920536f75746812014612013512014112023437120431392e355a2408031203473131120947757320536f75746812014d120135120141120331333012023135', X'0a6e6174696f6e616c2030203133300a6c6f63616c2033203133300a6e616d652030203133300a6e6174696f6e616c20302031350a6c6f63616c20332031350a6e616d6520302031350a6e6174696f6e616c203020313920350a6c6f63616c203320313920350a6e616d65203020313920350a6e6174696f6e616c20302034370a6c6f63616c20332034370a6e616d6520302034370a6e6174696f6e616c203020350a6c6f63616c203320350a6e616d65203020350a6e6174696f6e616c203020410a6c6f63616c203320410a6e616d65203020410a6e6174696f6e616c203020460a6c6f63616c203320460a6e616d65203020460a6e6174696f6e616c203020462046415920534f5554480a6c6f63616c203320462046415920534f5554480a6e616d65203020462046415920534f5554480a6e6174696f6e616c20302046415920534f5554480a6c6f63616c20332046415920534f5554480a6e616d6520302046415920534f5554480a6e6174696f6e616c20302046415920534f5554480a6c6f63616c20332046415920534f5554480a6e616d6520302046415920534f5554480a6e6174696f6e616c20302046415920534f55544820460a6c6f63616c20332046415920534f55544820460a6e616d6520302046415920534f55544820460a6e6174696f6e616c20302046415920534f555448460a6c6f63616c20332046415920534f555448460a6e616d6520302046415920534f555448460a6e6174696f6e616c2030204731300a6c6f63616c2033204731300a6e616d652030204731300a6e6174696f6e616c2030204731310a6c6f63616c2033204731310a6e616d652030204731310a6e6174696f6e616c20302047555320534f5554480a6c6f63616c20332047555320534f5554480a6e616d6520302047555320534f5554480a6e6174696f6e616c20302047555320534f5554480a6c6f63616c20332047555320534f5554480a6e616d6520302047555320534f5554480a6e6174696f6e616c20302047555320534f555448204d0a6c6f63616c20332047555320534f555448204d0a6e616d6520302047555320534f555448204d0a6e6174696f6e616c20302047555320534f5554484d0a6c6f63616c20332047555320534f5554484d0a6e616d6520302047555320534f5554484d0a6e6174696f6e616c2030204d0a6c6f63616c2033204d0a6e616d652030204d0a6e6174696f6e616c2030204d2047555320534f5554480a6c6f63616c2033204d2047555320534f5554480a6e616d652030204d2047555320534f5554480a6e6174696f6e616c203020504c414e4b0a6c6f63616c203320504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203320534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203320e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203320e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203320e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203320e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203320e78fade7baa70a6e616d65203020e78fade7baa70a'),
(7, 'changes', 0, X'0a130804180220012a034730313a06e78e8be88ab30a0e08014205706c616e6b52033135350a1008014206736c616c6f6d520431342e350a11080e5201415a0a0a0567726164651201350a130804180320022a034730323a064c69205765690a0e08014205706c616e6b52033130350a1108014206736c616c6f6d520531372e32350a120804180420032a034730333a054c69204e610a0d08014205706c616e6b520239350a0e08014206736c616c6f6d520231390a130804180520042a034730343a064c69204a756e0a0d08014205706c616e6b520235300a0e08014206736c616c6f6d520232310a11080e5201425a0a0a0567726164651201350a170804180620052a034730353a0a416e6e204f274e65696c0a1108014205706c616e6b5206616273656e740a0e08014206736c616c6f6d520231360a11080e5201415a0a0a056772616465120136', X'0a696420310a0a696420320a0a696420330a0a696420340a0a696420350a'),
(7, 'classes', 0, CAST('[]' AS BLOB), X'0a'),
(7, 'classes', 1, CAST('[{"grade":5,"name":"A"},{"grade":5,"name":"B"},{"grade":6,"name":"A"},{"grade":6,"name":"B"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a6e6174696f6e616c203020420a6c6f63616c203120420a6e616d65203020420a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a6e6174696f6e616c203020420a6c6f63616c203120420a6e616d65203020420a'),
(7, 'sheets', 0, X'120472656164180632f402080110061a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a23080212034730311206e78e8be88ab31201461201351201411203313535120431342e355a240803120347303212064c692057656912014d1201351201411203313035120531372e32355a1f0804120347303312054c69204e6112014612013512014112023935120231395a200805120347303412064c69204a756e12014d12013512014212023530120232315a2808061203473035120a416e6e204f274e65696c1201461201361201411206e7bcbae8808312023136', X'0a6e6174696f6e616c2030203130350a6c6f63616c2031203130350a6e616d652030203130350a6e6174696f6e616c203020313420350a6c6f63616c203120313420350a6e616d65203020313420350a6e6174696f6e616c2030203135350a6c6f63616c2031203135350a6e616d652030203135350a6e6174696f6e616c20302031360a6c6f63616c20312031360a6e616d6520302031360a6e6174696f6e616c20302031372032350a6c6f63616c20312031372032350a6e616d6520302031372032350a6e6174696f6e616c20302031390a6c6f63616c20312031390a6e616d6520302031390a6e6174696f6e616c20302032310a6c6f63616c20312032310a6e616d6520302032310a6e6174696f6e616c203020350a6c6f63616c203120350a6e616d65203020350a6e6174696f6e616c20302035300a6c6f63616c20312035300a6e616d6520302035300a6e6174696f6e616c203020360a6c6f63616c203120360a6e616d65203020360a6e6174696f6e616c20302039350a6c6f63616c20312039350a6e616d6520302039350a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a6e6174696f6e616c2030204120e7bcbae880830a6c6f63616c2031204120e7bcbae880830a6e616d652030204120e7bcbae880830a6e6174696f6e616c203020414e4e204f204e45494c0a6c6f63616c203120414e4e204f204e45494c0a6e616d65203020414e4e204f204e45494c0a6e6174696f6e616c203020414e4e204f204e45494c0a6c6f63616c203120414e4e204f204e45494c0a6e616d65203020414e4e204f204e45494c0a6e6174696f6e616c203020414e4e204f204e45494c20460a6c6f63616c203120414e4e204f204e45494c20460a6e616d65203020414e4e204f204e45494c20460a6e6174696f6e616c203020414e4e204f204e45494c460a6c6f63616c203120414e4e204f204e45494c460a6e616d65203020414e4e204f204e45494c460a6e6174696f6e616c2030204120e7bcbae880830a6c6f63616c2031204120e7bcbae880830a6e616d652030204120e7bcbae880830a6e6174696f6e616c203020420a6c6f63616c203120420a6e616d65203020420a6e6174696f6e616c203020460a6c6f63616c203120460a6e616d65203020460a6e6174696f6e616c2030204620414e4e204f204e45494c0a6c6f63616c2031204620414e4e204f204e45494c0a6e616d652030204620414e4e204f204e45494c0a6e6174696f6e616c20302046204c49204e410a6c6f63616c20312046204c49204e410a6e616d6520302046204c49204e410a6e6174696f6e616c2030204620e78e8be88ab30a6c6f63616c2031204620e78e8be88ab30a6e616d652030204620e78e8be88ab30a6e6174696f6e616c2030204730310a6c6f63616c2031204730310a6e616d652030204730310a6e6174696f6e616c2030204730320a6c6f63616c2031204730320a6e616d652030204730320a6e6174696f6e616c2030204730330a6c6f63616c2031204730330a6e616d652030204730330a6e6174696f6e616c2030204730340a6c6f63616c2031204730340a6e616d652030204730340a6e6174696f6e616c2030204730350a6c6f63616c2031204730350a6e616d652030204730350a6e6174696f6e616c2030204c49204a554e0a6c6f63616c2031204c49204a554e0a6e616d652030204c49204a554e0a6e6174696f6e616c2030204c49204e410a6c6f63616c2031204c49204e410a6e616d652030204c49204e410a6e6174696f6e616c2030204c49205745490a6c6f63616c2031204c49205745490a6e616d652030204c49205745490a6e6174696f6e616c2030204c49204a554e0a6c6f63616c2031204c49204a554e0a6e616d652030204c49204a554e0a6e6174696f6e616c2030204c49204a554e204d0a6c6f63616c2031204c49204a554e204d0a6e616d652030204c49204a554e204d0a6e6174696f6e616c2030204c49204a554e4d0a6c6f63616c2031204c49204a554e4d0a6e616d652030204c49204a554e4d0a6e6174696f6e616c2030204c49204e410a6c6f63616c2031204c49204e410a6e616d652030204c49204e410a6e6174696f6e616c2030204c49204e4120460a6c6f63616c2031204c49204e4120460a6e616d652030204c49204e4120460a6e6174696f6e616c2030204c49204e41460a6c6f63616c2031204c49204e41460a6e616d652030204c49204e41460a6e6174696f6e616c2030204c49205745490a6c6f63616c2031204c49205745490a6e616d652030204c49205745490a6e6174696f6e616c2030204c4920574549204d0a6c6f63616c2031204c4920574549204d0a6e616d652030204c4920574549204d0a6e6174696f6e616c2030204c49205745494d0a6c6f63616c2031204c49205745494d0a6e616d652030204c49205745494d0a6e6174696f6e616c2030204d0a6c6f63616c2031204d0a6e616d652030204d0a6e6174696f6e616c2030204d204c49204a554e0a6c6f63616c2031204d204c49204a554e0a6e616d652030204d204c49204a554e0a6e6174696f6e616c2030204d204c49205745490a6c6f63616c2031204d204c49205745490a6e616d652030204d204c49205745490a6e6174696f6e616c203020504c414e4b0a6c6f63616c203120504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203120534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203120e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203120e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203120e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203120e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78e8be88ab30a6c6f63616c203120e78e8be88ab30a6e616d65203020e78e8be88ab30a6e6174696f6e616c203020e78e8be88ab320460a6c6f63616c203120e78e8be88ab320460a6e616d65203020e78e8be88ab320460a6e6174696f6e616c203020e78e8be88ab320460a6c6f63616c203120e78e8be88ab320460a6e616d65203020e78e8be88ab320460a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203120e78fade7baa70a6e616d65203020e78fade7baa70a6e6174696f6e616c203020e7bcbae880830a6c6f63616c203120e7bcbae880830a6e616d65203020e7bcbae880830a6e6174696f6e616c203020e7bcbae8808320410a6c6f63616c203120e7bcbae8808320410a6e616d65203020e7bcbae8808320410a'),
(8, 'changes', 0, X'0a130804180220012a034730313a06e78e8be88ab30a0e08014205706c616e6b52033135350a1008014206736c616c6f6d520431342e350a11080e5201415a0a0a0567726164651201350a130804180320022a034730323a064c69205765690a0e08014205706c616e6b52033130350a1108014206736c616c6f6d520531372e32350a120804180420032a034730333a054c69204e610a0d08014205706c616e6b520239350a0e08014206736c616c6f6d520231390a130804180520042a034730343a064c69204a756e0a0d08014205706c616e6b520235300a0e08014206736c616c6f6d520232310a11080e5201425a0a0a0567726164651201350a170804180620052a034730353a0a416e6e204f274e65696c0a1108014205706c616e6b5206616273656e740a0e08014206736c616c6f6d520231360a11080e5201415a0a0a056772616465120136', X'0a696420310a0a696420320a0a696420330a0a696420340a0a696420350a'),
(8, 'classes', 0, CAST('[]' AS BLOB), X'0a'),
(8, 'classes', 1, CAST('[{"grade":5,"name":"A"},{"grade":5,"name":"B"},{"grade":6,"name":"A"},{"grade":6,"name":"B"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a6e6174696f6e616c203020420a6c6f63616c203120420a6e616d65203020420a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a6e6174696f6e616c203020420a6c6f63616c203120420a6e616d65203020420a'),
(8, 'sheets', 0, X'120472656164180632f402080110061a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a23080212034730311206e78e8be88ab31201461201351201411203313535120431342e355a240803120347303212064c692057656912014d1201351201411203313035120531372e32355a1f0804120347303312054c69204e6112014612013512014112023935120231395a200805120347303412064c69204a756e12014d12013512014212023530120232315a2808061203473035120a416e6e204f274e65696c1201461201361201411206e7bcbae8808312023136', X'0a6e6174696f6e616c2030203130350a6c6f63616c2031203130350a6e616d652030203130350a6e6174696f6e616c203020313420350a6c6f63616c203120313420350a6e616d65203020313420350a6e6174696f6e616c2030203135350a6c6f63616c2031203135350a6e616d652030203135350a6e6174696f6e616c20302031360a6c6f63616c20312031360a6e616d6520302031360a6e6174696f6e616c20302031372032350a6c6f63616c20312031372032350a6e616d6520302031372032350a6e6174696f6e616c20302031390a6c6f63616c20312031390a6e616d6520302031390a6e6174696f6e616c20302032310a6c6f63616c20312032310a6e616d6520302032310a6e6174696f6e616c203020350a6c6f63616c203120350a6e616d65203020350a6e6174696f6e616c20302035300a6c6f63616c20312035300a6e616d6520302035300a6e6174696f6e616c203020360a6c6f63616c203120360a6e616d65203020360a6e6174696f6e616c20302039350a6c6f63616c20312039350a6e616d6520302039350a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a6e6174696f6e616c2030204120e7bcbae880830a6c6f63616c2031204120e7bcbae880830a6e616d652030204120e7bcbae880830a6e6174696f6e616c203020414e4e204f204e45494c0a6c6f63616c203120414e4e204f204e45494c0a6e616d65203020414e4e204f204e45494c0a6e6174696f6e616c203020414e4e204f204e45494c0a6c6f63616c203120414e4e204f204e45494c0a6e616d65203020414e4e204f204e45494c0a6e6174696f6e616c203020414e4e204f204e45494c20460a6c6f63616c203120414e4e204f204e45494c20460a6e616d65203020414e4e204f204e45494c20460a6e6174696f6e616c203020414e4e204f204e45494c460a6c6f63616c203120414e4e204f204e45494c460a6e616d65203020414e4e204f204e45494c460a6e6174696f6e616c2030204120e7bcbae880830a6c6f63616c2031204120e7bcbae880830a6e616d652030204120e7bcbae880830a6e6174696f6e616c203020420a6c6f63616c203120420a6e616d65203020420a6e6174696f6e616c203020460a6c6f63616c203120460a6e616d65203020460a6e6174696f6e616c2030204620414e4e204f204e45494c0a6c6f63616c2031204620414e4e204f204e45494c0a6e616d652030204620414e4e204f204e45494c0a6e6174696f6e616c20302046204c49204e410a6c6f63616c20312046204c49204e410a6e616d6520302046204c49204e410a6e6174696f6e616c2030204620e78e8be88ab30a6c6f63616c2031204620e78e8be88ab30a6e616d652030204620e78e8be88ab30a6e6174696f6e616c2030204730310a6c6f63616c2031204730310a6e616d652030204730310a6e6174696f6e616c2030204730320a6c6f63616c2031204730320a6e616d652030204730320a6e6174696f6e616c2030204730330a6c6f63616c2031204730330a6e616d652030204730330a6e6174696f6e616c2030204730340a6c6f63616c2031204730340a6e616d652030204730340a6e6174696f6e616c2030204730350a6c6f63616c2031204730350a6e616d652030204730350a6e6174696f6e616c2030204c49204a554e0a6c6f63616c2031204c49204a554e0a6e616d652030204c49204a554e0a6e6174696f6e616c2030204c49204e410a6c6f63616c2031204c49204e410a6e616d652030204c49204e410a6e6174696f6e616c2030204c49205745490a6c6f63616c2031204c49205745490a6e616d652030204c49205745490a6e6174696f6e616c2030204c49204a554e0a6c6f63616c2031204c49204a554e0a6e616d652030204c49204a554e0a6e6174696f6e616c2030204c49204a554e204d0a6c6f63616c2031204c49204a554e204d0a6e616d652030204c49204a554e204d0a6e6174696f6e616c2030204c49204a554e4d0a6c6f63616c2031204c49204a554e4d0a6e616d652030204c49204a554e4d0a6e6174696f6e616c2030204c49204e410a6c6f63616c2031204c49204e410a6e616d652030204c49204e410a6e6174696f6e616c2030204c49204e4120460a6c6f63616c2031204c49204e4120460a6e616d652030204c49204e4120460a6e6174696f6e616c2030204c49204e41460a6c6f63616c2031204c49204e41460a6e616d652030204c49204e41460a6e6174696f6e616c2030204c49205745490a6c6f63616c2031204c49205745490a6e616d652030204c49205745490a6e6174696f6e616c2030204c4920574549204d0a6c6f63616c2031204c4920574549204d0a6e616d652030204c4920574549204d0a6e6174696f6e616c2030204c49205745494d0a6c6f63616c2031204c49205745494d0a6e616d652030204c49205745494d0a6e6174696f6e616c2030204d0a6c6f63616c2031204d0a6e616d652030204d0a6e6174696f6e616c2030204d204c49204a554e0a6c6f63616c2031204d204c49204a554e0a6e616d652030204d204c49204a554e0a6e6174696f6e616c2030204d204c49205745490a6c6f63616c2031204d204c49205745490a6e616d652030204d204c49205745490a6e6174696f6e616c203020504c414e4b0a6c6f63616c203120504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203120534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203120e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203120e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203120e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203120e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78e8be88ab30a6c6f63616c203120e78e8be88ab30a6e616d65203020e78e8be88ab30a6e6174696f6e616c203020e78e8be88ab320460a6c6f63616c203120e78e8be88ab320460a6e616d65203020e78e8be88ab320460a6e6174696f6e616c203020e78e8be88ab320460a6c6f63616c203120e78e8be88ab320460a6e616d65203020e78e8be88ab320460a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203120e78fade7baa70a6e616d65203020e78fade7baa70a6e6174696f6e616c203020e7bcbae880830a6c6f63616c203120e7bcbae880830a6e616d65203020e7bcbae880830a6e6174696f6e616c203020e7bcbae8808320410a6c6f63616c203120e7bcbae8808320410a6e616d65203020e7bcbae8808320410a'),
(13, 'changes', 0, X'0a3e08031206536865657431180220022a034730323a064c69205765694205706c616e6b4a0331303652033130355a100a0673746f7265641206726574616b650a1508024206736c616c6f6d4a0531372e3235520231370a2908021206536865657432180220032a034730333a054c69204e614205706c616e6b4a02393552023936', X'0a696420320a0a696420330a'),
(13, 'classes', 0, CAST('[{"grade":5,"name":"A"},{"grade":5,"name":"B"},{"grade":5,"name":"甲"},{"grade":6,"name":"A"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a6e6174696f6e616c203020420a6c6f63616c203120420a6e616d65203020420a6e6174696f6e616c203020e794b20a6c6f63616c203120e794b20a6e616d65203020e794b20a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a'),
(13, 'errors.xlsx', 0, X'504b03041400080008000000000000000000000000000000000018000000786c2f776f726b7368656574732f7368656574312e786d6c9c974f6fdb361887effb14044fdb61d11f3b4e52482a92384e03144181745b81a10746666221922888acedee64602b56204d5ba0e98a6d29ba1d326f1d8276488bac423e8d115ade695f61a0a8b9754778352fc10b51bfe77dc53c9412e772370a411ba73420b10bad3913021cfba419c4bb2efcec7ae3d34578d9fbc8e990748fb63066a01b853175618bb1e4926150bf852344e74882e36e14ee9034428cce9174d7a0498a51b30845a1619b66cd88501043cf29ae7d1ee00e7da706a2c536217b6261a3e942137a4e82620c6e6f2561c05c6841c0487215efb0551c862e5cb621403e0bdaf81a8ab10bb709632412eb1050861876e14e4abec231343cc718377db7a69ee39350fe04512076008208758b669da0c95a2e5c3005ee7688c548c0bf451989be904b9620fba48cda65d486ff46ad0f8d56ca68e56db436ee6ac1695dab65b4aa8a9a53a3f365747ef668ad8cd6668f2e94d10555d482d39e75b18c2ece1e5d2aa34baaa8729b0c6946e14d1d31e43929e98054a8e139be28962d08a82b7edfcc85411c0631de6229f49c807a4e71522ed104f9d885498a294edb187ac3a3e7fcc539bf73ccef3fe33ffee418cc730c71bfe197d4150d2abfff6cf4f33dfee04cc15bd5e19dfc92ff71a0e6d57578fd47fce18162b8350dd8b0d7e7777f57c01a1ab0dd1435b182b5aec1ca1f9ce4599f3f3cc8fb2f15c82b1ac86b218af73ea69f28701b1ab8ad108524fa0fcf484967acb73dd6db2ef416afdd0fd6fbcb440c0c964cd3bc097876c88f7e0526187d7b2a2e010a2edeecfff5e4d5dfe7f78647cf87aff7472fcef2c7dfe7bf658ae75b91edc567a0ed551ca3edbd3d23ab726da6d1d6974c4597ba06e93a21e02a897715b8350d5c7ea83ab60d0dd24576c8dfbccab3be62b2750ddeb282734583237450a0363450d6fc246842ddca58dd8a86bab4381c60075156b87bf16706160b776b66296efec337c3c72ff9c91361f0ddef06bda3fc3c1bf5be1ef49e16f5a3e1eb7d59f33b07b21677febfeb725ee97af53dd7e5da8cae5b93db547cafea1aa44d02366f45db3855f0d63478fcf854416a6890a6caaec153caaec1a92955d700091127f76a42f6ea58f6aa86ecf2230a6edc04b2e259e1bb054aad0fcf063de1ae5d5ee0c7a783ded3c9710aa9566477a9eefc7beacab519d5b5155dea1aa44d02b67057015bd380dd50701a1a9ca9d66af094d66a70d4d66a80d42f68f9ef97fc33dae890748fb63066de3f010000ffff504b0708688e5fa6870300007f0e0000504b030414000800080000000000000000000000000000000000130000005b436f6e74656e745f54797065735d2e786d6caccfb14efb301006f0fdff1491d7aabef63f20849274a03002437900e35c1aabb6cff25d8bf3f628a960002a964e1eeed3f7fb5c6f4af0d509333b8a8d5aeb95aa305aea5cdc37ea75f7b8bc559bf65fbd1b137255828fdca84124dd01b01d3018d6943096e07bcac1086bca7b48c61ecc1ee1ff6a750396a26094a58c0959b5f5167b73f4523d14c17876337a56d5fd3938598d322979678d388a708add376599ce82cee8e70c0f2ef1a204afa0adb73f85e9721998aed0d6cf27ccd97558bd982c4f2660a3a07878a77c78233ae82976b9e49795d4f7ce6247f618308ae694d1743c204af07a7e75302e7eeebee0b38c1e595f599f4bff90a79fcf3319e6677de5115ffd8b12bc82b686dd9890db8f000000ffff504b070822f009c81501000097020000504b0304140008000800000000000000000000000000000000000b0000005f72656c732f2e72656c738c8d314ec43010007b5e616d4f9cbb022114e71a8474ed293cc0389b78157bd7f21a30bfa74557518e349a992e3d27f3855549d8c16918c1200759897707efcbdbe3335ce687e986c93712d648454dcf89d5416cadbc58ab2162f63a4841ee396d52b36f3a48dd6df1e1f03bdaf3383ed98ac93712d64845619e6e7fd85c5707f5ba9ec02c3f05dd3fdab26d14f055c267466ef63cde2fee0c308baf3b36073dd96fa9c787c831f49cc0ce93bd61f28d843552d1f9370000ffff504b0708ac022768ba00000017010000504b0304140008000800000000000000000000000000000000000f000000786c2f776f726b626f6f6b2e786d6c548ecd6aeb301046f7f729c4ecaf1567518a91944d2964dd9fbd624f2261694668d4da8f5f94526857c37c070ec79cf69cd42756894c16c6e1000a69e625d2cdc2dbebf3ff4738b97f66e3ba5e9857b5e7446221b45626ad650e98bd0c5c90f69cae5cb36f3270bd692915fd2201b1e5a48f87c383ce3e12a83d2792a95a08ad95496b9903662f0317a4fdaf83afd738e313cf1f19a9e96397544cbe452609b10838d3abde236ee2cc4f647fb533fa1792de21eefb2af2192dbcf46d047567e7c5c208aa4e71b150cfcb08dd7047e28cdeb8ae17e6d57d050000ffff504b07086adedea5dc00000031010000504b0304140008000800000000000000000000000000000000001a000000786c2f5f72656c732f776f726b626f6f6b2e786d6c2e72656c73ac8fb14ef4300c80f7ff2922ef7fddde80106a7a0b42bab52a0f10b56e135d1247b181dedb23810e4e4c0c8c9f2df9fbdc1ff714cd2b55099c2d744d0b86f2cc4bc89b85e7e9e9ff3d1c877ffd48d169e02c3e14317b8a592c78d5f28028b3a7e4a4e142794f71e59a9c4ac375c3e2e6b3db080f6d7b8795a2d3c0597c2802433fdeb0392d16ea69e9c04c9742f617b7795dc34c8f3cbf24ca8a87f6a702dfb89ec5132998c9d58dd4c2d748f063d3357b8a80437ffbe035a6fdcb18d14b24f92ef9e4ab1e478a4e0367f1a1c8f01e0000ffff504b07087661f1a3d300000097010000504b0304140008000800000000000000000000000000000000000d000000786c2f7374796c65732e786d6ccc554d6f133110bdf32bacb95367430b14795d0152242ebdb448bd3a9bd9ac257bbcb22761d35f8fbc1f250d44101a092eb13d9a99f7e6635fd44de79dd8624c365009c5c50c0452155696d6257cbd5fbc7e0f37fa954abc7378d720b2e8bca35442c3dc7e9032550d7a932e428bd4795787e80da78b10d732b511cd2a3588ec9d9ccf666fa53796402bdaf885e724aab0212e61065a49daf885e7a4551d8893a8c286b8842bd0aa0ec45aa547b135ae84a200a915198f626b5c099f8db3cb68416a25eb40ac551d88b55a4aad4e8d99fcaf7336321e4f80b83a3de6b73032979e5b629d4b53b7e6a0553668d51a668cb4b0ce89f17ebf6bb1040a84998e1cfc86dfd1e367ef7534bb62def31f03fa2369b50c7185f119f260d2ca61cd52ab68d74d3e39b432fb33072fb55a59b30e649cd44a4e11d3992345bf4f2570632913edd31c1a39b487a6650f7068fd15da089bb4aad0b93bde397ca89f2a2940abae16d4efdc9755093310b9d7d3d53a375e07d6c32357b39f6dc8bd97f6dd5fa5155d3de417a66dddee76e3971817217f482514a37511f29752640ecf885f5eff09f3b34114208e34e76c10f3f3400ccdfcd46ff08f367e74764d1e875e6a65a6a76842b48f81d8b812f286421645b6557e57488c11c4b768da7becfaa9e45de8ea832dda1fc69b7f5ec6447b8b2f2ae4d83c8ad346fe82799ca990cb2313f95f0be9b5e6a11e65a697b06702f6244522ff5595709b25c3ed4d65b9b18e2d0de29217f62922692513ef1cde3588acbf070000ffff504b070813045f073302000006080000504b0102140014000800080000000000688e5fa6870300007f0e0000180000000000000000000000000000000000786c2f776f726b7368656574732f7368656574312e786d6c504b010214001400080008000000000022f009c815010000970200001300000000000000000000000000cd0300005b436f6e74656e745f54797065735d2e786d6c504b0102140014000800080000000000ac022768ba000000170100000b00000000000000000000000000230500005f72656c732f2e72656c73504b01021400140008000800000000006adedea5dc000000310100000f0000000000000000000000000016060000786c2f776f726b626f6f6b2e786d6c504b01021400140008000800000000007661f1a3d3000000970100001a000000000000000000000000002f070000786c2f5f72656c732f776f726b626f6f6b2e786d6c2e72656c73504b010214001400080008000000000013045f0733020000060800000d000000000000000000000000004a080000786c2f7374796c65732e786d6c504b0506000000000600060080010000b80a00000000', X'0a66696c650a6e6174696f6e616c2030204739300a6e616d65203120544f4f204c4f4e470a6e6174696f6e616c2030204739310a6e616d652031204e4f204e554d4245520a6e6174696f6e616c2030204739320a6e616d652031204e4f205345580a'),
(13, 'problems', 0, X'0803120b4b4550545f524554414b451a0d0a046974656d1205706c616e6b2230706c616e6b2077617320726574616b656e2c20616e642074686520726574616b652073746179732061732069742069732a096f766572777269746532065368656574313802a201064c6920576569aa0103473032', X'0a696420320a'),
(13, 'problems', 1, X'0801121256414c55455f4f55545f4f465f52414e47451a0a0a036d617812033930301a090a04756e69741201731a0d0a046974656d1205706c616e6b1a080a036d696e120130223f657870656374656420706c616e6b2066726f6d203020746f2039303020732c206f72206120626c616e6b20696620697420776173206e6f7420746573746564320653686565743138034201464a05706c616e6b520439303030a20108546f6f204c6f6e67aa0103473930', X'0a6e6174696f6e616c2030204739300a6e616d65203120544f4f204c4f4e470a'),
(13, 'problems', 2, X'0801120c4e4f545f415f4e554d4245521a0e0a046974656d1206736c616c6f6d1a080a036d696e1201381a090a036d6178120236301a090a04756e6974120173224d65787065637465642061206e756d6265722066726f6d203820746f20363020732c20e7bcbae880832028616273656e74292c20e5858de6b58b20286578656d707429206f72206120626c616e6b320653686565743138044201474a06736c616c6f6d520466617374a201094e6f204e756d626572aa0103473931', X'0a6e6174696f6e616c2030204739310a6e616d652031204e4f204e554d4245520a'),
(13, 'problems', 3, X'080112074241445f534558223a657870656374656420312c20e794b7206f72204d20666f72206120626f792c20616e6420322c20e5a5b3206f72204620666f722061206769726c320653686565743138054201434a06e680a7e588ab520158a201064e6f20536578aa0103473932', X'0a6e6174696f6e616c2030204739320a6e616d652031204e4f205345580a'),
(13, 'sheets', 0, X'0a06536865657431120472656164180432ce02080110041a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a210802120347303212064c692057656912014d1201351201411203313035120231375a24080312034739301208546f6f204c6f6e6712014d120135120141120439303030120231355a250804120347393112094e6f204e756d626572120146120135120141120236301204666173745a200805120347393212064e6f205365781201581201351201411202363012023135', X'0a6e6174696f6e616c2030203130350a6c6f63616c2031203130350a6e616d652030203130350a6e6174696f6e616c20302031350a6c6f63616c20312031350a6e616d6520302031350a6e6174696f6e616c20302031370a6c6f63616c20312031370a6e616d6520302031370a6e6174696f6e616c203020350a6c6f63616c203120350a6e616d65203020350a6e6174696f6e616c20302036300a6c6f63616c20312036300a6e616d6520302036300a6e6174696f6e616c203020393030300a6c6f63616c203120393030300a6e616d65203020393030300a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a6e6174696f6e616c203020460a6c6f63616c203120460a6e616d65203020460a6e6174696f6e616c20302046204e4f204e554d4245520a6c6f63616c20312046204e4f204e554d4245520a6e616d6520302046204e4f204e554d4245520a6e6174696f6e616c203020464153540a6c6f63616c203120464153540a6e616d65203020464153540a6e6174696f6e616c2030204730320a6c6f63616c2031204730320a6e616d652030204730320a6e6174696f6e616c2030204739300a6c6f63616c2031204739300a6e616d652030204739300a6e6174696f6e616c2030204739310a6c6f63616c2031204739310a6e616d652030204739310a6e6174696f6e616c2030204739320a6c6f63616c2031204739320a6e616d652030204739320a6e6174696f6e616c2030204c49205745490a6c6f63616c2031204c49205745490a6e616d652030204c49205745490a6e6174696f6e616c2030204c49205745490a6c6f63616c2031204c49205745490a6e616d652030204c49205745490a6e6174696f6e616c2030204c4920574549204d0a6c6f63616c2031204c4920574549204d0a6e616d652030204c4920574549204d0a6e6174696f6e616c2030204c49205745494d0a6c6f63616c2031204c49205745494d0a6e616d652030204c49205745494d0a6e6174696f6e616c2030204d0a6c6f63616c2031204d0a6e616d652030204d0a6e6174696f6e616c2030204d204c49205745490a6c6f63616c2031204d204c49205745490a6e616d652030204d204c49205745490a6e6174696f6e616c2030204d20544f4f204c4f4e470a6c6f63616c2031204d20544f4f204c4f4e470a6e616d652030204d20544f4f204c4f4e470a6e6174696f6e616c2030204e4f204e554d4245520a6c6f63616c2031204e4f204e554d4245520a6e616d652030204e4f204e554d4245520a6e6174696f6e616c2030204e4f205345580a6c6f63616c2031204e4f205345580a6e616d652030204e4f205345580a6e6174696f6e616c2030204e4f204e554d4245520a6c6f63616c2031204e4f204e554d4245520a6e616d652030204e4f204e554d4245520a6e6174696f6e616c2030204e4f204e554d42455220460a6c6f63616c2031204e4f204e554d42455220460a6e616d652030204e4f204e554d42455220460a6e6174696f6e616c2030204e4f204e554d424552460a6c6f63616c2031204e4f204e554d424552460a6e616d652030204e4f204e554d424552460a6e6174696f6e616c2030204e4f205345580a6c6f63616c2031204e4f205345580a6e616d652030204e4f205345580a6e6174696f6e616c2030204e4f2053455820580a6c6f63616c2031204e4f2053455820580a6e616d652030204e4f2053455820580a6e6174696f6e616c2030204e4f20534558580a6c6f63616c2031204e4f20534558580a6e616d652030204e4f20534558580a6e6174696f6e616c2030205348454554310a6c6f63616c2031205348454554310a6e616d652030205348454554310a6e6174696f6e616c203020544f4f204c4f4e470a6c6f63616c203120544f4f204c4f4e470a6e616d65203020544f4f204c4f4e470a6e6174696f6e616c203020544f4f204c4f4e470a6c6f63616c203120544f4f204c4f4e470a6e616d65203020544f4f204c4f4e470a6e6174696f6e616c203020544f4f204c4f4e47204d0a6c6f63616c203120544f4f204c4f4e47204d0a6e616d65203020544f4f204c4f4e47204d0a6e6174696f6e616c203020544f4f204c4f4e474d0a6c6f63616c203120544f4f204c4f4e474d0a6e616d65203020544f4f204c4f4e474d0a6e6174696f6e616c203020580a6c6f63616c203120580a6e616d65203020580a6e6174696f6e616c20302058204e4f205345580a6c6f63616c20312058204e4f205345580a6e616d6520302058204e4f205345580a6e6174696f6e616c203020464153540a6c6f63616c203120464153540a6e616d65203020464153540a6e6174696f6e616c203020504c414e4b0a6c6f63616c203120504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203120534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203120e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203120e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203120e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203120e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203120e78fade7baa70a6e616d65203020e78fade7baa70a'),
(13, 'sheets', 1, X'0a06536865657432120472656164180132dd01080110011a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a1f0802120347303312054c69204e611201461201351201411202393612023139', X'0a6e6174696f6e616c20302031390a6c6f63616c20312031390a6e616d6520302031390a6e6174696f6e616c203020350a6c6f63616c203120350a6e616d65203020350a6e6174696f6e616c20302039360a6c6f63616c20312039360a6e616d6520302039360a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a6e6174696f6e616c203020460a6c6f63616c203120460a6e616d65203020460a6e6174696f6e616c20302046204c49204e410a6c6f63616c20312046204c49204e410a6e616d6520302046204c49204e410a6e6174696f6e616c2030204730330a6c6f63616c2031204730330a6e616d652030204730330a6e6174696f6e616c2030204c49204e410a6c6f63616c2031204c49204e410a6e616d652030204c49204e410a6e6174696f6e616c2030204c49204e410a6c6f63616c2031204c49204e410a6e616d652030204c49204e410a6e6174696f6e616c2030204c49204e4120460a6c6f63616c2031204c49204e4120460a6e616d652030204c49204e4120460a6e6174696f6e616c2030204c49204e41460a6c6f63616c2031204c49204e41460a6e616d652030204c49204e41460a6e6174696f6e616c2030205348454554320a6c6f63616c2031205348454554320a6e616d652030205348454554320a6e6174696f6e616c203020504c414e4b0a6c6f63616c203120504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203120534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203120e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203120e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203120e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203120e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203120e78fade7baa70a6e616d65203020e78fade7baa70a'),
(13, 'sheets', 2, X'0a06536865657433120b6e6f5f73747564656e747320012a0101', X'0a6e6174696f6e616c2030205348454554330a6c6f63616c2031205348454554330a6e616d652030205348454554330a'),
(14, 'changes', 0, X'0a3e08021206536865657431180220022a034730323a064c69205765694205706c616e6b4a0331303652033130355a100a0673746f7265641206726574616b65', X'0a696420320a'),
(14, 'classes', 0, CAST('[{"grade":5,"name":"A"},{"grade":5,"name":"B"},{"grade":5,"name":"甲"},{"grade":6,"name":"A"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a6e6174696f6e616c203020420a6c6f63616c203120420a6e616d65203020420a6e6174696f6e616c203020e794b20a6c6f63616c203120e794b20a6e616d65203020e794b20a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a'),
(14, 'errors.xlsx', 0, X'504b03041400080008000000000000000000000000000000000018000000786c2f776f726b7368656574732f7368656574312e786d6c9c974f6fdb361887effb14044fdb61d11f3b4e52482a92384e03144181745b81a10746666221922888acedee64602b56204d5ba0e98a6d29ba1d326f1d8276488bac423e8d115ade695f61a0a8b9754778352fc10b51bfe77dc53c9412e772370a411ba73420b10bad3913021cfba419c4bb2efcec7ae3d34578d9fbc8e990748fb63066a01b853175618bb1e4926150bf852344e74882e36e14ee9034428cce9174d7a0498a51b30845a1619b66cd88501043cf29ae7d1ee00e7da706a2c536217b6261a3e942137a4e82620c6e6f2561c05c6841c0487215efb0551c862e5cb621403e0bdaf81a8ab10bb709632412eb1050861876e14e4abec231343cc718377db7a69ee39350fe04512076008208758b669da0c95a2e5c3005ee7688c548c0bf451989be904b9620fba48cda65d486ff46ad0f8d56ca68e56db436ee6ac1695dab65b4aa8a9a53a3f365747ef668ad8cd6668f2e94d10555d482d39e75b18c2ece1e5d2aa34baaa8729b0c6946e14d1d31e43929e98054a8e139be28962d08a82b7edfcc85411c0631de6229f49c807a4e71522ed104f9d885498a294edb187ac3a3e7fcc539bf73ccef3fe33ffee418cc730c71bfe197d4150d2abfff6cf4f33dfee04cc15bd5e19dfc92ff71a0e6d57578fd47fce18162b8350dd8b0d7e7777f57c01a1ab0dd1435b182b5aec1ca1f9ce4599f3f3cc8fb2f15c82b1ac86b218af73ea69f28701b1ab8ad108524fa0fcf484967acb73dd6db2ef416afdd0fd6fbcb440c0c964cd3bc097876c88f7e0526187d7b2a2e010a2edeecfff5e4d5dfe7f78647cf87aff7472fcef2c7dfe7bf658ae75b91edc567a0ed551ca3edbd3d23ab726da6d1d6974c4597ba06e93a21e02a897715b8350d5c7ea83ab60d0dd24576c8dfbccab3be62b2750ddeb282734583237450a0363450d6fc246842ddca58dd8a86bab4381c60075156b87bf16706160b776b66296efec337c3c72ff9c91361f0ddef06bda3fc3c1bf5be1ef49e16f5a3e1eb7d59f33b07b21677febfeb725ee97af53dd7e5da8cae5b93db547cafea1aa44d02366f45db3855f0d63478fcf854416a6890a6caaec153caaec1a92955d700091127f76a42f6ea58f6aa86ecf2230a6edc04b2e259e1bb054aad0fcf063de1ae5d5ee0c7a783ded3c9710aa9566477a9eefc7beacab519d5b5155dea1aa44d02b67057015bd380dd50701a1a9ca9d66af094d66a70d4d66a80d42f68f9ef97fc33dae890748fb63066de3f010000ffff504b0708688e5fa6870300007f0e0000504b030414000800080000000000000000000000000000000000130000005b436f6e74656e745f54797065735d2e786d6caccfb14efb301006f0fdff1491d7aabef63f20849274a03002437900e35c1aabb6cff25d8bf3f628a960002a964e1eeed3f7fb5c6f4af0d509333b8a8d5aeb95aa305aea5cdc37ea75f7b8bc559bf65fbd1b137255828fdca84124dd01b01d3018d6943096e07bcac1086bca7b48c61ecc1ee1ff6a750396a26094a58c0959b5f5167b73f4523d14c17876337a56d5fd3938598d322979678d388a708add376599ce82cee8e70c0f2ef1a204afa0adb73f85e9721998aed0d6cf27ccd97558bd982c4f2660a3a07878a77c78233ae82976b9e49795d4f7ce6247f618308ae694d1743c204af07a7e75302e7eeebee0b38c1e595f599f4bff90a79fcf3319e6677de5115ffd8b12bc82b686dd9890db8f000000ffff504b070822f009c81501000097020000504b0304140008000800000000000000000000000000000000000b0000005f72656c732f2e72656c738c8d314ec43010007b5e616d4f9cbb022114e71a8474ed293cc0389b78157bd7f21a30bfa74557518e349a992e3d27f3855549d8c16918c1200759897707efcbdbe3335ce687e986c93712d648454dcf89d5416cadbc58ab2162f63a4841ee396d52b36f3a48dd6df1e1f03bdaf3383ed98ac93712d64845619e6e7fd85c5707f5ba9ec02c3f05dd3fdab26d14f055c267466ef63cde2fee0c308baf3b36073dd96fa9c787c831f49cc0ce93bd61f28d843552d1f9370000ffff504b0708ac022768ba00000017010000504b0304140008000800000000000000000000000000000000000f000000786c2f776f726b626f6f6b2e786d6c548ecd6aeb301046f7f729c4ecaf1567518a91944d2964dd9fbd624f2261694668d4da8f5f94526857c37c070ec79cf69cd42756894c16c6e1000a69e625d2cdc2dbebf3ff4738b97f66e3ba5e9857b5e7446221b45626ad650e98bd0c5c90f69cae5cb36f3270bd692915fd2201b1e5a48f87c383ce3e12a83d2792a95a08ad95496b9903662f0317a4fdaf83afd738e313cf1f19a9e96397544cbe452609b10838d3abde236ee2cc4f647fb533fa1792de21eefb2af2192dbcf46d047567e7c5c208aa4e71b150cfcb08dd7047e28cdeb8ae17e6d57d050000ffff504b07086adedea5dc00000031010000504b0304140008000800000000000000000000000000000000001a000000786c2f5f72656c732f776f726b626f6f6b2e786d6c2e72656c73ac8fb14ef4300c80f7ff2922ef7fddde80106a7a0b42bab52a0f10b56e135d1247b181dedb23810e4e4c0c8c9f2df9fbdc1ff714cd2b55099c2d744d0b86f2cc4bc89b85e7e9e9ff3d1c877ffd48d169e02c3e14317b8a592c78d5f28028b3a7e4a4e142794f71e59a9c4ac375c3e2e6b3db080f6d7b8795a2d3c0597c2802433fdeb0392d16ea69e9c04c9742f617b7795dc34c8f3cbf24ca8a87f6a702dfb89ec5132998c9d58dd4c2d748f063d3357b8a80437ffbe035a6fdcb18d14b24f92ef9e4ab1e478a4e0367f1a1c8f01e0000ffff504b07087661f1a3d300000097010000504b0304140008000800000000000000000000000000000000000d000000786c2f7374796c65732e786d6ccc554d6f133110bdf32bacb95367430b14795d0152242ebdb448bd3a9bd9ac257bbcb22761d35f8fbc1f250d44101a092eb13d9a99f7e6635fd44de79dd8624c365009c5c50c0452155696d6257cbd5fbc7e0f37fa954abc7378d720b2e8bca35442c3dc7e9032550d7a932e428bd4795787e80da78b10d732b511cd2a3588ec9d9ccf666fa53796402bdaf885e724aab0212e61065a49daf885e7a4551d8893a8c286b8842bd0aa0ec45aa547b135ae84a200a915198f626b5c099f8db3cb68416a25eb40ac551d88b55a4aad4e8d99fcaf7336321e4f80b83a3de6b73032979e5b629d4b53b7e6a0553668d51a668cb4b0ce89f17ebf6bb1040a84998e1cfc86dfd1e367ef7534bb62def31f03fa2369b50c7185f119f260d2ca61cd52ab68d74d3e39b432fb33072fb55a59b30e649cd44a4e11d3992345bf4f2570632913edd31c1a39b487a6650f7068fd15da089bb4aad0b93bde397ca89f2a2940abae16d4efdc9755093310b9d7d3d53a375e07d6c32357b39f6dc8bd97f6dd5fa5155d3de417a66dddee76e3971817217f482514a37511f29752640ecf885f5eff09f3b34114208e34e76c10f3f3400ccdfcd46ff08f367e74764d1e875e6a65a6a76842b48f81d8b812f286421645b6557e57488c11c4b768da7becfaa9e45de8ea832dda1fc69b7f5ec6447b8b2f2ae4d83c8ad346fe82799ca990cb2313f95f0be9b5e6a11e65a697b06702f6244522ff5595709b25c3ed4d65b9b18e2d0de29217f62922692513ef1cde3588acbf070000ffff504b070813045f073302000006080000504b0102140014000800080000000000688e5fa6870300007f0e0000180000000000000000000000000000000000786c2f776f726b7368656574732f7368656574312e786d6c504b010214001400080008000000000022f009c815010000970200001300000000000000000000000000cd0300005b436f6e74656e745f54797065735d2e786d6c504b0102140014000800080000000000ac022768ba000000170100000b00000000000000000000000000230500005f72656c732f2e72656c73504b01021400140008000800000000006adedea5dc000000310100000f0000000000000000000000000016060000786c2f776f726b626f6f6b2e786d6c504b01021400140008000800000000007661f1a3d3000000970100001a000000000000000000000000002f070000786c2f5f72656c732f776f726b626f6f6b2e786d6c2e72656c73504b010214001400080008000000000013045f0733020000060800000d000000000000000000000000004a080000786c2f7374796c65732e786d6c504b0506000000000600060080010000b80a00000000', X'0a66696c650a6e6174696f6e616c2030204739300a6e616d65203120544f4f204c4f4e470a6e6174696f6e616c2030204739310a6e616d652031204e4f204e554d4245520a6e6174696f6e616c2030204739320a6e616d652031204e4f205345580a'),
(14, 'problems', 0, X'0802120f524554414b455f5245504c414345441a0d0a046974656d1205706c616e6b224f706c616e6b2077617320726574616b656e2c20616e6420746869732076616c7565207265706c6163657320626f74682074686520726574616b6520616e642074686520666972737420726573756c7432065368656574313802a201064c6920576569aa0103473032', X'0a696420320a'),
(14, 'problems', 1, X'0801121256414c55455f4f55545f4f465f52414e47451a0d0a046974656d1205706c616e6b1a080a036d696e1201301a0a0a036d617812033930301a090a04756e6974120173223f657870656374656420706c616e6b2066726f6d203020746f2039303020732c206f72206120626c616e6b20696620697420776173206e6f7420746573746564320653686565743138034201464a05706c616e6b520439303030a20108546f6f204c6f6e67aa0103473930', X'0a6e6174696f6e616c2030204739300a6e616d65203120544f4f204c4f4e470a'),
(14, 'problems', 2, X'0802120e4f5054494f4e5f444946464552531a0d0a066f7074696f6e12037365781a090a047573656412014622277468652066696c6520616e64202d2d7365782064697361677265653b2046207761732075736564320653686565743138044201434a06e680a7e588ab520146a201094e6f204e756d626572aa0103473931', X'0a6e6174696f6e616c2030204739310a6e616d652031204e4f204e554d4245520a'),
(14, 'problems', 3, X'0801120c4e4f545f415f4e554d4245521a0e0a046974656d1206736c616c6f6d1a080a036d696e1201381a090a036d6178120236301a090a04756e6974120173224d65787065637465642061206e756d6265722066726f6d203820746f20363020732c20e7bcbae880832028616273656e74292c20e5858de6b58b20286578656d707429206f72206120626c616e6b320653686565743138044201474a06736c616c6f6d520466617374a201094e6f204e756d626572aa0103473931', X'0a6e6174696f6e616c2030204739310a6e616d652031204e4f204e554d4245520a'),
(14, 'problems', 4, X'080112074241445f534558223a657870656374656420312c20e794b7206f72204d20666f72206120626f792c20616e6420322c20e5a5b3206f72204620666f722061206769726c320653686565743138054201434a06e680a7e588ab520158a201064e6f20536578aa0103473932', X'0a6e6174696f6e616c2030204739320a6e616d652031204e4f205345580a'),
(14, 'problems', 5, X'0802120e4f5054494f4e5f444946464552531a0d0a066f7074696f6e12037365781a090a047573656412014622277468652066696c6520616e64202d2d7365782064697361677265653b2046207761732075736564320653686565743238024201434a06e680a7e588ab520146a201054c69204e61aa0103473033', X'0a696420330a'),
(14, 'sheets', 0, X'0a06536865657431120472656164180432ce02080110041a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a210802120347303212064c692057656912014d1201351201411203313035120231375a24080312034739301208546f6f204c6f6e6712014d120135120141120439303030120231355a250804120347393112094e6f204e756d626572120146120135120141120236301204666173745a200805120347393212064e6f205365781201581201351201411202363012023135', X'0a6e6174696f6e616c2030203130350a6c6f63616c2031203130350a6e616d652030203130350a6e6174696f6e616c20302031350a6c6f63616c20312031350a6e616d6520302031350a6e6174696f6e616c20302031370a6c6f63616c20312031370a6e616d6520302031370a6e6174696f6e616c203020350a6c6f63616c203120350a6e616d65203020350a6e6174696f6e616c20302036300a6c6f63616c20312036300a6e616d6520302036300a6e6174696f6e616c203020393030300a6c6f63616c203120393030300a6e616d65203020393030300a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a6e6174696f6e616c203020460a6c6f63616c203120460a6e616d65203020460a6e6174696f6e616c20302046204e4f204e554d4245520a6c6f63616c20312046204e4f204e554d4245520a6e616d6520302046204e4f204e554d4245520a6e6174696f6e616c203020464153540a6c6f63616c203120464153540a6e616d65203020464153540a6e6174696f6e616c2030204730320a6c6f63616c2031204730320a6e616d652030204730320a6e6174696f6e616c2030204739300a6c6f63616c2031204739300a6e616d652030204739300a6e6174696f6e616c2030204739310a6c6f63616c2031204739310a6e616d652030204739310a6e6174696f6e616c2030204739320a6c6f63616c2031204739320a6e616d652030204739320a6e6174696f6e616c2030204c49205745490a6c6f63616c2031204c49205745490a6e616d652030204c49205745490a6e6174696f6e616c2030204c49205745490a6c6f63616c2031204c49205745490a6e616d652030204c49205745490a6e6174696f6e616c2030204c4920574549204d0a6c6f63616c2031204c4920574549204d0a6e616d652030204c4920574549204d0a6e6174696f6e616c2030204c49205745494d0a6c6f63616c2031204c49205745494d0a6e616d652030204c49205745494d0a6e6174696f6e616c2030204d0a6c6f63616c2031204d0a6e616d652030204d0a6e6174696f6e616c2030204d204c49205745490a6c6f63616c2031204d204c49205745490a6e616d652030204d204c49205745490a6e6174696f6e616c2030204d20544f4f204c4f4e470a6c6f63616c2031204d20544f4f204c4f4e470a6e616d652030204d20544f4f204c4f4e470a6e6174696f6e616c2030204e4f204e554d4245520a6c6f63616c2031204e4f204e554d4245520a6e616d652030204e4f204e554d4245520a6e6174696f6e616c2030204e4f205345580a6c6f63616c2031204e4f205345580a6e616d652030204e4f205345580a6e6174696f6e616c2030204e4f204e554d4245520a6c6f63616c2031204e4f204e554d4245520a6e616d652030204e4f204e554d4245520a6e6174696f6e616c2030204e4f204e554d42455220460a6c6f63616c2031204e4f204e554d42455220460a6e616d652030204e4f204e554d42455220460a6e6174696f6e616c2030204e4f204e554d424552460a6c6f63616c2031204e4f204e554d424552460a6e616d652030204e4f204e554d424552460a6e6174696f6e616c2030204e4f205345580a6c6f63616c2031204e4f205345580a6e616d652030204e4f205345580a6e6174696f6e616c2030204e4f2053455820580a6c6f63616c2031204e4f2053455820580a6e616d652030204e4f2053455820580a6e6174696f6e616c2030204e4f20534558580a6c6f63616c2031204e4f20534558580a6e616d652030204e4f20534558580a6e6174696f6e616c2030205348454554310a6c6f63616c2031205348454554310a6e616d652030205348454554310a6e6174696f6e616c203020544f4f204c4f4e470a6c6f63616c203120544f4f204c4f4e470a6e616d65203020544f4f204c4f4e470a6e6174696f6e616c203020544f4f204c4f4e470a6c6f63616c203120544f4f204c4f4e470a6e616d65203020544f4f204c4f4e470a6e6174696f6e616c203020544f4f204c4f4e47204d0a6c6f63616c203120544f4f204c4f4e47204d0a6e616d65203020544f4f204c4f4e47204d0a6e6174696f6e616c203020544f4f204c4f4e474d0a6c6f63616c203120544f4f204c4f4e474d0a6e616d65203020544f4f204c4f4e474d0a6e6174696f6e616c203020580a6c6f63616c203120580a6e616d65203020580a6e6174696f6e616c20302058204e4f205345580a6c6f63616c20312058204e4f205345580a6e616d6520302058204e4f205345580a6e6174696f6e616c203020464153540a6c6f63616c203120464153540a6e616d65203020464153540a6e6174696f6e616c203020504c414e4b0a6c6f63616c203120504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203120534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203120e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203120e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203120e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203120e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203120e78fade7baa70a6e616d65203020e78fade7baa70a'),
(14, 'sheets', 1, X'0a06536865657432120472656164180132dd01080110011a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a1f0802120347303312054c69204e611201461201351201411202393612023139', X'0a6e6174696f6e616c20302031390a6c6f63616c20312031390a6e616d6520302031390a6e6174696f6e616c203020350a6c6f63616c203120350a6e616d65203020350a6e6174696f6e616c20302039360a6c6f63616c20312039360a6e616d6520302039360a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a6e6174696f6e616c203020460a6c6f63616c203120460a6e616d65203020460a6e6174696f6e616c20302046204c49204e410a6c6f63616c20312046204c49204e410a6e616d6520302046204c49204e410a6e6174696f6e616c2030204730330a6c6f63616c2031204730330a6e616d652030204730330a6e6174696f6e616c2030204c49204e410a6c6f63616c2031204c49204e410a6e616d652030204c49204e410a6e6174696f6e616c2030204c49204e410a6c6f63616c2031204c49204e410a6e616d652030204c49204e410a6e6174696f6e616c2030204c49204e4120460a6c6f63616c2031204c49204e4120460a6e616d652030204c49204e4120460a6e6174696f6e616c2030204c49204e41460a6c6f63616c2031204c49204e41460a6e616d652030204c49204e41460a6e6174696f6e616c2030205348454554320a6c6f63616c2031205348454554320a6e616d652030205348454554320a6e6174696f6e616c203020504c414e4b0a6c6f63616c203120504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203120534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203120e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203120e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203120e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203120e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203120e78fade7baa70a6e616d65203020e78fade7baa70a'),
(14, 'sheets', 2, X'0a06536865657433120b6e6f5f73747564656e747320012a0101', X'0a6e6174696f6e616c2030205348454554330a6c6f63616c2031205348454554330a6e616d652030205348454554330a'),
(15, 'problems', 0, X'080112094e4f5f484541444552229501666f756e64206e6f2068656164657220726f772c207375636820617320e5ada6e7b18de58fb72c20e5a793e5908d2c20e680a7e588ab2c20e8baabe9ab98206f722073747564656e745f6e6f2c206e616d652c207365782c206865696768743a20616464206f6e652c206f72206e616d652074686520636f6c756d6e7320696e206f726465722077697468202d2d636f6c756d6e732a07636f6c756d6e73', X'0a'),
(15, 'sheets', 0, X'120b6e6f5f73747564656e747320022a020102324a080110011a130a014112026e6f320a6e6f745f6e65656465641a140a014212066865616465723207756e6b6e6f776e5210626338656336643966653665313230655a0708021200120132', X'0a6e6174696f6e616c203020320a6c6f63616c203120320a6e616d65203020320a6e6174696f6e616c2030204845414445520a6c6f63616c2031204845414445520a6e616d652030204845414445520a6e6174696f6e616c2030204e4f0a6c6f63616c2031204e4f0a6e616d652030204e4f0a'),
(16, 'problems', 0, X'080410011a1256455253494f4e5f4e4f545f48494748455222327468652073746f72656420726573756c742068617320746869732076657273696f6e206f72206120686967686572206f6e65288182808080103003', X'0a696420310a'),
(16, 'problems', 1, X'08071a0c554e4b4e4f574e5f4954454d22436974656d20226a7567676c696e67223a2065787065637465642074686520636f6465206f6620616e206974656d206f66207374616e6461726420636e2d323031344031', X'0a'),
(16, 'problems', 2, X'08081a0c4e4f545f415f4e554d424552225f76616c756520226865617679223a2065787065637465642061206e756d6265722066726f6d20313420746f20323030206b672c20e7bcbae880832028616273656e74292c20e5858de6b58b20286578656d707429206f72206120626c616e6b', X'0a6e6174696f6e616c2030204730320a'),
(19, 'changes', 0, X'0a130804180220122a034c30313a06e99988e99d990a0208050a0e08014205706c616e6b52033132300a0e08014206736c616c6f6d520231350a11080e5201415a0a0a0567726164651201350a140804180320132a034c30323a07526574616b65720a0208050a0d08014205706c616e6b520232300a0e08014206736c616c6f6d520234350a130804180420142a034c30333a064578656d70740a0208050a1108014205706c616e6b52066578656d70740a1208014206736c616c6f6d52066578656d70740a130804180520152a034c30343a064c65617665720a0208050a0d08014205706c616e6b520238300a0e08014206736c616c6f6d520231380a140804180620162a034c30353a0752656d6f7665640a0208050a0d08014205706c616e6b520237300a0e08014206736c616c6f6d520231390a11080e5201425a0a0a0567726164651201350a120804180720172a034c30363a0554776963650a0208050a0d08014205706c616e6b520236300a120804180820182a034c30373a0554776963650a0208050a0e08014206736c616c6f6d520231370a140804180920192a034c30383a074661696c696e670a0208050a1308014205706c616e6b520864656665727265640a0e08014206736c616c6f6d520234300a11080e5201415a0a0a0567726164651201360a170804180a201a2a034c30393a0a4c656176657220546f6f0a0208050a0d08014205706c616e6b520237350a0e08014206736c616c6f6d520231380a180804180b201b2a034c31303a0b52656d6f76656420546f6f0a0208050a1308014205706c616e6b520864656665727265640a0e08014206736c616c6f6d52023136', X'0a69642031380a0a69642031390a0a69642032300a0a69642032310a0a69642032320a0a69642032330a0a69642032340a0a69642032350a0a69642032360a0a69642032370a'),
(19, 'classes', 0, CAST('[]' AS BLOB), X'0a'),
(19, 'classes', 1, CAST('[{"grade":5,"name":"A"},{"grade":5,"name":"B"},{"grade":6,"name":"A"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203420410a6e616d65203020410a6e6174696f6e616c203020420a6c6f63616c203420420a6e616d65203020420a6e6174696f6e616c203020410a6c6f63616c203420410a6e616d65203020410a'),
(19, 'sheets', 0, X'120472656164180a32f8020801100a1a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a210a01461204686f6c642205706c616e6b2a077365636f6e647352066f7074696f6e1a160a01471206736c616c6f6d2206736c616c6f6d2a01735210383238653964343436386666636662645a21080212034c30311206e99988e99d991201461201351201411203313230120231355a21080312034c30321207526574616b657212014d12013512014112023230120234355a28080412034c303312064578656d70741201461201351201411206e5858de6b58b1206e5858de6b58b5a20080512034c303412064c656176657212014d12013512014112023830120231385a21080612034c3035120752656d6f7665641201461201351201421202373012023139', X'0a6e6174696f6e616c2030203132300a6c6f63616c2034203132300a6e616d652030203132300a6e6174696f6e616c20302031350a6c6f63616c20342031350a6e616d6520302031350a6e6174696f6e616c20302031380a6c6f63616c20342031380a6e616d6520302031380a6e6174696f6e616c20302031390a6c6f63616c20342031390a6e616d6520302031390a6e6174696f6e616c20302032300a6c6f63616c20342032300a6e616d6520302032300a6e6174696f6e616c20302034350a6c6f63616c20342034350a6e616d6520302034350a6e6174696f6e616c203020350a6c6f63616c203420350a6e616d65203020350a6e6174696f6e616c20302037300a6c6f63616c20342037300a6e616d6520302037300a6e6174696f6e616c20302038300a6c6f63616c20342038300a6e616d6520302038300a6e6174696f6e616c203020410a6c6f63616c203420410a6e616d65203020410a6e6174696f6e616c2030204120e5858de6b58b0a6c6f63616c2034204120e5858de6b58b0a6e616d652030204120e5858de6b58b0a6e6174696f6e616c2030204120e5858de6b58b0a6c6f63616c2034204120e5858de6b58b0a6e616d652030204120e5858de6b58b0a6e6174696f6e616c203020420a6c6f63616c203420420a6e616d65203020420a6e6174696f6e616c2030204558454d50540a6c6f63616c2034204558454d50540a6e616d652030204558454d50540a6e6174696f6e616c2030204558454d50540a6c6f63616c2034204558454d50540a6e616d652030204558454d50540a6e6174696f6e616c2030204558454d505420460a6c6f63616c2034204558454d505420460a6e616d652030204558454d505420460a6e6174696f6e616c2030204558454d5054460a6c6f63616c2034204558454d5054460a6e616d652030204558454d5054460a6e6174696f6e616c203020460a6c6f63616c203420460a6e616d65203020460a6e6174696f6e616c20302046204558454d50540a6c6f63616c20342046204558454d50540a6e616d6520302046204558454d50540a6e6174696f6e616c203020462052454d4f5645440a6c6f63616c203420462052454d4f5645440a6e616d65203020462052454d4f5645440a6e6174696f6e616c2030204620e99988e99d990a6c6f63616c2034204620e99988e99d990a6e616d652030204620e99988e99d990a6e6174696f6e616c2030204c30310a6c6f63616c2034204c30310a6e616d652030204c30310a6e6174696f6e616c2030204c30320a6c6f63616c2034204c30320a6e616d652030204c30320a6e6174696f6e616c2030204c30330a6c6f63616c2034204c30330a6e616d652030204c30330a6e6174696f6e616c2030204c30340a6c6f63616c2034204c30340a6e616d652030204c30340a6e6174696f6e616c2030204c30350a6c6f63616c2034204c30350a6e616d652030204c30350a6e6174696f6e616c2030204c45415645520a6c6f63616c2034204c45415645520a6e616d652030204c45415645520a6e6174696f6e616c2030204c45415645520a6c6f63616c2034204c45415645520a6e616d652030204c45415645520a6e6174696f6e616c2030204c4541564552204d0a6c6f63616c2034204c4541564552204d0a6e616d652030204c4541564552204d0a6e6174696f6e616c2030204c45415645524d0a6c6f63616c2034204c45415645524d0a6e616d652030204c45415645524d0a6e6174696f6e616c2030204d0a6c6f63616c2034204d0a6e616d652030204d0a6e6174696f6e616c2030204d204c45415645520a6c6f63616c2034204d204c45415645520a6e616d652030204d204c45415645520a6e6174696f6e616c2030204d20524554414b45520a6c6f63616c2034204d20524554414b45520a6e616d652030204d20524554414b45520a6e6174696f6e616c20302052454d4f5645440a6c6f63616c20342052454d4f5645440a6e616d6520302052454d4f5645440a6e6174696f6e616c203020524554414b45520a6c6f63616c203420524554414b45520a6e616d65203020524554414b45520a6e6174696f6e616c20302052454d4f5645440a6c6f63616c20342052454d4f5645440a6e616d6520302052454d4f5645440a6e6174696f6e616c20302052454d4f56454420460a6c6f63616c20342052454d4f56454420460a6e616d6520302052454d4f56454420460a6e6174696f6e616c20302052454d4f564544460a6c6f63616c20342052454d4f564544460a6e616d6520302052454d4f564544460a6e6174696f6e616c203020524554414b45520a6c6f63616c203420524554414b45520a6e616d65203020524554414b45520a6e6174696f6e616c203020524554414b4552204d0a6c6f63616c203420524554414b4552204d0a6e616d65203020524554414b4552204d0a6e6174696f6e616c203020524554414b45524d0a6c6f63616c203420524554414b45524d0a6e616d65203020524554414b45524d0a6e6174696f6e616c203020484f4c440a6c6f63616c203420484f4c440a6e616d65203020484f4c440a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203420534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5858de6b58b0a6c6f63616c203420e5858de6b58b0a6e616d65203020e5858de6b58b0a6e6174696f6e616c203020e5858de6b58b20410a6c6f63616c203420e5858de6b58b20410a6e616d65203020e5858de6b58b20410a6e6174696f6e616c203020e5858de6b58be5858de6b58b0a6c6f63616c203420e5858de6b58be5858de6b58b0a6e616d65203020e5858de6b58be5858de6b58b0a6e6174696f6e616c203020e5858de6b58be5858de6b58b0a6c6f63616c203420e5858de6b58be5858de6b58b0a6e616d65203020e5858de6b58be5858de6b58b0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203420e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203420e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203420e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203420e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203420e78fade7baa70a6e616d65203020e78fade7baa70a6e6174696f6e616c203020e99988e99d990a6c6f63616c203420e99988e99d990a6e616d65203020e99988e99d990a6e6174696f6e616c203020e99988e99d9920460a6c6f63616c203420e99988e99d9920460a6e616d65203020e99988e99d9920460a6e6174696f6e616c203020e99988e99d9920460a6c6f63616c203420e99988e99d9920460a6e616d65203020e99988e99d9920460a'),
(20, 'changes', 0, X'0a1208041802201c2a035230313a054d6f7665720a0208050a0d08014205706c616e6b520239350a0e08014206736c616c6f6d520231370a11080e5201415a0a0a0567726164651201350a1608041803201d2a035230323a0941736b656420466f720a0208050a0d08014205706c616e6b520236350a0e08014206736c616c6f6d520231380a1308041804201e2a035230333a06446f75626c650a0208050a0d08014205706c616e6b520238350a11080e5201415a0a0a0567726164651201360a1308041805201f2a035230343a06446f75626c650a0208050a0e08014206736c616c6f6d52023136', X'0a69642032380a0a69642032390a0a69642033300a0a69642033310a'),
(20, 'classes', 0, CAST('[]' AS BLOB), X'0a'),
(20, 'classes', 1, CAST('[{"grade":5,"name":"A"},{"grade":6,"name":"A"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203520410a6e616d65203020410a6e6174696f6e616c203020410a6c6f63616c203520410a6e616d65203020410a'),
(20, 'sheets', 0, X'120472656164180432c202080110041a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a1f0802120352303112054d6f76657212014d12013512014112023935120231375a2308031203523032120941736b656420466f7212014612013512014112023635120231385a1e080412035230331206446f75626c651201461201361201411202383512005a1e080512035230341206446f75626c65120146120136120141120012023136', X'0a6e6174696f6e616c203020410a6c6f63616c203520410a6e616d65203020410a6e6174696f6e616c20302031360a6c6f63616c20352031360a6e616d6520302031360a6e6174696f6e616c20302031370a6c6f63616c20352031370a6e616d6520302031370a6e6174696f6e616c20302031380a6c6f63616c20352031380a6e616d6520302031380a6e6174696f6e616c203020350a6c6f63616c203520350a6e616d65203020350a6e6174696f6e616c203020360a6c6f63616c203520360a6e616d65203020360a6e6174696f6e616c20302036350a6c6f63616c20352036350a6e616d6520302036350a6e6174696f6e616c20302038350a6c6f63616c20352038350a6e616d6520302038350a6e6174696f6e616c20302039350a6c6f63616c20352039350a6e616d6520302039350a6e6174696f6e616c203020410a6c6f63616c203520410a6e616d65203020410a6e6174696f6e616c203020410a6c6f63616c203520410a6e616d65203020410a6e6174696f6e616c20302041534b454420464f520a6c6f63616c20352041534b454420464f520a6e616d6520302041534b454420464f520a6e6174696f6e616c20302041534b454420464f520a6c6f63616c20352041534b454420464f520a6e616d6520302041534b454420464f520a6e6174696f6e616c20302041534b454420464f5220460a6c6f63616c20352041534b454420464f5220460a6e616d6520302041534b454420464f5220460a6e6174696f6e616c20302041534b454420464f52460a6c6f63616c20352041534b454420464f52460a6e616d6520302041534b454420464f52460a6e6174696f6e616c203020444f55424c450a6c6f63616c203520444f55424c450a6e616d65203020444f55424c450a6e6174696f6e616c203020444f55424c450a6c6f63616c203520444f55424c450a6e616d65203020444f55424c450a6e6174696f6e616c203020444f55424c4520460a6c6f63616c203520444f55424c4520460a6e616d65203020444f55424c4520460a6e6174696f6e616c203020444f55424c45460a6c6f63616c203520444f55424c45460a6e616d65203020444f55424c45460a6e6174696f6e616c203020460a6c6f63616c203520460a6e616d65203020460a6e6174696f6e616c203020462041534b454420464f520a6c6f63616c203520462041534b454420464f520a6e616d65203020462041534b454420464f520a6e6174696f6e616c2030204620444f55424c450a6c6f63616c2035204620444f55424c450a6e616d652030204620444f55424c450a6e6174696f6e616c2030204d0a6c6f63616c2035204d0a6e616d652030204d0a6e6174696f6e616c2030204d204d4f5645520a6c6f63616c2035204d204d4f5645520a6e616d652030204d204d4f5645520a6e6174696f6e616c2030204d4f5645520a6c6f63616c2035204d4f5645520a6e616d652030204d4f5645520a6e6174696f6e616c2030204d4f5645520a6c6f63616c2035204d4f5645520a6e616d652030204d4f5645520a6e6174696f6e616c2030204d4f564552204d0a6c6f63616c2035204d4f564552204d0a6e616d652030204d4f564552204d0a6e6174696f6e616c2030204d4f5645524d0a6c6f63616c2035204d4f5645524d0a6e616d652030204d4f5645524d0a6e6174696f6e616c2030205230310a6c6f63616c2035205230310a6e616d652030205230310a6e6174696f6e616c2030205230320a6c6f63616c2035205230320a6e616d652030205230320a6e6174696f6e616c2030205230330a6c6f63616c2035205230330a6e616d652030205230330a6e6174696f6e616c2030205230340a6c6f63616c2035205230340a6e616d652030205230340a6e6174696f6e616c203020504c414e4b0a6c6f63616c203520504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203520534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203520e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203520e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203520e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203520e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203520e78fade7baa70a6e616d65203020e78fade7baa70a'),
(21, 'changes', 0, X'0a110804180220202a034630313a044665726e0a0208050a0e08014205706c616e6b52033130300a0e08014206736c616c6f6d520231350a11080e5201415a0a0a0567726164651201350a120804180320212a034630323a05466c696e740a0208050a0d08014205706c616e6b520234350a0e08014206736c616c6f6d520232320a11080e5201415a0a0a0567726164651201360a110804180420222a034630333a0453616d650a0208050a0d08014205706c616e6b520236300a0e08014206736c616c6f6d520232300a11080e5201425a0a0a0567726164651201350a110804180520232a034630343a0453616d650a0208050a0d08014205706c616e6b520236310a0e08014206736c616c6f6d520231390a110804180620242a034630353a0453616d650a0208050a0d08014205706c616e6b520236320a0e08014206736c616c6f6d52023138', X'0a69642033320a0a69642033330a0a69642033340a0a69642033350a0a69642033360a'),
(21, 'classes', 0, CAST('[]' AS BLOB), X'0a'),
(21, 'classes', 1, CAST('[{"grade":5,"name":"A"},{"grade":6,"name":"A"},{"grade":5,"name":"B"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203620410a6e616d65203020410a6e6174696f6e616c203020410a6c6f63616c203620410a6e616d65203020410a6e6174696f6e616c203020420a6c6f63616c203620420a6e616d65203020420a'),
(21, 'sheets', 0, X'120472656164180532de02080110051a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a1f0802120346303112044665726e1201461201351201411203313030120231355a1f080312034630321205466c696e7412014d12013612014112023435120232325a1e08041203463033120453616d6512014612013512014212023630120232305a1e08051203463034120453616d6512014612013512014212023631120231395a1e08061203463035120453616d651201461201351201421202363212023138', X'0a6e6174696f6e616c2030203130300a6c6f63616c2036203130300a6e616d652030203130300a6e6174696f6e616c20302031350a6c6f63616c20362031350a6e616d6520302031350a6e6174696f6e616c20302031380a6c6f63616c20362031380a6e616d6520302031380a6e6174696f6e616c20302031390a6c6f63616c20362031390a6e616d6520302031390a6e6174696f6e616c20302032300a6c6f63616c20362032300a6e616d6520302032300a6e6174696f6e616c20302032320a6c6f63616c20362032320a6e616d6520302032320a6e6174696f6e616c20302034350a6c6f63616c20362034350a6e616d6520302034350a6e6174696f6e616c203020350a6c6f63616c203620350a6e616d65203020350a6e6174696f6e616c203020360a6c6f63616c203620360a6e616d65203020360a6e6174696f6e616c20302036300a6c6f63616c20362036300a6e616d6520302036300a6e6174696f6e616c20302036310a6c6f63616c20362036310a6e616d6520302036310a6e6174696f6e616c20302036320a6c6f63616c20362036320a6e616d6520302036320a6e6174696f6e616c203020410a6c6f63616c203620410a6e616d65203020410a6e6174696f6e616c203020420a6c6f63616c203620420a6e616d65203020420a6e6174696f6e616c203020460a6c6f63616c203620460a6e616d65203020460a6e6174696f6e616c20302046204645524e0a6c6f63616c20362046204645524e0a6e616d6520302046204645524e0a6e6174696f6e616c203020462053414d450a6c6f63616c203620462053414d450a6e616d65203020462053414d450a6e6174696f6e616c2030204630310a6c6f63616c2036204630310a6e616d652030204630310a6e6174696f6e616c2030204630320a6c6f63616c2036204630320a6e616d652030204630320a6e6174696f6e616c2030204630330a6c6f63616c2036204630330a6e616d652030204630330a6e6174696f6e616c2030204630340a6c6f63616c2036204630340a6e616d652030204630340a6e6174696f6e616c2030204630350a6c6f63616c2036204630350a6e616d652030204630350a6e6174696f6e616c2030204645524e0a6c6f63616c2036204645524e0a6e616d652030204645524e0a6e6174696f6e616c203020464c494e540a6c6f63616c203620464c494e540a6e616d65203020464c494e540a6e6174696f6e616c2030204645524e0a6c6f63616c2036204645524e0a6e616d652030204645524e0a6e6174696f6e616c2030204645524e20460a6c6f63616c2036204645524e20460a6e616d652030204645524e20460a6e6174696f6e616c2030204645524e460a6c6f63616c2036204645524e460a6e616d652030204645524e460a6e6174696f6e616c203020464c494e540a6c6f63616c203620464c494e540a6e616d65203020464c494e540a6e6174696f6e616c203020464c494e54204d0a6c6f63616c203620464c494e54204d0a6e616d65203020464c494e54204d0a6e6174696f6e616c203020464c494e544d0a6c6f63616c203620464c494e544d0a6e616d65203020464c494e544d0a6e6174696f6e616c2030204d0a6c6f63616c2036204d0a6e616d652030204d0a6e6174696f6e616c2030204d20464c494e540a6c6f63616c2036204d20464c494e540a6e616d652030204d20464c494e540a6e6174696f6e616c20302053414d450a6c6f63616c20362053414d450a6e616d6520302053414d450a6e6174696f6e616c20302053414d450a6c6f63616c20362053414d450a6e616d6520302053414d450a6e6174696f6e616c20302053414d4520460a6c6f63616c20362053414d4520460a6e616d6520302053414d4520460a6e6174696f6e616c20302053414d45460a6c6f63616c20362053414d45460a6e616d6520302053414d45460a6e6174696f6e616c203020504c414e4b0a6c6f63616c203620504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203620534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203620e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203620e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203620e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203620e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203620e78fade7baa70a6e616d65203020e78fade7baa70a'),
(22, 'changes', 0, X'0a240802180220122a034c30313a06e99988e99d994205706c616e6b4a0331323052033132350a1208024206736c616c6f6d4a02313552023134', X'0a69642031380a'),
(22, 'classes', 0, CAST('[{"grade":5,"name":"A"},{"grade":5,"name":"B"},{"grade":6,"name":"A"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203420410a6e616d65203020410a6e6174696f6e616c203020420a6c6f63616c203420420a6e616d65203020420a6e6174696f6e616c203020410a6c6f63616c203420410a6e616d65203020410a'),
(22, 'sheets', 0, X'120472656164180a32f7020801100a1a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a200a01461204686f6c642205706c616e6b2a077365636f6e6473520573617665641a160a01471206736c616c6f6d2206736c616c6f6d2a01735210383238653964343436386666636662645a21080212034c30311206e99988e99d991201461201351201411203313235120231345a21080312034c30321207526574616b657212014d12013512014112023230120234355a28080412034c303312064578656d70741201461201351201411206e5858de6b58b1206e5858de6b58b5a20080512034c303412064c656176657212014d12013512014112023830120231385a21080612034c3035120752656d6f7665641201461201351201421202373012023139', X'0a6e6174696f6e616c2030203132350a6c6f63616c2034203132350a6e616d652030203132350a6e6174696f6e616c20302031340a6c6f63616c20342031340a6e616d6520302031340a6e6174696f6e616c20302031380a6c6f63616c20342031380a6e616d6520302031380a6e6174696f6e616c20302031390a6c6f63616c20342031390a6e616d6520302031390a6e6174696f6e616c20302032300a6c6f63616c20342032300a6e616d6520302032300a6e6174696f6e616c20302034350a6c6f63616c20342034350a6e616d6520302034350a6e6174696f6e616c203020350a6c6f63616c203420350a6e616d65203020350a6e6174696f6e616c20302037300a6c6f63616c20342037300a6e616d6520302037300a6e6174696f6e616c20302038300a6c6f63616c20342038300a6e616d6520302038300a6e6174696f6e616c203020410a6c6f63616c203420410a6e616d65203020410a6e6174696f6e616c2030204120e5858de6b58b0a6c6f63616c2034204120e5858de6b58b0a6e616d652030204120e5858de6b58b0a6e6174696f6e616c2030204120e5858de6b58b0a6c6f63616c2034204120e5858de6b58b0a6e616d652030204120e5858de6b58b0a6e6174696f6e616c203020420a6c6f63616c203420420a6e616d65203020420a6e6174696f6e616c2030204558454d50540a6c6f63616c2034204558454d50540a6e616d652030204558454d50540a6e6174696f6e616c2030204558454d50540a6c6f63616c2034204558454d50540a6e616d652030204558454d50540a6e6174696f6e616c2030204558454d505420460a6c6f63616c2034204558454d505420460a6e616d652030204558454d505420460a6e6174696f6e616c2030204558454d5054460a6c6f63616c2034204558454d5054460a6e616d652030204558454d5054460a6e6174696f6e616c203020460a6c6f63616c203420460a6e616d65203020460a6e6174696f6e616c20302046204558454d50540a6c6f63616c20342046204558454d50540a6e616d6520302046204558454d50540a6e6174696f6e616c203020462052454d4f5645440a6c6f63616c203420462052454d4f5645440a6e616d65203020462052454d4f5645440a6e6174696f6e616c2030204620e99988e99d990a6c6f63616c2034204620e99988e99d990a6e616d652030204620e99988e99d990a6e6174696f6e616c2030204c30310a6c6f63616c2034204c30310a6e616d652030204c30310a6e6174696f6e616c2030204c30320a6c6f63616c2034204c30320a6e616d652030204c30320a6e6174696f6e616c2030204c30330a6c6f63616c2034204c30330a6e616d652030204c30330a6e6174696f6e616c2030204c30340a6c6f63616c2034204c30340a6e616d652030204c30340a6e6174696f6e616c2030204c30350a6c6f63616c2034204c30350a6e616d652030204c30350a6e6174696f6e616c2030204c45415645520a6c6f63616c2034204c45415645520a6e616d652030204c45415645520a6e6174696f6e616c2030204c45415645520a6c6f63616c2034204c45415645520a6e616d652030204c45415645520a6e6174696f6e616c2030204c4541564552204d0a6c6f63616c2034204c4541564552204d0a6e616d652030204c4541564552204d0a6e6174696f6e616c2030204c45415645524d0a6c6f63616c2034204c45415645524d0a6e616d652030204c45415645524d0a6e6174696f6e616c2030204d0a6c6f63616c2034204d0a6e616d652030204d0a6e6174696f6e616c2030204d204c45415645520a6c6f63616c2034204d204c45415645520a6e616d652030204d204c45415645520a6e6174696f6e616c2030204d20524554414b45520a6c6f63616c2034204d20524554414b45520a6e616d652030204d20524554414b45520a6e6174696f6e616c20302052454d4f5645440a6c6f63616c20342052454d4f5645440a6e616d6520302052454d4f5645440a6e6174696f6e616c203020524554414b45520a6c6f63616c203420524554414b45520a6e616d65203020524554414b45520a6e6174696f6e616c20302052454d4f5645440a6c6f63616c20342052454d4f5645440a6e616d6520302052454d4f5645440a6e6174696f6e616c20302052454d4f56454420460a6c6f63616c20342052454d4f56454420460a6e616d6520302052454d4f56454420460a6e6174696f6e616c20302052454d4f564544460a6c6f63616c20342052454d4f564544460a6e616d6520302052454d4f564544460a6e6174696f6e616c203020524554414b45520a6c6f63616c203420524554414b45520a6e616d65203020524554414b45520a6e6174696f6e616c203020524554414b4552204d0a6c6f63616c203420524554414b4552204d0a6e616d65203020524554414b4552204d0a6e6174696f6e616c203020524554414b45524d0a6c6f63616c203420524554414b45524d0a6e616d65203020524554414b45524d0a6e6174696f6e616c203020484f4c440a6c6f63616c203420484f4c440a6e616d65203020484f4c440a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203420534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5858de6b58b0a6c6f63616c203420e5858de6b58b0a6e616d65203020e5858de6b58b0a6e6174696f6e616c203020e5858de6b58b20410a6c6f63616c203420e5858de6b58b20410a6e616d65203020e5858de6b58b20410a6e6174696f6e616c203020e5858de6b58be5858de6b58b0a6c6f63616c203420e5858de6b58be5858de6b58b0a6e616d65203020e5858de6b58be5858de6b58b0a6e6174696f6e616c203020e5858de6b58be5858de6b58b0a6c6f63616c203420e5858de6b58be5858de6b58b0a6e616d65203020e5858de6b58be5858de6b58b0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203420e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203420e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203420e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203420e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203420e78fade7baa70a6e616d65203020e78fade7baa70a6e6174696f6e616c203020e99988e99d990a6c6f63616c203420e99988e99d990a6e616d65203020e99988e99d990a6e6174696f6e616c203020e99988e99d9920460a6c6f63616c203420e99988e99d9920460a6e616d65203020e99988e99d9920460a6e6174696f6e616c203020e99988e99d9920460a6c6f63616c203420e99988e99d9920460a6e616d65203020e99988e99d9920460a'),
(23, 'changes', 0, X'0a2108021802201c2a035230313a054d6f7665724205706c616e6b4a023935520235390a1208024206736c616c6f6d4a023137520232370a2a08081803201d2a035230323a084d69737370656c744a0941736b656420466f7252084d69737370656c74', X'0a69642032380a0a69642032390a'),
(23, 'classes', 0, CAST('[{"grade":5,"name":"A"},{"grade":6,"name":"A"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203520410a6e616d65203020410a6e6174696f6e616c203020410a6c6f63616c203520410a6e616d65203020410a'),
(23, 'problems', 0, X'0802120f53545544454e545f52454e414d45441a110a046e616d65120941736b656420466f72225c74686973206e756d62657227732073747564656e7420776173206e616d6564202241736b656420466f722220756e74696c206e6f773b20636865636b207468617420746865206e756d626572206973206e6f74206d697374797065643803a201084d69737370656c74aa0103523032', X'0a69642032390a'),
(23, 'sheets', 0, X'120472656164180432c102080110041a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a1f0802120352303112054d6f76657212014d12013512014112023539120232375a220803120352303212084d69737370656c7412014612013512014112023635120231385a1e080412035230331206446f75626c651201461201361201411202383512005a1e080512035230341206446f75626c65120146120136120141120012023136', X'0a6e6174696f6e616c203020410a6c6f63616c203520410a6e616d65203020410a6e6174696f6e616c20302031360a6c6f63616c20352031360a6e616d6520302031360a6e6174696f6e616c20302031380a6c6f63616c20352031380a6e616d6520302031380a6e6174696f6e616c20302032370a6c6f63616c20352032370a6e616d6520302032370a6e6174696f6e616c203020350a6c6f63616c203520350a6e616d65203020350a6e6174696f6e616c20302035390a6c6f63616c20352035390a6e616d6520302035390a6e6174696f6e616c203020360a6c6f63616c203520360a6e616d65203020360a6e6174696f6e616c20302036350a6c6f63616c20352036350a6e616d6520302036350a6e6174696f6e616c20302038350a6c6f63616c20352038350a6e616d6520302038350a6e6174696f6e616c203020410a6c6f63616c203520410a6e616d65203020410a6e6174696f6e616c203020410a6c6f63616c203520410a6e616d65203020410a6e6174696f6e616c203020444f55424c450a6c6f63616c203520444f55424c450a6e616d65203020444f55424c450a6e6174696f6e616c203020444f55424c450a6c6f63616c203520444f55424c450a6e616d65203020444f55424c450a6e6174696f6e616c203020444f55424c4520460a6c6f63616c203520444f55424c4520460a6e616d65203020444f55424c4520460a6e6174696f6e616c203020444f55424c45460a6c6f63616c203520444f55424c45460a6e616d65203020444f55424c45460a6e6174696f6e616c203020460a6c6f63616c203520460a6e616d65203020460a6e6174696f6e616c2030204620444f55424c450a6c6f63616c2035204620444f55424c450a6e616d652030204620444f55424c450a6e6174696f6e616c20302046204d49535350454c540a6c6f63616c20352046204d49535350454c540a6e616d6520302046204d49535350454c540a6e6174696f6e616c2030204d0a6c6f63616c2035204d0a6e616d652030204d0a6e6174696f6e616c2030204d204d4f5645520a6c6f63616c2035204d204d4f5645520a6e616d652030204d204d4f5645520a6e6174696f6e616c2030204d49535350454c540a6c6f63616c2035204d49535350454c540a6e616d652030204d49535350454c540a6e6174696f6e616c2030204d4f5645520a6c6f63616c2035204d4f5645520a6e616d652030204d4f5645520a6e6174696f6e616c2030204d49535350454c540a6c6f63616c2035204d49535350454c540a6e616d652030204d49535350454c540a6e6174696f6e616c2030204d49535350454c5420460a6c6f63616c2035204d49535350454c5420460a6e616d652030204d49535350454c5420460a6e6174696f6e616c2030204d49535350454c54460a6c6f63616c2035204d49535350454c54460a6e616d652030204d49535350454c54460a6e6174696f6e616c2030204d4f5645520a6c6f63616c2035204d4f5645520a6e616d652030204d4f5645520a6e6174696f6e616c2030204d4f564552204d0a6c6f63616c2035204d4f564552204d0a6e616d652030204d4f564552204d0a6e6174696f6e616c2030204d4f5645524d0a6c6f63616c2035204d4f5645524d0a6e616d652030204d4f5645524d0a6e6174696f6e616c2030205230310a6c6f63616c2035205230310a6e616d652030205230310a6e6174696f6e616c2030205230320a6c6f63616c2035205230320a6e616d652030205230320a6e6174696f6e616c2030205230330a6c6f63616c2035205230330a6e616d652030205230330a6e6174696f6e616c2030205230340a6c6f63616c2035205230340a6e616d652030205230340a6e6174696f6e616c203020504c414e4b0a6c6f63616c203520504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203520534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203520e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203520e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203520e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203520e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203520e78fade7baa70a6e616d65203020e78fade7baa70a'),
(24, 'restored', 0, X'0801101c1a0352303122054d6f7665722a05706c616e6b320b0801110000000000c057403a0b0801110000000000804d40', X'0a69642032380a'),
(24, 'restored', 1, X'0801101c1a0352303122054d6f7665722a06736c616c6f6d320b08011100000000000031403a0b0801110000000000003b40', X'0a69642032380a'),
(24, 'restored', 2, X'0807101d1a0352303222084d69737370656c74320b1a0941736b656420466f723a0a1a084d69737370656c74', X'0a69642032390a'),
(25, 'changes', 0, X'0a230832180220132a034c30323a07526574616b65724205706c616e6b4a02323052023530', X'0a69642031390a'),
(25, 'classes', 0, CAST('[{"grade":5,"name":"A"},{"grade":5,"name":"B"},{"grade":6,"name":"A"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203420410a6e616d65203020410a6e6174696f6e616c203020420a6c6f63616c203420420a6e616d65203020420a6e6174696f6e616c203020410a6c6f63616c203420410a6e616d65203020410a'),
(25, 'sheets', 0, X'120472656164180132df01080110011a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a21080212034c30321207526574616b657212014d1201351201411202353012023435', X'0a6e6174696f6e616c20302034350a6c6f63616c20342034350a6e616d6520302034350a6e6174696f6e616c203020350a6c6f63616c203420350a6e616d65203020350a6e6174696f6e616c20302035300a6c6f63616c20342035300a6e616d6520302035300a6e6174696f6e616c203020410a6c6f63616c203420410a6e616d65203020410a6e6174696f6e616c2030204c30320a6c6f63616c2034204c30320a6e616d652030204c30320a6e6174696f6e616c2030204d0a6c6f63616c2034204d0a6e616d652030204d0a6e6174696f6e616c2030204d20524554414b45520a6c6f63616c2034204d20524554414b45520a6e616d652030204d20524554414b45520a6e6174696f6e616c203020524554414b45520a6c6f63616c203420524554414b45520a6e616d65203020524554414b45520a6e6174696f6e616c203020524554414b45520a6c6f63616c203420524554414b45520a6e616d65203020524554414b45520a6e6174696f6e616c203020524554414b4552204d0a6c6f63616c203420524554414b4552204d0a6e616d65203020524554414b4552204d0a6e6174696f6e616c203020524554414b45524d0a6c6f63616c203420524554414b45524d0a6e616d65203020524554414b45524d0a6e6174696f6e616c203020504c414e4b0a6c6f63616c203420504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203420534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203420e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203420e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203420e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203420e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203420e78fade7baa70a6e616d65203020e78fade7baa70a'),
(26, 'changes', 0, X'0a2c0802180320202a034630313a044665726e4206736c616c6f6d4a023135520235358001068a01054649454c44', X'0a69642033320a'),
(26, 'changes', 1, X'0a3108021802201d2a035230323a0941736b656420466f724205706c616e6b4a02363552033830308001058a01055249564552', X'0a69642032390a'),
(26, 'classes', 0, CAST('[{"grade":5,"name":"A"},{"grade":6,"name":"A"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203520410a6e616d65203020410a6e6174696f6e616c203020410a6c6f63616c203520410a6e616d65203020410a'),
(26, 'findings', 0, X'0a11494d504c41555349424c455f56414c554512090a036c6f7712023132120a0a0468696768120233301a4d35352073206973206f7574736964652074686520706c61757369626c652072616e676520666f72207468652067726164652c2077686963682069732066726f6d203132207320746f2033302073280632054649454c443a06736c616c6f6d42050805120141480152250820120346303122044665726e28053201413a110a06736c616c6f6d110000000000804b40', X'0a0a69642033320a'),
(26, 'findings', 1, X'0a11494d504c41555349424c455f56414c554512080a036c6f77120130120b0a046869676812033138301a4d3133273230206973206f7574736964652074686520706c61757369626c652072616e676520666f72207468652067726164652c2077686963682069732066726f6d2030207320746f20332730302805320552495645523a05706c616e6b4205080512014148015229081d1203523032220941736b656420466f7228053201413a100a05706c616e6b110000000000008940', X'0a0a69642032390a'),
(26, 'named_schools', 0, CAST('[{"id":6,"code":"FIELD","name":"FIELD","region":"coast"},{"id":5,"code":"RIVER","name":"RIVER","region":"coast"}]' AS BLOB), X'0a'),
(26, 'schools', 0, X'080612054649454c441a054649454c44200150015801e00301', X'0a'),
(26, 'schools', 1, X'0805120552495645521a055249564552200150015801e00301', X'0a'),
(26, 'sheets', 0, X'120472656164180232d101080110021a130a01411206e5ada6e6a0a11a067363686f6f6c1a1b0a01421209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01431206e5a793e5908d1a046e616d651a100a01441206e680a7e588ab1a037365781a1a0a01451206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01461206e78fade7baa71a05636c6173731a1a0a01471205706c616e6b2205706c616e6b2a077365636f6e64731a160a01481206736c616c6f6d2206736c616c6f6d2a0173521061373539303137363361373539373163', X'0a6e6174696f6e616c203020504c414e4b0a6c6f63616c203020504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203020534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203020e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e6a0a10a6c6f63616c203020e5ada6e6a0a10a6e616d65203020e5ada6e6a0a10a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203020e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203020e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203020e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203020e78fade7baa70a6e616d65203020e78fade7baa70a'),
(32, 'changes', 0, X'0a1f0801180220122a034c30313a06e99988e99d994205706c616e6b52033131380a0e08014206736c616c6f6d52023135', X'0a69642031380a'),
(32, 'classes', 0, CAST('[{"grade":5,"name":"A"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203420410a6e616d65203020410a'),
(32, 'sheets', 0, X'120472656164180132df01080110011a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a21080212034c30311206e99988e99d99120146120135120141120331313812023135', X'0a6e6174696f6e616c2030203131380a6c6f63616c2034203131380a6e616d652030203131380a6e6174696f6e616c20302031350a6c6f63616c20342031350a6e616d6520302031350a6e6174696f6e616c203020350a6c6f63616c203420350a6e616d65203020350a6e6174696f6e616c203020410a6c6f63616c203420410a6e616d65203020410a6e6174696f6e616c203020460a6c6f63616c203420460a6e616d65203020460a6e6174696f6e616c2030204620e99988e99d990a6c6f63616c2034204620e99988e99d990a6e616d652030204620e99988e99d990a6e6174696f6e616c2030204c30310a6c6f63616c2034204c30310a6e616d652030204c30310a6e6174696f6e616c203020504c414e4b0a6c6f63616c203420504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203420534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203420e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203420e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203420e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203420e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203420e78fade7baa70a6e616d65203020e78fade7baa70a6e6174696f6e616c203020e99988e99d990a6c6f63616c203420e99988e99d990a6e616d65203020e99988e99d990a6e6174696f6e616c203020e99988e99d9920460a6c6f63616c203420e99988e99d9920460a6e616d65203020e99988e99d9920460a6e6174696f6e616c203020e99988e99d9920460a6c6f63616c203420e99988e99d9920460a6e616d65203020e99988e99d9920460a'),
(33, 'changes', 0, X'0a110804180220202a034630313a044665726e0a0e08014205706c616e6b52033130300a0e08014206736c616c6f6d520231350a11080e5201415a0a0a0567726164651201350a1d0801180320212a034630323a05466c696e744205706c616e6b520234300a0e08014206736c616c6f6d520232320a110804180420222a034630333a0453616d650a0d08014205706c616e6b520236300a0e08014206736c616c6f6d520232300a1c0801180520232a034630343a0453616d654205706c616e6b520236310a0e08014206736c616c6f6d520231390a110804180620242a034630353a0453616d650a0d08014205706c616e6b520236320a0e08014206736c616c6f6d52023138', X'0a69642033320a0a69642033330a0a69642033340a0a69642033350a0a69642033360a'),
(33, 'classes', 0, CAST('[{"grade":5,"name":"B"},{"grade":6,"name":"A"}]' AS BLOB), X'0a6e6174696f6e616c203020420a6c6f63616c203620420a6e616d65203020420a6e6174696f6e616c203020410a6c6f63616c203620410a6e616d65203020410a'),
(33, 'classes', 1, CAST('[{"grade":5,"name":"A"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203620410a6e616d65203020410a'),
(33, 'sheets', 0, X'120472656164180532de02080110051a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a1f0802120346303112044665726e1201461201351201411203313030120231355a1f080312034630321205466c696e7412014d12013612014112023430120232325a1e08041203463033120453616d6512014612013512014212023630120232305a1e08051203463034120453616d6512014612013512014212023631120231395a1e08061203463035120453616d651201461201351201421202363212023138', X'0a6e6174696f6e616c2030203130300a6c6f63616c2036203130300a6e616d652030203130300a6e6174696f6e616c20302031350a6c6f63616c20362031350a6e616d6520302031350a6e6174696f6e616c20302031380a6c6f63616c20362031380a6e616d6520302031380a6e6174696f6e616c20302031390a6c6f63616c20362031390a6e616d6520302031390a6e6174696f6e616c20302032300a6c6f63616c20362032300a6e616d6520302032300a6e6174696f6e616c20302032320a6c6f63616c20362032320a6e616d6520302032320a6e6174696f6e616c20302034300a6c6f63616c20362034300a6e616d6520302034300a6e6174696f6e616c203020350a6c6f63616c203620350a6e616d65203020350a6e6174696f6e616c203020360a6c6f63616c203620360a6e616d65203020360a6e6174696f6e616c20302036300a6c6f63616c20362036300a6e616d6520302036300a6e6174696f6e616c20302036310a6c6f63616c20362036310a6e616d6520302036310a6e6174696f6e616c20302036320a6c6f63616c20362036320a6e616d6520302036320a6e6174696f6e616c203020410a6c6f63616c203620410a6e616d65203020410a6e6174696f6e616c203020420a6c6f63616c203620420a6e616d65203020420a6e6174696f6e616c203020460a6c6f63616c203620460a6e616d65203020460a6e6174696f6e616c20302046204645524e0a6c6f63616c20362046204645524e0a6e616d6520302046204645524e0a6e6174696f6e616c203020462053414d450a6c6f63616c203620462053414d450a6e616d65203020462053414d450a6e6174696f6e616c2030204630310a6c6f63616c2036204630310a6e616d652030204630310a6e6174696f6e616c2030204630320a6c6f63616c2036204630320a6e616d652030204630320a6e6174696f6e616c2030204630330a6c6f63616c2036204630330a6e616d652030204630330a6e6174696f6e616c2030204630340a6c6f63616c2036204630340a6e616d652030204630340a6e6174696f6e616c2030204630350a6c6f63616c2036204630350a6e616d652030204630350a6e6174696f6e616c2030204645524e0a6c6f63616c2036204645524e0a6e616d652030204645524e0a6e6174696f6e616c203020464c494e540a6c6f63616c203620464c494e540a6e616d65203020464c494e540a6e6174696f6e616c2030204645524e0a6c6f63616c2036204645524e0a6e616d652030204645524e0a6e6174696f6e616c2030204645524e20460a6c6f63616c2036204645524e20460a6e616d652030204645524e20460a6e6174696f6e616c2030204645524e460a6c6f63616c2036204645524e460a6e616d652030204645524e460a6e6174696f6e616c203020464c494e540a6c6f63616c203620464c494e540a6e616d65203020464c494e540a6e6174696f6e616c203020464c494e54204d0a6c6f63616c203620464c494e54204d0a6e616d65203020464c494e54204d0a6e6174696f6e616c203020464c494e544d0a6c6f63616c203620464c494e544d0a6e616d65203020464c494e544d0a6e6174696f6e616c2030204d0a6c6f63616c2036204d0a6e616d652030204d0a6e6174696f6e616c2030204d20464c494e540a6c6f63616c2036204d20464c494e540a6e616d652030204d20464c494e540a6e6174696f6e616c20302053414d450a6c6f63616c20362053414d450a6e616d6520302053414d450a6e6174696f6e616c20302053414d450a6c6f63616c20362053414d450a6e616d6520302053414d450a6e6174696f6e616c20302053414d4520460a6c6f63616c20362053414d4520460a6e616d6520302053414d4520460a6e6174696f6e616c20302053414d45460a6c6f63616c20362053414d45460a6e616d6520302053414d45460a6e6174696f6e616c203020504c414e4b0a6c6f63616c203620504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203620534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203620e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203620e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203620e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203620e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203620e78fade7baa70a6e616d65203020e78fade7baa70a'),
(34, 'roster_counts', 0, X'080612054649454c441a054649454c44220a080510061a0408041004220808061a0408011801', X'0a'),
(34, 'roster_counts', 1, X'080412044c414b451a044c414b45220a080510061a0408051005220808061a0408011801', X'0a'),
(34, 'roster_counts', 2, X'0805120552495645521a055249564552220a080510061a0408011001220808061a0408021802', X'0a'),
(36, 'differences', 0, X'088e8e808080401007180120012801', X'0a'),
(36, 'differences', 1, X'088e8e808080401007180220012801', X'0a'),
(36, 'differences', 2, X'088e8e808080401007180320012801', X'0a'),
(37, 'changes', 0, X'0a250802180220072a034730373a0743792048696c6c4205706c616e6b4a033131305203313735', X'0a696420370a'),
(37, 'classes', 0, CAST('[{"grade":5,"name":"A"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203220410a6e616d65203020410a'),
(37, 'sheets', 0, X'120472656164180132e001080110011a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a2208021203473037120743792048696c6c12014d120135120141120331373512023136', X'0a6e6174696f6e616c20302031360a6c6f63616c20322031360a6e616d6520302031360a6e6174696f6e616c2030203137350a6c6f63616c2032203137350a6e616d652030203137350a6e6174696f6e616c203020350a6c6f63616c203220350a6e616d65203020350a6e6174696f6e616c203020410a6c6f63616c203220410a6e616d65203020410a6e6174696f6e616c20302043592048494c4c0a6c6f63616c20322043592048494c4c0a6e616d6520302043592048494c4c0a6e6174696f6e616c20302043592048494c4c0a6c6f63616c20322043592048494c4c0a6e616d6520302043592048494c4c0a6e6174696f6e616c20302043592048494c4c204d0a6c6f63616c20322043592048494c4c204d0a6e616d6520302043592048494c4c204d0a6e6174696f6e616c20302043592048494c4c4d0a6c6f63616c20322043592048494c4c4d0a6e616d6520302043592048494c4c4d0a6e6174696f6e616c2030204730370a6c6f63616c2032204730370a6e616d652030204730370a6e6174696f6e616c2030204d0a6c6f63616c2032204d0a6e616d652030204d0a6e6174696f6e616c2030204d2043592048494c4c0a6c6f63616c2032204d2043592048494c4c0a6e616d652030204d2043592048494c4c0a6e6174696f6e616c203020504c414e4b0a6c6f63616c203220504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203220534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203220e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203220e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203220e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203220e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203220e78fade7baa70a6e616d65203020e78fade7baa70a'),
(42, 'changes', 0, X'0a1608041802200a2a034731303a0946617920536f7574680a0d08014205706c616e6b520234370a1008014206736c616c6f6d520431392e350a11080e5201415a0a0a0567726164651201350a1608041803200b2a034731313a0947757320536f7574680a0e08014205706c616e6b52033133300a0e08014206736c616c6f6d52023135', X'0a69642031300a0a69642031310a'),
(42, 'classes', 0, CAST('[]' AS BLOB), X'0a'),
(42, 'classes', 1, CAST('[{"grade":5,"name":"A"}]' AS BLOB), X'0a6e6174696f6e616c203020410a6c6f63616c203320410a6e616d65203020410a'),
(42, 'input', 0, CAST('学籍号,姓名,性别,年级,班级,plank,slalom
G10,Fay South,F,5,A,47,19.5
G11,Gus South,M,5,A,130,15
' AS BLOB), X''),
(42, 'sheets', 0, X'1204726561641802328902080110021a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a2508021203473130120946617920536f75746812014612013512014112023437120431392e355a2408031203473131120947757320536f75746812014d120135120141120331333012023135', X'0a6e6174696f6e616c2030203133300a6c6f63616c2033203133300a6e616d652030203133300a6e6174696f6e616c20302031350a6c6f63616c20332031350a6e616d6520302031350a6e6174696f6e616c203020313920350a6c6f63616c203320313920350a6e616d65203020313920350a6e6174696f6e616c20302034370a6c6f63616c20332034370a6e616d6520302034370a6e6174696f6e616c203020350a6c6f63616c203320350a6e616d65203020350a6e6174696f6e616c203020410a6c6f63616c203320410a6e616d65203020410a6e6174696f6e616c203020460a6c6f63616c203320460a6e616d65203020460a6e6174696f6e616c203020462046415920534f5554480a6c6f63616c203320462046415920534f5554480a6e616d65203020462046415920534f5554480a6e6174696f6e616c20302046415920534f5554480a6c6f63616c20332046415920534f5554480a6e616d6520302046415920534f5554480a6e6174696f6e616c20302046415920534f5554480a6c6f63616c20332046415920534f5554480a6e616d6520302046415920534f5554480a6e6174696f6e616c20302046415920534f55544820460a6c6f63616c20332046415920534f55544820460a6e616d6520302046415920534f55544820460a6e6174696f6e616c20302046415920534f555448460a6c6f63616c20332046415920534f555448460a6e616d6520302046415920534f555448460a6e6174696f6e616c2030204731300a6c6f63616c2033204731300a6e616d652030204731300a6e6174696f6e616c2030204731310a6c6f63616c2033204731310a6e616d652030204731310a6e6174696f6e616c20302047555320534f5554480a6c6f63616c20332047555320534f5554480a6e616d6520302047555320534f5554480a6e6174696f6e616c20302047555320534f5554480a6c6f63616c20332047555320534f5554480a6e616d6520302047555320534f5554480a6e6174696f6e616c20302047555320534f555448204d0a6c6f63616c20332047555320534f555448204d0a6e616d6520302047555320534f555448204d0a6e6174696f6e616c20302047555320534f5554484d0a6c6f63616c20332047555320534f5554484d0a6e616d6520302047555320534f5554484d0a6e6174696f6e616c2030204d0a6c6f63616c2033204d0a6e616d652030204d0a6e6174696f6e616c2030204d2047555320534f5554480a6c6f63616c2033204d2047555320534f5554480a6e616d652030204d2047555320534f5554480a6e6174696f6e616c203020504c414e4b0a6c6f63616c203320504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203320534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203320e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203320e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203320e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203320e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203320e78fade7baa70a6e616d65203020e78fade7baa70a'),
(43, 'restored', 0, X'080510201a03463031220c4665726e2052656e616d6564', X'0a69642033320a'),
(43, 'restored', 1, X'080110211a034630322205466c696e742a05706c616e6b3a0b0801110000000000004440', X'0a69642033330a'),
(43, 'restored', 2, X'080110211a034630322205466c696e742a06736c616c6f6d3a0b0801110000000000003640', X'0a69642033330a'),
(43, 'restored', 3, X'080510221a03463033220453616d65', X'0a69642033340a'),
(43, 'restored', 4, X'080110231a03463034220453616d652a05706c616e6b3a0b0801110000000000804e40', X'0a69642033350a'),
(43, 'restored', 5, X'080110231a03463034220453616d652a06736c616c6f6d3a0b0801110000000000003340', X'0a69642033350a'),
(43, 'restored', 6, X'080510241a03463035220453616d65', X'0a69642033360a'),
(46, 'classes', 0, CAST('[]' AS BLOB), X'0a'),
(46, 'input', 0, CAST('学籍号,姓名,性别,年级,班级,plank,slalom
G01,王芳,F,5,A,155,14.5
G02,Li Wei,M,5,A,105,17.25
G03,Li Na,F,5,A,85,19
G04,Li Jun,M,5,B,50,21
G05,Ann O''Neil,F,6,A,缺考,16
G90,Too Long,M,5,A,9000,15
G91,No Number,F,5,A,60,fast
G92,No Sex,X,5,A,60,15
' AS BLOB), X''),
(46, 'sheets', 0, X'120472656164180832f402080110081a1b0a01411209e5ada6e7b18de58fb71a0b6e6174696f6e616c5f6e6f1a110a01421206e5a793e5908d1a046e616d651a100a01431206e680a7e588ab1a037365781a1a0a01441206e5b9b4e7baa71a0567726164652a066e756d6265721a120a01451206e78fade7baa71a05636c6173731a1a0a01461205706c616e6b2205706c616e6b2a077365636f6e64731a160a01471206736c616c6f6d2206736c616c6f6d2a01735210393637383534373335396663343639355a23080212034730311206e78e8be88ab31201461201351201411203313535120431342e355a240803120347303212064c692057656912014d1201351201411203313035120531372e32355a1f0804120347303312054c69204e6112014612013512014112023835120231395a200805120347303412064c69204a756e12014d12013512014212023530120232315a2808061203473035120a416e6e204f274e65696c1201461201361201411206e7bcbae8808312023136', X'0a6e6174696f6e616c2030203130350a6c6f63616c2031203130350a6e616d652030203130350a6e6174696f6e616c203020313420350a6c6f63616c203120313420350a6e616d65203020313420350a6e6174696f6e616c2030203135350a6c6f63616c2031203135350a6e616d652030203135350a6e6174696f6e616c20302031360a6c6f63616c20312031360a6e616d6520302031360a6e6174696f6e616c20302031372032350a6c6f63616c20312031372032350a6e616d6520302031372032350a6e6174696f6e616c20302031390a6c6f63616c20312031390a6e616d6520302031390a6e6174696f6e616c20302032310a6c6f63616c20312032310a6e616d6520302032310a6e6174696f6e616c203020350a6c6f63616c203120350a6e616d65203020350a6e6174696f6e616c20302035300a6c6f63616c20312035300a6e616d6520302035300a6e6174696f6e616c203020360a6c6f63616c203120360a6e616d65203020360a6e6174696f6e616c20302038350a6c6f63616c20312038350a6e616d6520302038350a6e6174696f6e616c203020410a6c6f63616c203120410a6e616d65203020410a6e6174696f6e616c2030204120e7bcbae880830a6c6f63616c2031204120e7bcbae880830a6e616d652030204120e7bcbae880830a6e6174696f6e616c203020414e4e204f204e45494c0a6c6f63616c203120414e4e204f204e45494c0a6e616d65203020414e4e204f204e45494c0a6e6174696f6e616c203020414e4e204f204e45494c0a6c6f63616c203120414e4e204f204e45494c0a6e616d65203020414e4e204f204e45494c0a6e6174696f6e616c203020414e4e204f204e45494c20460a6c6f63616c203120414e4e204f204e45494c20460a6e616d65203020414e4e204f204e45494c20460a6e6174696f6e616c203020414e4e204f204e45494c460a6c6f63616c203120414e4e204f204e45494c460a6e616d65203020414e4e204f204e45494c460a6e6174696f6e616c2030204120e7bcbae880830a6c6f63616c2031204120e7bcbae880830a6e616d652030204120e7bcbae880830a6e6174696f6e616c203020420a6c6f63616c203120420a6e616d65203020420a6e6174696f6e616c203020460a6c6f63616c203120460a6e616d65203020460a6e6174696f6e616c2030204620414e4e204f204e45494c0a6c6f63616c2031204620414e4e204f204e45494c0a6e616d652030204620414e4e204f204e45494c0a6e6174696f6e616c20302046204c49204e410a6c6f63616c20312046204c49204e410a6e616d6520302046204c49204e410a6e6174696f6e616c2030204620e78e8be88ab30a6c6f63616c2031204620e78e8be88ab30a6e616d652030204620e78e8be88ab30a6e6174696f6e616c2030204730310a6c6f63616c2031204730310a6e616d652030204730310a6e6174696f6e616c2030204730320a6c6f63616c2031204730320a6e616d652030204730320a6e6174696f6e616c2030204730330a6c6f63616c2031204730330a6e616d652030204730330a6e6174696f6e616c2030204730340a6c6f63616c2031204730340a6e616d652030204730340a6e6174696f6e616c2030204730350a6c6f63616c2031204730350a6e616d652030204730350a6e6174696f6e616c2030204c49204a554e0a6c6f63616c2031204c49204a554e0a6e616d652030204c49204a554e0a6e6174696f6e616c2030204c49204e410a6c6f63616c2031204c49204e410a6e616d652030204c49204e410a6e6174696f6e616c2030204c49205745490a6c6f63616c2031204c49205745490a6e616d652030204c49205745490a6e6174696f6e616c2030204c49204a554e0a6c6f63616c2031204c49204a554e0a6e616d652030204c49204a554e0a6e6174696f6e616c2030204c49204a554e204d0a6c6f63616c2031204c49204a554e204d0a6e616d652030204c49204a554e204d0a6e6174696f6e616c2030204c49204a554e4d0a6c6f63616c2031204c49204a554e4d0a6e616d652030204c49204a554e4d0a6e6174696f6e616c2030204c49204e410a6c6f63616c2031204c49204e410a6e616d652030204c49204e410a6e6174696f6e616c2030204c49204e4120460a6c6f63616c2031204c49204e4120460a6e616d652030204c49204e4120460a6e6174696f6e616c2030204c49204e41460a6c6f63616c2031204c49204e41460a6e616d652030204c49204e41460a6e6174696f6e616c2030204c49205745490a6c6f63616c2031204c49205745490a6e616d652030204c49205745490a6e6174696f6e616c2030204c4920574549204d0a6c6f63616c2031204c4920574549204d0a6e616d652030204c4920574549204d0a6e6174696f6e616c2030204c49205745494d0a6c6f63616c2031204c49205745494d0a6e616d652030204c49205745494d0a6e6174696f6e616c2030204d0a6c6f63616c2031204d0a6e616d652030204d0a6e6174696f6e616c2030204d204c49204a554e0a6c6f63616c2031204d204c49204a554e0a6e616d652030204d204c49204a554e0a6e6174696f6e616c2030204d204c49205745490a6c6f63616c2031204d204c49205745490a6e616d652030204d204c49205745490a6e6174696f6e616c203020504c414e4b0a6c6f63616c203120504c414e4b0a6e616d65203020504c414e4b0a6e6174696f6e616c203020534c414c4f4d0a6c6f63616c203120534c414c4f4d0a6e616d65203020534c414c4f4d0a6e6174696f6e616c203020e5a793e5908d0a6c6f63616c203120e5a793e5908d0a6e616d65203020e5a793e5908d0a6e6174696f6e616c203020e5ada6e7b18de58fb70a6c6f63616c203120e5ada6e7b18de58fb70a6e616d65203020e5ada6e7b18de58fb70a6e6174696f6e616c203020e5b9b4e7baa70a6c6f63616c203120e5b9b4e7baa70a6e616d65203020e5b9b4e7baa70a6e6174696f6e616c203020e680a7e588ab0a6c6f63616c203120e680a7e588ab0a6e616d65203020e680a7e588ab0a6e6174696f6e616c203020e78e8be88ab30a6c6f63616c203120e78e8be88ab30a6e616d65203020e78e8be88ab30a6e6174696f6e616c203020e78e8be88ab320460a6c6f63616c203120e78e8be88ab320460a6e616d65203020e78e8be88ab320460a6e6174696f6e616c203020e78e8be88ab320460a6c6f63616c203120e78e8be88ab320460a6e616d65203020e78e8be88ab320460a6e6174696f6e616c203020e78fade7baa70a6c6f63616c203120e78fade7baa70a6e616d65203020e78fade7baa70a6e6174696f6e616c203020e7bcbae880830a6c6f63616c203120e7bcbae880830a6e616d65203020e7bcbae880830a6e6174696f6e616c203020e7bcbae8808320410a6c6f63616c203120e7bcbae8808320410a6e616d65203020e7bcbae8808320410a'),
(47, 'input', 0, CAST('student_no,grade,sex,item,value,version,deleted
G01,5,F,plank,101,4,
G02,5,M,plank,102,1,
G03,5,F,plank,103,1,
G04,5,M,plank,104,1,
G05,6,F,plank,105,1,
G01,5,F,plank,100,3,
' AS BLOB), X''),
(48, 'input', 0, CAST('学籍号,姓名,性别,年级,班级,plank,slalom
G02,Li Wei,M,5,A,111,17.25
G18,New Pupil,F,5,B,66,18
' AS BLOB), X'');

CREATE TABLE jobs (
  id INTEGER PRIMARY KEY,
  kind VARCHAR(64) NOT NULL,
  state INTEGER NOT NULL,
  line VARCHAR(200) NOT NULL,
  due_at BIGINT NOT NULL,
  fence BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  holder VARCHAR(200) NOT NULL,
  crashes INTEGER NOT NULL,
  retries INTEGER NOT NULL,
  cancel_requested BOOLEAN NOT NULL,
  title VARCHAR(500) NOT NULL,
  campaign_id INTEGER NOT NULL,
  school_id INTEGER NOT NULL,
  creator VARCHAR(500) NOT NULL,
  started_at BIGINT NOT NULL,
  ended_at BIGINT NOT NULL,
  stage VARCHAR(64) NOT NULL,
  done BIGINT NOT NULL,
  total BIGINT NOT NULL,
  files_removed BOOLEAN NOT NULL,
  failure BLOB NOT NULL,
  details BLOB NOT NULL,
  checkpoint BLOB NOT NULL
, input_hash VARCHAR(64) NOT NULL DEFAULT '', request_key VARCHAR(64), request_hash VARCHAR(64) NOT NULL DEFAULT '', region VARCHAR(100) NOT NULL DEFAULT '', limits BLOB NOT NULL DEFAULT (''), creator_id VARCHAR(64) NOT NULL DEFAULT '', input_bytes BIGINT NOT NULL DEFAULT 0, stored_bytes BIGINT NOT NULL DEFAULT 0);

CREATE INDEX jobs_by_creator ON jobs (creator_id, id);

CREATE INDEX jobs_by_input ON jobs (input_hash, id);

CREATE INDEX jobs_by_kind ON jobs (kind, id);

CREATE INDEX jobs_by_region ON jobs (region, id);

CREATE UNIQUE INDEX jobs_by_request ON jobs (request_key);

CREATE INDEX jobs_by_school ON jobs (school_id, id);

CREATE INDEX jobs_by_state ON jobs (state, id);

CREATE INDEX jobs_by_state_and_kind ON jobs (state, kind);

CREATE INDEX jobs_by_state_and_line ON jobs (state, line);

CREATE INDEX jobs_by_stored_bytes ON jobs (stored_bytes, creator_id, school_id);

CREATE INDEX jobs_with_files ON jobs (files_removed, ended_at);

INSERT INTO jobs (id, kind, state, line, due_at, fence, created_at, holder, crashes, retries, cancel_requested, title, campaign_id, school_id, creator, started_at, ended_at, stage, done, total, files_removed, failure, details, checkpoint, input_hash, request_key, request_hash, region, limits, creator_id, input_bytes, stored_bytes) VALUES
(1, 'reshard', 3, 'reshard', 1798760102797838, 1, 1798760092431936, 'stopped', 0, 0, 0, 'rebalance', 0, 0, 'admin', 1798760092433937, 1798760092797839, '', 1024, 1024, 0, X'', X'320510ffe2c107', CAST('0' AS BLOB), '', NULL, '', '', X'', '', 0, 0),
(2, 'import', 3, 'import:NORTH', 1798760102866968, 1, 1798760092841256, 'stopped', 0, 0, 0, 'results', 2, 1, 'admin', 1798760092842830, 1798760092866970, '', 6, 6, 0, X'', X'0a0b080212054e4f525448500118063006380b800106c80104', CAST('{"described":true,"rows":6,"problems":0,"refusals":0,"written":true,"changes":1,"classes":2}' AS BLOB), '3ff13d3f3c7d962fbe598719f7a9285a17d0bcf2d5467e42145e730d45b04b74', NULL, '', '', X'', 'admin', 204, 3756),
(3, 'import', 3, 'import:HILL', 1798760102896842, 1, 1798760092871415, 'stopped', 0, 0, 0, 'results', 2, 2, 'admin', 1798760092873837, 1798760092896842, '', 3, 3, 0, X'', X'0a0a0802120448494c4c5001180330033806800103c80101', CAST('{"described":true,"rows":3,"problems":0,"refusals":0,"written":true,"changes":1,"classes":2}' AS BLOB), 'c0de2ccce54323014dd823ad951fc92e2e56b3e17ca2821a53feb9375868351c', NULL, '', '', X'', 'admin', 132, 1962),
(4, 'import', 3, 'import:SOUTH', 1798760102931800, 1, 1798760092900234, 'stopped', 0, 0, 0, 'results', 2, 3, 'admin', 1798760092901624, 1798760092931802, '', 2, 2, 0, X'', X'0a0b08021205534f5554485001180230023804800102c80101', CAST('{"described":true,"rows":2,"problems":0,"refusals":0,"written":true,"changes":1,"classes":2}' AS BLOB), 'ac01fc35c99dbc529fc000e89defe4fe8ed9c384c9896032ee6bb1dd61133146', NULL, '', '', X'', 'admin', 106, 2025),
(5, 'import', 3, 'import:HILL', 1798760102971250, 1, 1798760092940525, 'stopped', 0, 0, 0, 'results', 3, 2, 'admin', 1798760092941584, 1798760092971252, '', 3, 3, 0, X'', X'0a0a0803120448494c4c5001180330033806c80101', CAST('{"described":true,"rows":3,"problems":0,"refusals":0,"written":true,"changes":1,"classes":2,"has_roster":true}' AS BLOB), 'c0de2ccce54323014dd823ad951fc92e2e56b3e17ca2821a53feb9375868351c', NULL, '', '', X'', 'admin', 132, 1954),
(6, 'import', 3, 'import:SOUTH', 1798760103026621, 1, 1798760092980223, 'stopped', 0, 0, 0, 'results', 3, 3, 'admin', 1798760092989290, 1798760093026623, '', 2, 2, 0, X'', X'0a0b08031205534f5554485001180230023804c80101', CAST('{"described":true,"rows":2,"problems":0,"refusals":0,"written":true,"changes":1,"classes":2,"has_roster":true}' AS BLOB), 'ac01fc35c99dbc529fc000e89defe4fe8ed9c384c9896032ee6bb1dd61133146', NULL, '', '', X'', 'admin', 106, 2017),
(7, 'import', 3, 'import:NORTH', 1798760103106417, 1, 1798760093043105, 'stopped', 0, 0, 0, 'results', 3, 1, 'admin', 1798760093048129, 1798760093106418, '', 6, 6, 0, X'', X'0a0b080312054e4f525448500118063006380bc80104', CAST('{"described":true,"rows":6,"problems":0,"refusals":0,"written":true,"changes":1,"classes":2,"has_roster":true}' AS BLOB), 'c67121c3f83944d97a37a56fe8769ba9e2a3e5d00e0a3952d9c9902f2d745a74', NULL, '', '', X'', 'admin', 204, 3736),
(8, 'import', 3, 'import:NORTH', 1798760103239945, 1, 1798760093113926, 'stopped', 0, 0, 0, 'results', 4, 1, 'admin', 1798760093124971, 1798760093239947, '', 6, 6, 0, X'', X'0a0b080412054e4f525448500118063006380bc80104', CAST('{"described":true,"rows":6,"problems":0,"refusals":0,"written":true,"changes":1,"classes":2,"has_roster":true}' AS BLOB), 'c67121c3f83944d97a37a56fe8769ba9e2a3e5d00e0a3952d9c9902f2d745a74', NULL, '', '', X'', 'admin', 204, 3736),
(9, 'erasure', 3, 'erasure/6', 1798760109742547, 1, 1798760094488410, 'stopped', 0, 0, 0, '', 0, 0, 'admin', 1798760094492731, 1798760099742548, '', 0, 0, 0, X'', X'08061003', X'', '', NULL, '', '', X'', 'admin', 0, 0),
(10, 'erasure', 2, 'erasure/9', 1798760140364579, 1, 1798760100113657, 'stopped', 0, 0, 0, '', 0, 0, 'admin', 1798760100129696, 0, 'erasing', 0, 0, 0, X'', X'08091002', X'', '', NULL, '', '', X'', 'admin', 0, 0),
(11, 'rescore', 3, 'rescore/3', 1798760113966655, 1, 1798760100628159, 'stopped', 0, 0, 0, 'club@2', 3, 0, 'admin', 1798760100639207, 1798760103966656, '', 9, 9, 0, X'', X'0a06636c75624032120e6e6577207468726573686f6c647318093206636c756240313a0408091806', CAST('1649267444480' AS BLOB), '', NULL, '', '', X'', '', 0, 0),
(12, 'reshard', 3, 'reshard', 1798760114140238, 1, 1798760104004036, 'stopped', 0, 0, 0, 'spread over 2', 3, 0, 'admin', 1798760104006966, 1798760104140238, '', 30, 30, 0, X'', X'0802180320022806320510b5acf805', CAST('0' AS BLOB), '', NULL, '', '', X'', '', 0, 0),
(13, 'import', 3, 'import:NORTH', 1798760114525859, 1, 1798760104462752, 'stopped', 0, 0, 0, 'results', 3, 1, 'Ms Zhao (token 4)', 1798760104465480, 1798760104525860, '', 5, 5, 0, X'', X'0a0b080312054e4f525448500118022003400248015001580368017001', CAST('{"described":true,"rows":5,"problems":4,"refusals":0,"written":true,"changes":1,"classes":1,"has_roster":true}' AS BLOB), '8d0dbd8bcfd8f77c2193a0fd04ffffe282d6cd5102063be7f85669b7e75777f9', NULL, '', '', X'', 'token:4', 7100, 8478),
(14, 'import', 3, 'import:NORTH', 1798760114595087, 1, 1798760104547344, 'stopped', 0, 0, 0, 'results', 3, 1, 'Ms Zhao (token 4)', 1798760104553706, 1798760104595088, '', 5, 5, 0, X'', X'0a13080312054e4f525448200128014005480150011802200340014803580360037001d201f8010a1446494c455f494d504f525445445f4245464f5245120c0a066a6f625f696412023133121c0a0474696d651214323032362d31322d33315432333a33353a30345a120c0a07726573756c7473120131120b0a066f74686572731201301a9801746869732066696c652077656e7420696e206265666f72652c206173206a6f6220313320617420323032362d31322d33315432333a33353a30345a3b20696d706f7274696e6720697420616761696e20756e646f6573206c61746572206368616e67657320746f203120726573756c74732c20616e6420746f203020706c6163656d656e74732c206e616d6573206f72206e756d62657273', CAST('{"described":true,"rows":5,"problems":6,"refusals":0,"written":true,"changes":1,"classes":1,"has_roster":true}' AS BLOB), '8d0dbd8bcfd8f77c2193a0fd04ffffe282d6cd5102063be7f85669b7e75777f9', NULL, '', '', X'', 'token:4', 7100, 8847),
(15, 'import', 4, 'import:NORTH', 1798760114610389, 1, 1798760104602436, 'stopped', 0, 0, 0, 'results', 3, 1, 'Ms Zhao (token 4)', 1798760104604655, 1798760104610390, 'reading', 0, 0, 0, CAST('{"kind":1,"reason":"NO_HEADER","message":"found no header row, such as 学籍号, 姓名, 性别, 身高 or student_no, name, sex, height: add one, or name the columns in order with --columns"}' AS BLOB), X'0a0b080312054e4f52544850015801', CAST('{"described":true,"rows":0,"problems":1,"refusals":0,"written":false,"has_roster":true}' AS BLOB), '04a799e0103006eea022f46d8048b3604bf3d3d778fa21ec1c22b0836d7a2305', NULL, '', '', X'', 'token:4', 14, 513),
(16, 'backfill', 3, 'backfill', 1798760114654921, 1, 1798760104627484, 'stopped', 0, 0, 0, 'results', 1, 0, 'admin', 1798760104628443, 1798760104654922, '', 7, 7, 0, X'', X'0a09080112054e4f525448100428013002', CAST('{"total":7,"lines":7,"problems":3}' AS BLOB), '4e356730fd447a1aad0986a0f8dbd4c9541bdecb024e62031544f3f7838fe561', NULL, '', '', X'', 'admin', 215, 498),
(17, 'reconcile', 3, 'copies', 1798760114811618, 1, 1798760104659518, 'stopped', 0, 0, 0, '', 2, 0, 'admin', 1798760104660686, 1798760104811620, '', 11, 0, 0, X'', X'200b281e', CAST('{"after":1099511630592,"changes":17,"revisions":15}' AS BLOB), '', NULL, '', '', X'', '', 0, 0),
(18, 'rebuild', 3, 'copies', 1798760114902662, 1, 1798760104829634, 'stopped', 0, 0, 0, '', 1, 0, 'admin', 1798760104838999, 1798760104902663, '', 1, 1, 0, X'', X'0a0301020310011802', CAST('{"campaign":1,"after":549755814400,"revisions":2}' AS BLOB), '', NULL, '', '', X'', '', 0, 0),
(19, 'import', 3, 'import:LAKE', 1798760115122811, 1, 1798760105010506, 'stopped', 0, 0, 0, 'results', 8, 4, 'admin', 1798760105017440, 1798760105122813, '', 10, 10, 0, X'', X'0a14080812044c414b4550018a0107463d706c616e6b180a300a381280010ac80103b80201', CAST('{"described":true,"rows":10,"problems":0,"refusals":0,"written":true,"changes":1,"classes":2}' AS BLOB), 'c2f109d8b8e04b87fc1b33336fb9b8c3b70ab4fe0e36e5335d5253aff7b05552', NULL, '', '', X'', 'admin', 303, 4038),
(20, 'import', 3, 'import:RIVER', 1798760115315168, 1, 1798760105141985, 'stopped', 0, 0, 0, 'results', 8, 5, 'admin', 1798760105144016, 1798760105315170, '', 4, 4, 0, X'', X'0a0b0808120552495645525001180430043806800104c80102', CAST('{"described":true,"rows":4,"problems":0,"refusals":0,"written":true,"changes":1,"classes":2}' AS BLOB), 'ae53075d6469a79ee39599345c66a45996c6738b3665576d7413099b30e9dd6e', NULL, '', '', X'', 'admin', 141, 2667),
(21, 'import', 3, 'import:FIELD', 1798760115618345, 1, 1798760105383128, 'stopped', 0, 0, 0, 'results', 8, 6, 'admin', 1798760105417715, 1798760105618347, '', 5, 5, 0, X'', X'0a0b080812054649454c44500118053005380a800105c80103', CAST('{"described":true,"rows":5,"problems":0,"refusals":0,"written":true,"changes":1,"classes":2}' AS BLOB), '617db3c6da184ee157efca8c24425c332e8724c36ed8ec9d47666216d62f06aa', NULL, '', '', X'', 'admin', 158, 2897),
(22, 'import', 3, 'import:LAKE', 1798760118357605, 1, 1798760108310764, 'stopped', 0, 0, 0, 'results', 8, 4, 'The head (head)', 1798760108328367, 1798760108357607, '', 10, 10, 0, X'', X'0a0a080812044c414b455001180a40024810b20218383238653964343436386666636662643a463d706c616e6b', CAST('{"described":true,"rows":10,"problems":0,"refusals":0,"written":true,"changes":1,"classes":1,"has_roster":true}' AS BLOB), '7d7d454c9b658c9656866cbbc14ab312a406be41339d159d53c4267ec66610fc', '372de3ad71f316018d18b057c2c0d4997dd0eb80047b62a11cb5171da9da6a02', 'acd55acf0013adade46cf844290a81c0501bc0b39603bf2b26c0916b90f4778c', '', X'', 'user:2', 303, 3348),
(23, 'import', 3, 'import:RIVER', 1798760118432803, 1, 1798760108372741, 'stopped', 0, 0, 0, 'results', 8, 5, 'The officer (officer)', 1798760108378339, 1798760108432804, '', 4, 4, 0, X'', X'0a0b08081205524956455250011804400248046001980101c00218', CAST('{"described":true,"rows":4,"problems":1,"refusals":0,"written":true,"changes":1,"classes":1,"has_roster":true}' AS BLOB), 'fd813f240a6264b37210de4f4f045e338384eae5593320d8614f38d365ca2e36', NULL, '', '', X'', 'user:1', 140, 2658),
(24, 'revert', 3, 'import:RIVER', 1798760118631442, 1, 1798760108445779, 'stopped', 0, 0, 0, '', 8, 5, 'The officer (officer)', 1798760108455111, 1798760108631443, '', 4, 4, 0, X'', X'0817200248016803', CAST('{"after_card":0,"cards":4,"import":-1,"after_audit":0,"written":true}' AS BLOB), '', NULL, '', '', X'', 'user:1', 0, 356),
(25, 'import', 3, 'import:LAKE', 1798760118821314, 1, 1798760108678544, 'stopped', 0, 0, 0, 'results', 8, 4, 'The head (head)', 1798760108717556, 1798760108821316, '', 1, 1, 0, X'', X'0a0d080812044c414b45500190030118014801900301', CAST('{"described":true,"rows":1,"problems":0,"refusals":0,"written":true,"changes":1,"classes":1,"has_roster":true}' AS BLOB), '10d99638a1ea21608eff6c3a984768e359253c7a9a1aeab3d07970180fc838a7', NULL, '', '', X'', 'user:2', 75, 1442),
(26, 'import', 3, 'import:region coast', 1798760118936473, 1, 1798760108842965, 'stopped', 0, 0, 0, 'results', 8, 0, 'The officer (officer)', 1798760108865247, 1798760108936473, '', 2, 2, 0, X'', X'0a080808200150017001180240024802e80102e00302', CAST('{"described":true,"rows":2,"problems":0,"refusals":0,"written":true,"changes":2,"classes":1,"has_roster":true}' AS BLOB), 'b1936d55f3ccbadcd4793d620015c1f8fe084af496a17416f5706ea7bff350e0', NULL, '', 'coast', CAST('{"grants":[{"role":"officer","region":"coast"}],"parts":[{"school":6},{"school":5}]}' AS BLOB), 'user:1', 119, 1959),
(27, 'merge', 3, 'merge', 1798760119402743, 1, 1798760109169605, 'stopped', 0, 0, 0, '', 0, 4, 'The head (head)', 1798760109207837, 1798760109402744, '', 8, 8, 0, X'', X'0818101730013801', CAST('8' AS BLOB), '', NULL, '', '', X'', '', 0, 0),
(28, 'date_correction', 3, 'date/8', 1798760119778930, 1, 1798760109538718, 'stopped', 0, 0, 0, '2024-10-30', 8, 0, 'admin', 1798760109549358, 1798760109778931, '', 14, 0, 0, X'', X'0a0a323032342d31312d3130120a323032342d31302d33301a0b77726f6e67206d6f6e7468200e', CAST('{"after":4398046520320}' AS BLOB), '', NULL, '', '', X'', '', 0, 0),
(29, 'region_correction', 3, 'regions', 1798760120044839, 1, 1798760109829077, 'stopped', 0, 0, 0, 'FIELD', 0, 0, 'admin', 1798760109865287, 1798760110044840, '', 5, 0, 0, X'', X'08061205666c6174731a01082805', X'', '', NULL, '', '', X'', '', 0, 0),
(30, 'region_rename', 3, 'regions', 1798760120402313, 1, 1798760110081521, 'stopped', 0, 0, 0, 'plain', 0, 0, 'admin', 1798760110106754, 1798760110402313, '', 5, 0, 0, X'', X'0a05666c6174731205706c61696e20052801', CAST('{"catalog_renamed":true,"after":4398046520320}' AS BLOB), '', NULL, '', '', X'', 'admin', 0, 0),
(31, 'spot_check', 3, '', 1798760120692511, 1, 1798760110515056, 'stopped', 0, 0, 0, 'Check', 9, 0, 'admin', 1798760110564370, 1798760110692512, '', 14, 0, 0, X'', X'08081204080218071a06636c756240312a04080e1006', CAST('{"after":6}' AS BLOB), '', NULL, '', '', X'', 'admin', 0, 0),
(32, 'import', 3, 'import:LAKE', 1798760120842928, 1, 1798760110715900, 'stopped', 0, 0, 0, 'results', 9, 4, 'admin', 1798760110755966, 1798760110842930, '', 1, 1, 0, X'', X'0a0a080912044c414b45500118013802', CAST('{"described":true,"rows":1,"problems":0,"refusals":0,"written":true,"changes":1,"classes":1,"has_roster":true}' AS BLOB), '1cab882dc3cfaf7d8a00dc1b8d9162e1abfaeea47306bee8b8f0ffc6619faa8a', NULL, '', '', X'', 'admin', 75, 1288),
(33, 'import', 3, 'import:FIELD', 1798760121040201, 1, 1798760110864997, 'stopped', 0, 0, 0, 'results', 9, 6, 'admin', 1798760110899507, 1798760111040203, '', 5, 5, 0, X'', X'0a0b080912054649454c44500118053003380ac80101d201580a0b4e45575f434c4153534553120a0a05636f756e741201311a3d636c6173736573207468617420746865207363686f6f6c20646f6573206e6f74206861766520696e20746869732063616d706169676e207965743a2031c0022b', CAST('{"described":true,"rows":5,"problems":0,"refusals":0,"written":true,"changes":1,"classes":2,"has_roster":true}' AS BLOB), '3c2d33ceeaeb69ec5094a8121e0517d29d87681e525293620cc401088eff01c6', NULL, '', '', X'', 'admin', 158, 2830),
(34, 'promotion', 3, '', 1798760121226290, 1, 1798760111073727, 'stopped', 0, 0, 0, 'Next', 0, 0, 'admin', 1798760111102806, 1798760111226292, '', 14, 0, 0, X'', X'080810011a06636c7562403120012a06080e100a1804', X'', '', NULL, '', '', X'', 'admin', 0, 307),
(35, 'promotion', 3, '', 1798760121540533, 1, 1798760111291092, 'stopped', 0, 0, 0, 'Next', 10, 0, 'admin', 1798760111318549, 1798760111540535, '', 14, 0, 0, X'', X'080810011a06636c756240312a06080e100a1804', CAST('{"after":4398046520320}' AS BLOB), '', NULL, '', '', X'', 'admin', 0, 0),
(36, 'reconcile', 3, 'copies', 1798760126903877, 1, 1798760116433880, 'stopped', 0, 0, 0, '', 4, 0, 'admin', 1798760116486427, 1798760116903878, '', 8, 0, 0, X'', X'2008281132080801100118012001320808021001180120013208080310011801200138034003', CAST('{"after":2199023261696,"changes":17,"revisions":10}' AS BLOB), '', NULL, '', '', X'', '', 0, 240),
(37, 'import', 3, 'import:HILL', 1798760128797878, 1, 1798760118623290, 'stopped', 0, 0, 0, 'results', 3, 2, 'admin', 1798760118653950, 1798760118797880, '', 1, 1, 0, X'', X'0a0a0803120448494c4c5001180140014801', CAST('{"described":true,"rows":1,"problems":0,"refusals":0,"written":true,"changes":1,"classes":1,"has_roster":true}' AS BLOB), '55edc6269fcbbaab29cbe6419567cea7a9ce6618b26a08e6c93dc8ab53f1b2a1', NULL, '', '', X'', 'admin', 76, 1337),
(38, 'reshard', 2, 'reshard', 1798760140364579, 1, 1798760119439628, 'stopped', 0, 0, 0, 'drain second', 0, 0, 'admin', 1798760119450674, 0, 'moving', 0, 512, 0, X'', X'080112067365636f6e64', CAST('512' AS BLOB), '', NULL, '', '', X'', '', 0, 0),
(39, 'rebuild', 2, 'copies', 1798760140364579, 1, 1798760119900919, 'stopped', 0, 0, 0, '', 0, 0, 'admin', 1798760119917740, 0, 'copying', 2, 11, 0, X'', X'0a0103180a', CAST('{"campaign":9,"after":0,"revisions":0}' AS BLOB), '', NULL, '', '', X'', '', 0, 0),
(40, 'reconcile', 1, 'copies', 1798760140364579, 0, 1798760120122579, '', 0, 0, 0, '', 1, 0, 'admin', 0, 0, '', 0, 0, 0, X'', X'0801', X'', '', NULL, '', '', X'', '', 0, 0),
(41, 'rescore', 2, 'rescore/4', 1798760140364579, 1, 1798760120130217, 'stopped', 0, 0, 0, 'club@2', 4, 0, 'admin', 1798760120133174, 0, 'rescoring', 6, 6, 0, X'', X'0a06636c7562403218063206636c756240313a0408061802', CAST('2199023261696' AS BLOB), '', NULL, '', '', X'', '', 0, 0),
(42, 'import', 2, 'import:SOUTH', 1798760140364579, 1, 1798760120193377, 'stopped', 0, 0, 0, 'results', 5, 3, 'admin', 1798760120201891, 0, 'publishing', 2, 2, 0, X'', X'0a0b08051205534f5554485001180230023804c80101', CAST('{"described":true,"rows":2,"problems":0,"refusals":0,"written":true,"changes":1,"classes":2,"has_roster":true}' AS BLOB), 'ac01fc35c99dbc529fc000e89defe4fe8ed9c384c9896032ee6bb1dd61133146', NULL, '', '', X'', 'admin', 106, 2187),
(43, 'revert', 2, 'import:FIELD', 1798760140364579, 1, 1798760120928957, 'stopped', 0, 0, 0, '', 9, 6, 'admin', 1798760120932301, 0, 'publishing', 5, 5, 0, X'', X'0821280a38036807', CAST('{"after_card":0,"cards":5,"import":-1,"after_audit":0,"written":true}' AS BLOB), '', NULL, '', '', X'', 'admin', 0, 694),
(44, 'merge', 2, 'merge', 1798760140364579, 1, 1798760121007964, 'stopped', 0, 0, 0, '', 0, 5, 'admin', 1798760121014353, 0, 'merging', 11, 11, 0, X'', X'081f101e30013801', CAST('8' AS BLOB), '', NULL, '', '', X'', '', 0, 0),
(45, 'date_correction', 2, 'date/10', 1798760140364579, 1, 1798760121073912, 'stopped', 0, 0, 0, '2025-10-12', 10, 0, 'admin', 1798760121084188, 0, 'correcting', 10, 0, 0, X'', X'0a0a323032352d31312d3132120a323032352d31302d31321a0b77726f6e67206d6f6e7468200a', CAST('{"after":5497558148096}' AS BLOB), '', NULL, '', '', X'', '', 0, 0),
(46, 'import', 2, 'import:NORTH', 1798760140364579, 1, 1798760121160373, 'stopped', 0, 0, 0, 'results', 5, 1, 'Ms Zhao (token 4)', 1798760121164298, 0, 'writing', 0, 8, 0, X'', X'0a0b080512054e4f5254485001', CAST('{"described":true,"rows":0,"problems":0,"refusals":0,"written":false,"classes":1,"has_roster":true}' AS BLOB), '727a5741a55f0f7d4ce390f844c244204aa437e64f418f75700596d3105b2d2a', NULL, '', '', X'', 'token:4', 258, 3347),
(47, 'backfill', 2, 'backfill', 1798760140364579, 1, 1798760121242521, 'stopped', 0, 0, 0, 'results', 6, 0, 'admin', 1798760121247954, 0, 'writing', 0, 6, 0, X'', X'0a09080612054e4f525448', CAST('{"total":6,"lines":0,"problems":0}' AS BLOB), '80b27ca87f8ced23e0e3d60edd9b302782a49b40f328c13cab6839d671705680', NULL, '', '', X'', 'admin', 174, 238),
(48, 'import', 1, 'import:NORTH', 1798760140364579, 0, 1798760121311089, '', 0, 0, 0, 'results', 5, 1, 'Ms Zhao (token 4)', 0, 0, '', 0, 0, 0, X'', X'0a0b080512054e4f5254485001', X'', '33d3668565b5bb9eea0f30be15349ba538faeb8130a54eb4523b8fa3f2604fc4', NULL, '', '', X'', 'token:4', 104, 168),
(49, 'import', 5, 'import:NORTH', 1798760121318900, 0, 1798760121318900, '', 0, 0, 1, 'results', 5, 1, 'Ms Zhao (token 4)', 0, 1798760121335921, '', 0, 0, 0, X'', X'0a0b080512054e4f5254485001', X'', '3ff13d3f3c7d962fbe598719f7a9285a17d0bcf2d5467e42145e730d45b04b74', NULL, '', '', X'', 'token:4', 204, 0);

CREATE TABLE leases (
  name VARCHAR(200) PRIMARY KEY,
  holder VARCHAR(200) NOT NULL,
  expires_at BIGINT NOT NULL
);

INSERT INTO leases (name, holder, expires_at) VALUES
('identities', 'stopped', 1798760140362993),
('invitations', 'stopped', 1798760140362993),
('old history', 'stopped', 1798760140362993),
('old numbers', 'stopped', 1798760140362993),
('old reads', 'stopped', 1798760140362993),
('reconcile', 'stopped', 1798760140362993),
('refills', 'stopped', 1798760140362993),
('relay/local', 'stopped', 1798760140362993),
('relay/second', 'stopped', 1798760140362993),
('reports', 'stopped', 1798760140362993),
('requests', 'stopped', 1798760140362993),
('sessions', 'stopped', 1798760140362993),
('submissions', 'stopped', 1798760140362993),
('transfers', 'stopped', 1798760140362993);

CREATE TABLE merged_students (
  into_student_id INTEGER NOT NULL,
  student_id INTEGER NOT NULL,
  PRIMARY KEY (into_student_id, student_id)
) WITHOUT ROWID;

INSERT INTO merged_students (into_student_id, student_id) VALUES
(23, 24),
(30, 31);

CREATE TABLE read_log (
  id INTEGER PRIMARY KEY,
  actor VARCHAR(500) NOT NULL,
  by_guardian BOOLEAN NOT NULL,
  subject VARCHAR(64) NOT NULL,
  student_id INTEGER NOT NULL,
  school_id INTEGER NOT NULL,
  campaign_id INTEGER NOT NULL,
  grade INTEGER NOT NULL,
  class_name VARCHAR(100) NOT NULL,
  job_id BIGINT NOT NULL,
  job_created_at BIGINT NOT NULL,
  parts BLOB NOT NULL
);

CREATE INDEX read_log_by_campaign ON read_log (campaign_id, id);

CREATE INDEX read_log_by_school ON read_log (school_id, id);

CREATE INDEX read_log_by_student ON read_log (student_id, school_id, id);

INSERT INTO read_log (id, actor, by_guardian, subject, student_id, school_id, campaign_id, grade, class_name, job_id, job_created_at, parts) VALUES
(1841930346943385974, 'admin', 0, 'scorecard', 2, 1, 3, 0, '', 0, 0, X''),
(1841930351558147721, 'admin', 0, 'scorecard', 20, 4, 8, 0, '', 0, 0, X''),
(1841930351619392636, 'admin', 0, 'scorecard', 21, 4, 8, 0, '', 0, 0, X''),
(1841930351667620629, 'admin', 0, 'scorecard', 26, 4, 8, 0, '', 0, 0, X''),
(1841930351721108857, 'admin', 0, 'scorecard', 22, 4, 8, 0, '', 0, 0, X''),
(1841930351744505003, 'admin', 0, 'scorecard', 27, 4, 8, 0, '', 0, 0, X''),
(1841930354648189527, 'The head (head)', 0, 'results', 0, 4, 8, 0, '', 0, 0, X'');

CREATE TABLE reconciliations (
  campaign_id INTEGER PRIMARY KEY,
  job_id BIGINT NOT NULL,
  changes BIGINT NOT NULL,
  ended_at BIGINT NOT NULL,
  differences_found BIGINT NOT NULL,
  differences_left BIGINT NOT NULL
);

INSERT INTO reconciliations (campaign_id, job_id, changes, ended_at, differences_found, differences_left) VALUES
(2, 17, 17, 1798760104805785, 0, 0),
(4, 36, 17, 1798760116903179, 3, 3);

CREATE TABLE regions (
  name VARCHAR(100) PRIMARY KEY,
  parent VARCHAR(100) NOT NULL
);

INSERT INTO regions (name, parent) VALUES
('coast', 'province'),
('plain', 'province'),
('province', '');

CREATE TABLE report_changes (
  campaign_id INTEGER NOT NULL,
  last_change BIGINT NOT NULL,
  changes BIGINT NOT NULL,
  revisions BLOB NOT NULL,
  PRIMARY KEY (campaign_id, last_change)
) WITHOUT ROWID;

INSERT INTO report_changes (campaign_id, last_change, changes, revisions) VALUES
(3, 61, 1, X'0703'),
(3, 62, 1, X'');

CREATE TABLE report_snapshots (
  campaign_id INTEGER NOT NULL,
  serial_no BIGINT NOT NULL,
  changes BIGINT NOT NULL,
  cells BIGINT NOT NULL,
  standards BLOB NOT NULL,
  bands BLOB NOT NULL,
  parked BIGINT NOT NULL,
  refreshed_at BIGINT NOT NULL,
  cutoff_at BIGINT NOT NULL,
  retired_at BIGINT NOT NULL, schema_version INTEGER NOT NULL DEFAULT 1, base_serial BIGINT NOT NULL DEFAULT 0, layout BLOB NOT NULL DEFAULT (''),
  PRIMARY KEY (campaign_id, serial_no)
) WITHOUT ROWID;

INSERT INTO report_snapshots (campaign_id, serial_no, changes, cells, standards, bands, parked, refreshed_at, cutoff_at, retired_at, schema_version, base_serial, layout) VALUES
(1, 1798760117197410, 6, 6, CAST('["cn-2014@1"]' AS BLOB), CAST('["good","normal"]' AS BLOB), 0, 1798760117197410, 1798760117197410, 0, 3, 1798760105051054, CAST('{"step":2,"base_cells":6,"cards":4,"rollups":4,"standards":{"cn-2014@1":2},"bands":[{"name":"good","results":1},{"name":"normal","results":1}]}' AS BLOB)),
(2, 1798760117307596, 18, 41, CAST('["club@1"]' AS BLOB), CAST('["gold","none","silver"]' AS BLOB), 0, 1798760117307597, 1798760117307597, 0, 3, 1798760097348394, CAST('{"step":1,"base_cells":35,"cards":12,"rollups":25,"standards":{"club@1":9},"bands":[{"name":"gold","results":6},{"name":"none","results":4},{"name":"silver","results":17}]}' AS BLOB)),
(3, 1798760117415418, 60, 83, CAST('["club@2"]' AS BLOB), CAST('["gold","none","silver"]' AS BLOB), 0, 1798760117415419, 1798760117415419, 1798760119180733, 3, 1798760098161284, CAST('{"step":6,"base_cells":35,"cards":30,"rollups":54,"standards":{"club@2":13},"bands":[{"name":"gold","results":10},{"name":"none","results":8},{"name":"silver","results":15}]}' AS BLOB)),
(3, 1798760119180733, 61, 91, CAST('["club@2"]' AS BLOB), CAST('["gold","none","silver"]' AS BLOB), 0, 1798760119180733, 1798760118925561, 1798760119258452, 3, 1798760098161284, CAST('{"step":7,"base_cells":35,"cards":31,"rollups":60,"standards":{"club@2":13},"bands":[{"name":"gold","results":10},{"name":"none","results":8},{"name":"silver","results":15}]}' AS BLOB)),
(3, 1798760119258452, 62, 91, CAST('["club@2"]' AS BLOB), CAST('["gold","none","silver"]' AS BLOB), 0, 1798760119258452, 1798760119258452, 0, 3, 1798760098161284, CAST('{"step":7,"base_cells":35,"cards":31,"rollups":60,"standards":{"club@2":13},"bands":[{"name":"gold","results":10},{"name":"none","results":8},{"name":"silver","results":15}]}' AS BLOB)),
(4, 1798760117719218, 18, 16, CAST('["club@1"]' AS BLOB), CAST('["gold","none","silver"]' AS BLOB), 3, 1798760117719219, 1798760117719219, 0, 3, 1798760117106866, CAST('{"step":0,"base_cells":16,"cards":7,"rollups":9,"standards":{"club@1":5},"bands":[{"name":"gold","results":3},{"name":"none","results":4},{"name":"silver","results":8}]}' AS BLOB)),
(5, 1798760110865567, 1, 0, CAST('null' AS BLOB), CAST('null' AS BLOB), 0, 1798760112033154, 1798760112033154, 0, 3, 1798760110865567, CAST('{"step":0,"base_cells":0,"cards":1,"rollups":0,"standards":{},"bands":null}' AS BLOB)),
(6, 1798760110870042, 1, 0, CAST('null' AS BLOB), CAST('null' AS BLOB), 0, 1798760112085639, 1798760112085639, 0, 3, 1798760110870042, CAST('{"step":0,"base_cells":0,"cards":1,"rollups":0,"standards":{},"bands":null}' AS BLOB)),
(7, 1798760116009585, 1, 0, CAST('null' AS BLOB), CAST('null' AS BLOB), 0, 1798760116935424, 1798760116935424, 0, 3, 1798760116009585, CAST('{"step":0,"base_cells":0,"cards":1,"rollups":0,"standards":{},"bands":null}' AS BLOB)),
(8, 1798760117884766, 64, 153, CAST('["club@1"]' AS BLOB), CAST('["gold","none","silver"]' AS BLOB), 0, 1798760117884766, 1798760117884766, 0, 3, 1798760106070693, CAST('{"step":3,"base_cells":50,"cards":42,"rollups":93,"standards":{"club@1":14},"bands":[{"name":"gold","results":5},{"name":"none","results":5},{"name":"silver","results":23}]}' AS BLOB)),
(9, 1798760116014997, 12, 19, CAST('["club@1"]' AS BLOB), CAST('["gold","none","silver"]' AS BLOB), 0, 1798760117103901, 1798760117103901, 0, 3, 1798760116014997, CAST('{"step":0,"base_cells":19,"cards":9,"rollups":9,"standards":{"club@1":9},"bands":[{"name":"gold","results":4},{"name":"none","results":3},{"name":"silver","results":11}]}' AS BLOB)),
(10, 1798760117105679, 10, 6, CAST('["club@1"]' AS BLOB), CAST('null' AS BLOB), 0, 1798760117811027, 1798760117811027, 0, 3, 1798760117105679, CAST('{"step":0,"base_cells":6,"cards":10,"rollups":0,"standards":{"club@1":10},"bands":null}' AS BLOB));

CREATE TABLE report_states (
  campaign_id INTEGER PRIMARY KEY,
  changes BIGINT NOT NULL,
  covered BIGINT NOT NULL,
  awaited BIGINT NOT NULL,
  short_at BIGINT NOT NULL,
  revisions BIGINT NOT NULL,
  published BIGINT NOT NULL,
  due_since BIGINT NOT NULL
, extended BIGINT NOT NULL DEFAULT 0);

INSERT INTO report_states (campaign_id, changes, covered, awaited, short_at, revisions, published, due_since, extended) VALUES
(1, 7, 6, 6, 0, 9223372036854775807, 1798760117197410, 1798760119956611, 1798760111282961),
(2, 19, 18, 18, 0, 9223372036854775807, 1798760117307596, 1798760119960712, 1798760104031805),
(3, 63, 62, 62, 0, 9223372036854775807, 1798760119258452, 1798760119962946, 1798760119180733),
(4, 19, 18, 18, 0, 9223372036854775807, 1798760117719218, 1798760119967493, 1798760117106866),
(5, 2, 1, 0, 0, 9223372036854775807, 1798760110865567, 1798760119972222, 0),
(6, 2, 1, 0, 0, 9223372036854775807, 1798760110870042, 1798760119972686, 0),
(7, 2, 1, 0, 0, 9223372036854775807, 1798760116009585, 1798760119973649, 0),
(8, 65, 64, 64, 0, 9223372036854775807, 1798760117884766, 1798760119978769, 1798760111888143),
(9, 13, 12, 0, 0, 9223372036854775807, 1798760116014997, 1798760119983342, 0),
(10, 12, 10, 0, 0, 10, 1798760117105679, 1798760119984508, 0),
(11, 2, 0, 0, 0, 0, 0, 1798760119986272, 0);

CREATE TABLE schools (
  id INTEGER PRIMARY KEY,
  code VARCHAR(64) NOT NULL UNIQUE,
  name VARCHAR(100) NOT NULL,
  region VARCHAR(100) NOT NULL
, state SMALLINT NOT NULL DEFAULT 0);

CREATE INDEX schools_by_region ON schools (region, id);

CREATE INDEX schools_by_state ON schools (state, id);

INSERT INTO schools (id, code, name, region, state) VALUES
(1, 'NORTH', '北方小学', 'east', 0),
(2, 'HILL', 'Hill School', 'east', 0),
(3, 'SOUTH', 'South School', 'west', 0),
(4, 'LAKE', 'LAKE', 'coast', 0),
(5, 'RIVER', 'RIVER', 'coast', 0),
(6, 'FIELD', 'FIELD', 'plain', 0),
(7, 'deleted-7', 'CLOSED', 'coast', 2);

CREATE TABLE sequences (
  name VARCHAR(64) PRIMARY KEY,
  last_id BIGINT NOT NULL
);

INSERT INTO sequences (name, last_id) VALUES
('audit_log', 121),
('campaigns', 11),
('checked student numbers', 2147483647),
('generation', 22),
('invitations', 6),
('items', 15),
('jobs', 49),
('region_tree', 14),
('schools', 7),
('students', 36),
('tokens', 9),
('transfers', 2),
('user_grants', 4),
('users', 4),
('view watermark 2', 13),
('view watermark 4', 14);

CREATE TABLE sessions (
  id VARCHAR(64) PRIMARY KEY,
  secret_hash VARCHAR(64) NOT NULL,
  owner VARCHAR(64) NOT NULL,
  method VARCHAR(64) NOT NULL,
  user_id BIGINT NOT NULL,
  user_version BIGINT NOT NULL,
  token_reference VARCHAR(100) NOT NULL,
  claimed_actor VARCHAR(500) NOT NULL,
  claimed_grants BLOB NOT NULL,
  address VARCHAR(64) NOT NULL,
  user_agent VARCHAR(500) NOT NULL,
  created_at BIGINT NOT NULL,
  used_at BIGINT NOT NULL,
  expires_at BIGINT NOT NULL
);

CREATE INDEX sessions_by_expiry ON sessions (expires_at);

CREATE INDEX sessions_by_owner ON sessions (owner, created_at);

INSERT INTO sessions (id, secret_hash, owner, method, user_id, user_version, token_reference, claimed_actor, claimed_grants, address, user_agent, created_at, used_at, expires_at) VALUES
('207ec14a928a9b0952e74dd65c12a7a4', '207ec14a928a9b0952e74dd65c12a7a4c83f665f058336a66b3a4652fecd634c', 'user:1', 'password', 1, 0, '', '', X'', '127.0.0.1', 'Go-http-client/1.1', 1798760106998073, 1798760106998073, 1798803306998073),
('569f5330df78a4f7b360776be57b8fa5', '569f5330df78a4f7b360776be57b8fa58b118e78cc9d25e3fe7b9c64213424f7', 'user:4', 'password', 4, 0, '', '', X'', '127.0.0.1', 'Go-http-client/1.1', 1798760108248560, 1798760108248560, 1798803308248560),
('577e37b6c7d94280ee622b70b8e252e4', '577e37b6c7d94280ee622b70b8e252e4dd110c586c5ca5af4d3bf20eccf5be12', 'token:9', 'token', 0, 0, '593026a8b880f1be3a0dfecda3a998548209687462f5b72c5135359f6f398755', '', X'', '127.0.0.1', 'Go-http-client/1.1', 1798760108297416, 1798760108297416, 1798803308297416),
('a0d5130f60c3098c15edf250a5274053', 'a0d5130f60c3098c15edf250a5274053a014c5ad4e0360475dda87b25541a92d', 'user:3', 'password', 3, 0, '', '', X'', '127.0.0.1', 'Go-http-client/1.1', 1798760107847992, 1798760107847992, 1798803307847992),
('ef8e714c64541276b53b63704d21a4db', 'ef8e714c64541276b53b63704d21a4db2cdcd8f1fe49c6810787aa63895c5eb6', 'user:2', 'password', 2, 0, '', '', X'', '127.0.0.1', 'Go-http-client/1.1', 1798760107468655, 1798760107468655, 1798803307468655);

CREATE TABLE shard_generations (
  shard_id INTEGER PRIMARY KEY,
  generation BIGINT NOT NULL
);

INSERT INTO shard_generations (shard_id, generation) VALUES
(1, 17),
(3, 16);

CREATE TABLE standards (
  name VARCHAR(64) NOT NULL,
  version INTEGER NOT NULL,
  definition BLOB NOT NULL,
  PRIMARY KEY (name, version)
);

INSERT INTO standards (name, version, definition) VALUES
('club', 1, CAST('name: club
version: 1
title: Club fitness badge
bonus_cap: 5
bands:
  - {name: gold, from: 80, level: excellent}
  - {name: silver, from: 50, level: pass}
  - {name: none, from: 0, level: fail}
stages: [{from: 5, to: 6}]
items:
  - {code: plank, name: Plank, unit: s, better: higher, min: 0, max: 900}
  - {code: slalom, name: Slalom, unit: s, better: lower, min: 8, max: 60}
groups:
  - sexes: [M, F]
    grades: [5, 6]
    weights: {plank: 60, slalom: 40}
    scores:
      plank: {100: 120, 75: 80, 50: 45}
      slalom: {100: 15, 75: 17.5, 50: 20}
    bonuses:
      plank: {2: 30}
' AS BLOB)),
('club', 2, CAST('name: club
version: 2
title: Club fitness badge
bonus_cap: 5
bands:
  - {name: gold, from: 80, level: excellent}
  - {name: silver, from: 50, level: pass}
  - {name: none, from: 0, level: fail}
stages: [{from: 5, to: 6}]
items:
  - {code: plank, name: Plank, unit: s, better: higher, min: 0, max: 900}
  - {code: slalom, name: Slalom, unit: s, better: lower, min: 8, max: 60}
groups:
  - sexes: [M, F]
    grades: [5, 6]
    weights: {plank: 60, slalom: 40}
    scores:
      plank: {100: 100, 75: 80, 50: 45}
      slalom: {100: 15, 75: 17.5, 50: 20}
    bonuses:
      plank: {2: 30}
' AS BLOB)),
('cn-2014', 1, CAST('# China''s National Student Physical Health Standard, 2014 revision
# (国家学生体质健康标准, Ministry of Education notice 教体艺〔2014〕5号).
# Deployments store this version, so a change to it needs a new version number.
name: cn-2014
version: 1
title: 国家学生体质健康标准（2014年修订）
bonus_cap: 20
band_decimals: 2
bands:
  - {name: excellent, from: 90, level: excellent}
  - {name: good, from: 80, level: good}
  - {name: pass, from: 60, level: pass}
  - {name: fail, from: 0, level: fail}
stages: [{from: 1, to: 6}, {from: 7, to: 9}, {from: 10, to: 12}, {from: 13, to: 16}]
items:
  - {code: height, name: Height, name_zh: 身高, unit: cm, min: 80, max: 250}
  - {code: weight, name: Weight, name_zh: 体重, unit: kg, min: 14, max: 200}
  - {code: vital_capacity, name: Vital capacity, name_zh: 肺活量, unit: ml, better: higher, min: 500, max: 9999}
  - {code: sprint_50m, name: 50 m sprint, name_zh: 50米跑, unit: s, better: lower, min: 5, max: 20}
  - {code: sit_and_reach, name: Sit and reach, name_zh: 坐位体前屈, unit: cm, better: higher, min: -30, max: 40}
  - {code: rope_skipping, name: Rope skipping, name_zh: 一分钟跳绳, unit: count, better: higher, min: 0, max: 300}
  - {code: sit_ups, name: Sit-ups, name_zh: 一分钟仰卧起坐, unit: count, better: higher, min: 0, max: 99}
  - {code: shuttle_50x8, name: 50 m × 8 shuttle run, name_zh: 50米×8往返跑, unit: s, better: lower, min: 45, max: 240}
  - {code: standing_long_jump, name: Standing long jump, name_zh: 立定跳远, unit: cm, better: higher, min: 50, max: 400}
  - {code: pull_ups, name: Pull-ups, name_zh: 引体向上, unit: count, better: higher, min: 0, max: 99}
  - {code: run_800m, name: 800 m run, name_zh: 800米跑, unit: s, better: lower, min: 120, max: 540}
  - {code: run_1000m, name: 1000 m run, name_zh: 1000米跑, unit: s, better: lower, min: 120, max: 540}
  - {code: bmi, name: BMI, name_zh: 体重指数, unit: kg/m², bmi: {height: height, weight: weight}}
groups:
  - sexes: [M]
    grades: [1]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 30, rope_skipping: 20}
    ranges:
      bmi:
        - {band: low, up_to: 13.4, score: 80}
        - {band: normal, up_to: 18.1, score: 100}
        - {band: overweight, up_to: 20.3, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 1700, 95: 1600, 90: 1500, 85: 1400, 80: 1300, 78: 1240, 76: 1180, 74: 1120, 72: 1060, 70: 1000, 68: 940, 66: 880, 64: 820, 62: 760, 60: 700, 50: 660, 40: 620, 30: 580, 20: 540, 10: 500}
      sprint_50m: {100: 10.2, 95: 10.3, 90: 10.4, 85: 10.5, 80: 10.6, 78: 10.8, 76: 11, 74: 11.2, 72: 11.4, 70: 11.6, 68: 11.8, 66: 12, 64: 12.2, 62: 12.4, 60: 12.6, 50: 12.8, 40: 13, 30: 13.2, 20: 13.4, 10: 13.6}
      sit_and_reach: {100: 16.1, 95: 14.6, 90: 13, 85: 12, 80: 11, 78: 9.9, 76: 8.8, 74: 7.7, 72: 6.6, 70: 5.5, 68: 4.4, 66: 3.3, 64: 2.2, 62: 1.1, 60: 0, 50: -0.8, 40: -1.6, 30: -2.4, 20: -3.2, 10: -4}
      rope_skipping: {100: 109, 95: 104, 90: 99, 85: 93, 80: 87, 78: 80, 76: 73, 74: 66, 72: 59, 70: 52, 68: 45, 66: 38, 64: 31, 62: 24, 60: 17, 50: 14, 40: 11, 30: 8, 20: 5, 10: 2}
    bonuses:
      rope_skipping: {1: 2, 2: 4, 3: 6, 4: 8, 5: 10, 6: 12, 7: 14, 8: 16, 9: 18, 10: 20, 11: 22, 12: 24, 13: 26, 14: 28, 15: 30, 16: 32, 17: 34, 18: 36, 19: 38, 20: 40}
  - sexes: [M]
    grades: [2]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 30, rope_skipping: 20}
    ranges:
      bmi:
        - {band: low, up_to: 13.6, score: 80}
        - {band: normal, up_to: 18.4, score: 100}
        - {band: overweight, up_to: 20.4, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 2000, 95: 1900, 90: 1800, 85: 1650, 80: 1500, 78: 1430, 76: 1360, 74: 1290, 72: 1220, 70: 1150, 68: 1080, 66: 1010, 64: 940, 62: 870, 60: 800, 50: 750, 40: 700, 30: 650, 20: 600, 10: 550}
      sprint_50m: {100: 9.6, 95: 9.7, 90: 9.8, 85: 9.9, 80: 10, 78: 10.2, 76: 10.4, 74: 10.6, 72: 10.8, 70: 11, 68: 11.2, 66: 11.4, 64: 11.6, 62: 11.8, 60: 12, 50: 12.2, 40: 12.4, 30: 12.6, 20: 12.8, 10: 13}
      sit_and_reach: {100: 16.2, 95: 14.7, 90: 13.2, 85: 11.9, 80: 10.6, 78: 9.5, 76: 8.4, 74: 7.3, 72: 6.2, 70: 5.1, 68: 4, 66: 2.9, 64: 1.8, 62: 0.7, 60: -0.4, 50: -1.2, 40: -2, 30: -2.8, 20: -3.6, 10: -4.4}
      rope_skipping: {100: 117, 95: 112, 90: 107, 85: 101, 80: 95, 78: 88, 76: 81, 74: 74, 72: 67, 70: 60, 68: 53, 66: 46, 64: 39, 62: 32, 60: 25, 50: 22, 40: 19, 30: 16, 20: 13, 10: 10}
    bonuses:
      rope_skipping: {1: 2, 2: 4, 3: 6, 4: 8, 5: 10, 6: 12, 7: 14, 8: 16, 9: 18, 10: 20, 11: 22, 12: 24, 13: 26, 14: 28, 15: 30, 16: 32, 17: 34, 18: 36, 19: 38, 20: 40}
  - sexes: [M]
    grades: [3]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 20, rope_skipping: 20, sit_ups: 10}
    ranges:
      bmi:
        - {band: low, up_to: 13.8, score: 80}
        - {band: normal, up_to: 19.4, score: 100}
        - {band: overweight, up_to: 22.1, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 2300, 95: 2200, 90: 2100, 85: 1900, 80: 1700, 78: 1620, 76: 1540, 74: 1460, 72: 1380, 70: 1300, 68: 1220, 66: 1140, 64: 1060, 62: 980, 60: 900, 50: 840, 40: 780, 30: 720, 20: 660, 10: 600}
      sprint_50m: {100: 9.1, 95: 9.2, 90: 9.3, 85: 9.4, 80: 9.5, 78: 9.7, 76: 9.9, 74: 10.1, 72: 10.3, 70: 10.5, 68: 10.7, 66: 10.9, 64: 11.1, 62: 11.3, 60: 11.5, 50: 11.7, 40: 11.9, 30: 12.1, 20: 12.3, 10: 12.5}
      sit_and_reach: {100: 16.3, 95: 14.9, 90: 13.4, 85: 11.8, 80: 10.2, 78: 9.1, 76: 8, 74: 6.9, 72: 5.8, 70: 4.7, 68: 3.6, 66: 2.5, 64: 1.4, 62: 0.3, 60: -0.8, 50: -1.6, 40: -2.4, 30: -3.2, 20: -4, 10: -4.8}
      rope_skipping: {100: 126, 95: 121, 90: 116, 85: 110, 80: 104, 78: 97, 76: 90, 74: 83, 72: 76, 70: 69, 68: 62, 66: 55, 64: 48, 62: 41, 60: 34, 50: 31, 40: 28, 30: 25, 20: 22, 10: 19}
      sit_ups: {100: 48, 95: 45, 90: 42, 85: 39, 80: 36, 78: 34, 76: 32, 74: 30, 72: 28, 70: 26, 68: 24, 66: 22, 64: 20, 62: 18, 60: 16, 50: 14, 40: 12, 30: 10, 20: 8, 10: 6}
    bonuses:
      rope_skipping: {1: 2, 2: 4, 3: 6, 4: 8, 5: 10, 6: 12, 7: 14, 8: 16, 9: 18, 10: 20, 11: 22, 12: 24, 13: 26, 14: 28, 15: 30, 16: 32, 17: 34, 18: 36, 19: 38, 20: 40}
  - sexes: [M]
    grades: [4]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 20, rope_skipping: 20, sit_ups: 10}
    ranges:
      bmi:
        - {band: low, up_to: 14.1, score: 80}
        - {band: normal, up_to: 20.1, score: 100}
        - {band: overweight, up_to: 22.6, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 2600, 95: 2500, 90: 2400, 85: 2150, 80: 1900, 78: 1820, 76: 1740, 74: 1660, 72: 1580, 70: 1500, 68: 1420, 66: 1340, 64: 1260, 62: 1180, 60: 1100, 50: 1030, 40: 960, 30: 890, 20: 820, 10: 750}
      sprint_50m: {100: 8.7, 95: 8.8, 90: 8.9, 85: 9, 80: 9.1, 78: 9.3, 76: 9.5, 74: 9.7, 72: 9.9, 70: 10.1, 68: 10.3, 66: 10.5, 64: 10.7, 62: 10.9, 60: 11.1, 50: 11.3, 40: 11.5, 30: 11.7, 20: 11.9, 10: 12.1}
      sit_and_reach: {100: 16.4, 95: 15, 90: 13.6, 85: 11.7, 80: 9.8, 78: 8.6, 76: 7.4, 74: 6.2, 72: 5, 70: 3.8, 68: 2.6, 66: 1.4, 64: 0.2, 62: -1, 60: -2.2, 50: -3.2, 40: -4.2, 30: -5.2, 20: -6.2, 10: -7.2}
      rope_skipping: {100: 137, 95: 132, 90: 127, 85: 121, 80: 115, 78: 108, 76: 101, 74: 94, 72: 87, 70: 80, 68: 73, 66: 66, 64: 59, 62: 52, 60: 45, 50: 42, 40: 39, 30: 36, 20: 33, 10: 30}
      sit_ups: {100: 49, 95: 46, 90: 43, 85: 40, 80: 37, 78: 35, 76: 33, 74: 31, 72: 29, 70: 27, 68: 25, 66: 23, 64: 21, 62: 19, 60: 17, 50: 15, 40: 13, 30: 11, 20: 9, 10: 7}
    bonuses:
      rope_skipping: {1: 2, 2: 4, 3: 6, 4: 8, 5: 10, 6: 12, 7: 14, 8: 16, 9: 18, 10: 20, 11: 22, 12: 24, 13: 26, 14: 28, 15: 30, 16: 32, 17: 34, 18: 36, 19: 38, 20: 40}
  - sexes: [M]
    grades: [5]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, rope_skipping: 10, sit_ups: 20, shuttle_50x8: 10}
    ranges:
      bmi:
        - {band: low, up_to: 14.3, score: 80}
        - {band: normal, up_to: 21.4, score: 100}
        - {band: overweight, up_to: 24.1, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 2900, 95: 2800, 90: 2700, 85: 2450, 80: 2200, 78: 2110, 76: 2020, 74: 1930, 72: 1840, 70: 1750, 68: 1660, 66: 1570, 64: 1480, 62: 1390, 60: 1300, 50: 1220, 40: 1140, 30: 1060, 20: 980, 10: 900}
      sprint_50m: {100: 8.4, 95: 8.5, 90: 8.6, 85: 8.7, 80: 8.8, 78: 9, 76: 9.2, 74: 9.4, 72: 9.6, 70: 9.8, 68: 10, 66: 10.2, 64: 10.4, 62: 10.6, 60: 10.8, 50: 11, 40: 11.2, 30: 11.4, 20: 11.6, 10: 11.8}
      sit_and_reach: {100: 16.5, 95: 15.2, 90: 13.8, 85: 11.6, 80: 9.4, 78: 8.2, 76: 7, 74: 5.8, 72: 4.6, 70: 3.4, 68: 2.2, 66: 1, 64: -0.2, 62: -1.4, 60: -2.6, 50: -3.6, 40: -4.6, 30: -5.6, 20: -6.6, 10: -7.6}
      rope_skipping: {100: 148, 95: 143, 90: 138, 85: 132, 80: 126, 78: 119, 76: 112, 74: 105, 72: 98, 70: 91, 68: 84, 66: 77, 64: 70, 62: 63, 60: 56, 50: 53, 40: 50, 30: 47, 20: 44, 10: 41}
      sit_ups: {100: 50, 95: 47, 90: 44, 85: 41, 80: 38, 78: 36, 76: 34, 74: 32, 72: 30, 70: 28, 68: 26, 66: 24, 64: 22, 62: 20, 60: 18, 50: 16, 40: 14, 30: 12, 20: 10, 10: 8}
      shuttle_50x8: {100: 96, 95: 99, 90: 102, 85: 105, 80: 108, 78: 111, 76: 114, 74: 117, 72: 120, 70: 123, 68: 126, 66: 129, 64: 132, 62: 135, 60: 138, 50: 142, 40: 146, 30: 150, 20: 154, 10: 158}
    bonuses:
      rope_skipping: {1: 2, 2: 4, 3: 6, 4: 8, 5: 10, 6: 12, 7: 14, 8: 16, 9: 18, 10: 20, 11: 22, 12: 24, 13: 26, 14: 28, 15: 30, 16: 32, 17: 34, 18: 36, 19: 38, 20: 40}
  - sexes: [M]
    grades: [6]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, rope_skipping: 10, sit_ups: 20, shuttle_50x8: 10}
    ranges:
      bmi:
        - {band: low, up_to: 14.6, score: 80}
        - {band: normal, up_to: 21.8, score: 100}
        - {band: overweight, up_to: 24.5, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 3200, 95: 3100, 90: 3000, 85: 2750, 80: 2500, 78: 2400, 76: 2300, 74: 2200, 72: 2100, 70: 2000, 68: 1900, 66: 1800, 64: 1700, 62: 1600, 60: 1500, 50: 1410, 40: 1320, 30: 1230, 20: 1140, 10: 1050}
      sprint_50m: {100: 8.2, 95: 8.3, 90: 8.4, 85: 8.5, 80: 8.6, 78: 8.8, 76: 9, 74: 9.2, 72: 9.4, 70: 9.6, 68: 9.8, 66: 10, 64: 10.2, 62: 10.4, 60: 10.6, 50: 10.8, 40: 11, 30: 11.2, 20: 11.4, 10: 11.6}
      sit_and_reach: {100: 16.6, 95: 15.3, 90: 14, 85: 11.5, 80: 9, 78: 7.7, 76: 6.4, 74: 5.1, 72: 3.8, 70: 2.5, 68: 1.2, 66: -0.1, 64: -1.4, 62: -2.7, 60: -4, 50: -5, 40: -6, 30: -7, 20: -8, 10: -9}
      rope_skipping: {100: 157, 95: 152, 90: 147, 85: 141, 80: 135, 78: 128, 76: 121, 74: 114, 72: 107, 70: 100, 68: 93, 66: 86, 64: 79, 62: 72, 60: 65, 50: 62, 40: 59, 30: 56, 20: 53, 10: 50}
      sit_ups: {100: 51, 95: 48, 90: 45, 85: 42, 80: 39, 78: 37, 76: 35, 74: 33, 72: 31, 70: 29, 68: 27, 66: 25, 64: 23, 62: 21, 60: 19, 50: 17, 40: 15, 30: 13, 20: 11, 10: 9}
      shuttle_50x8: {100: 90, 95: 93, 90: 96, 85: 99, 80: 102, 78: 105, 76: 108, 74: 111, 72: 114, 70: 117, 68: 120, 66: 123, 64: 126, 62: 129, 60: 132, 50: 136, 40: 140, 30: 144, 20: 148, 10: 152}
    bonuses:
      rope_skipping: {1: 2, 2: 4, 3: 6, 4: 8, 5: 10, 6: 12, 7: 14, 8: 16, 9: 18, 10: 20, 11: 22, 12: 24, 13: 26, 14: 28, 15: 30, 16: 32, 17: 34, 18: 36, 19: 38, 20: 40}
  - sexes: [M]
    grades: [7]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, standing_long_jump: 10, pull_ups: 10, run_1000m: 20}
    ranges:
      bmi:
        - {band: low, up_to: 15.4, score: 80}
        - {band: normal, up_to: 22.1, score: 100}
        - {band: overweight, up_to: 24.9, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 3640, 95: 3520, 90: 3400, 85: 3150, 80: 2900, 78: 2780, 76: 2660, 74: 2540, 72: 2420, 70: 2300, 68: 2180, 66: 2060, 64: 1940, 62: 1820, 60: 1700, 50: 1600, 40: 1500, 30: 1400, 20: 1300, 10: 1200}
      sprint_50m: {100: 7.8, 95: 7.9, 90: 8, 85: 8.1, 80: 8.2, 78: 8.4, 76: 8.6, 74: 8.8, 72: 9, 70: 9.2, 68: 9.4, 66: 9.6, 64: 9.8, 62: 10, 60: 10.2, 50: 10.4, 40: 10.6, 30: 10.8, 20: 11, 10: 11.2}
      sit_and_reach: {100: 17.6, 95: 15.9, 90: 14.2, 85: 12.3, 80: 10.4, 78: 9.1, 76: 7.8, 74: 6.5, 72: 5.2, 70: 3.9, 68: 2.6, 66: 1.3, 64: 0, 62: -1.3, 60: -2.6, 50: -3.8, 40: -5, 30: -6.2, 20: -7.4, 10: -8.6}
      standing_long_jump: {100: 225, 95: 218, 90: 211, 85: 203, 80: 195, 78: 191, 76: 187, 74: 183, 72: 179, 70: 175, 68: 171, 66: 167, 64: 163, 62: 159, 60: 155, 50: 150, 40: 145, 30: 140, 20: 135, 10: 130}
      pull_ups: {100: 13, 95: 12, 90: 11, 85: 10, 80: 9, 76: 8, 72: 7, 68: 6, 64: 5, 60: 4, 50: 3, 40: 2, 30: 1}
      run_1000m: {100: 235, 95: 245, 90: 255, 85: 262, 80: 270, 78: 275, 76: 280, 74: 285, 72: 290, 70: 295, 68: 300, 66: 305, 64: 310, 62: 315, 60: 320, 50: 340, 40: 360, 30: 380, 20: 400, 10: 420}
    bonuses:
      pull_ups: {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8, 9: 9, 10: 10}
      run_1000m: {1: 4, 2: 8, 3: 12, 4: 16, 5: 20, 6: 23, 7: 26, 8: 29, 9: 32, 10: 35}
  - sexes: [M]
    grades: [8]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, standing_long_jump: 10, pull_ups: 10, run_1000m: 20}
    ranges:
      bmi:
        - {band: low, up_to: 15.6, score: 80}
        - {band: normal, up_to: 22.5, score: 100}
        - {band: overweight, up_to: 25.2, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 3940, 95: 3820, 90: 3700, 85: 3450, 80: 3200, 78: 3080, 76: 2960, 74: 2840, 72: 2720, 70: 2600, 68: 2480, 66: 2360, 64: 2240, 62: 2120, 60: 2000, 50: 1890, 40: 1780, 30: 1670, 20: 1560, 10: 1450}
      sprint_50m: {100: 7.5, 95: 7.6, 90: 7.7, 85: 7.8, 80: 7.9, 78: 8.1, 76: 8.3, 74: 8.5, 72: 8.7, 70: 8.9, 68: 9.1, 66: 9.3, 64: 9.5, 62: 9.7, 60: 9.9, 50: 10.1, 40: 10.3, 30: 10.5, 20: 10.7, 10: 10.9}
      sit_and_reach: {100: 19.6, 95: 17.7, 90: 15.8, 85: 13.7, 80: 11.6, 78: 10.3, 76: 9, 74: 7.7, 72: 6.4, 70: 5.1, 68: 3.8, 66: 2.5, 64: 1.2, 62: -0.1, 60: -1.4, 50: -2.6, 40: -3.8, 30: -5, 20: -6.2, 10: -7.4}
      standing_long_jump: {100: 240, 95: 233, 90: 226, 85: 218, 80: 210, 78: 206, 76: 202, 74: 198, 72: 194, 70: 190, 68: 186, 66: 182, 64: 178, 62: 174, 60: 170, 50: 165, 40: 160, 30: 155, 20: 150, 10: 145}
      pull_ups: {100: 14, 95: 13, 90: 12, 85: 11, 80: 10, 76: 9, 72: 8, 68: 7, 64: 6, 60: 5, 50: 4, 40: 3, 30: 2, 20: 1}
      run_1000m: {100: 230, 95: 235, 90: 240, 85: 247, 80: 255, 78: 260, 76: 265, 74: 270, 72: 275, 70: 280, 68: 285, 66: 290, 64: 295, 62: 300, 60: 305, 50: 325, 40: 345, 30: 365, 20: 385, 10: 405}
    bonuses:
      pull_ups: {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8, 9: 9, 10: 10}
      run_1000m: {1: 4, 2: 8, 3: 12, 4: 16, 5: 20, 6: 23, 7: 26, 8: 29, 9: 32, 10: 35}
  - sexes: [M]
    grades: [9]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, standing_long_jump: 10, pull_ups: 10, run_1000m: 20}
    ranges:
      bmi:
        - {band: low, up_to: 15.7, score: 80}
        - {band: normal, up_to: 22.8, score: 100}
        - {band: overweight, up_to: 26, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 4240, 95: 4120, 90: 4000, 85: 3750, 80: 3500, 78: 3380, 76: 3260, 74: 3140, 72: 3020, 70: 2900, 68: 2780, 66: 2660, 64: 2540, 62: 2420, 60: 2300, 50: 2180, 40: 2060, 30: 1940, 20: 1820, 10: 1700}
      sprint_50m: {100: 7.3, 95: 7.4, 90: 7.5, 85: 7.6, 80: 7.7, 78: 7.9, 76: 8.1, 74: 8.3, 72: 8.5, 70: 8.7, 68: 8.9, 66: 9.1, 64: 9.3, 62: 9.5, 60: 9.7, 50: 9.9, 40: 10.1, 30: 10.3, 20: 10.5, 10: 10.7}
      sit_and_reach: {100: 21.6, 95: 19.7, 90: 17.8, 85: 15.8, 80: 13.8, 78: 12.4, 76: 11, 74: 9.6, 72: 8.2, 70: 6.8, 68: 5.4, 66: 4, 64: 2.6, 62: 1.2, 60: -0.2, 50: -1.4, 40: -2.6, 30: -3.8, 20: -5, 10: -6.2}
      standing_long_jump: {100: 250, 95: 245, 90: 240, 85: 233, 80: 225, 78: 221, 76: 217, 74: 213, 72: 209, 70: 205, 68: 201, 66: 197, 64: 193, 62: 189, 60: 185, 50: 180, 40: 175, 30: 170, 20: 165, 10: 160}
      pull_ups: {100: 15, 95: 14, 90: 13, 85: 12, 80: 11, 76: 10, 72: 9, 68: 8, 64: 7, 60: 6, 50: 5, 40: 4, 30: 3, 20: 2, 10: 1}
      run_1000m: {100: 220, 95: 225, 90: 230, 85: 237, 80: 245, 78: 250, 76: 255, 74: 260, 72: 265, 70: 270, 68: 275, 66: 280, 64: 285, 62: 290, 60: 295, 50: 315, 40: 335, 30: 355, 20: 375, 10: 395}
    bonuses:
      pull_ups: {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8, 9: 9, 10: 10}
      run_1000m: {1: 4, 2: 8, 3: 12, 4: 16, 5: 20, 6: 23, 7: 26, 8: 29, 9: 32, 10: 35}
  - sexes: [M]
    grades: [10]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, standing_long_jump: 10, pull_ups: 10, run_1000m: 20}
    ranges:
      bmi:
        - {band: low, up_to: 16.4, score: 80}
        - {band: normal, up_to: 23.2, score: 100}
        - {band: overweight, up_to: 26.3, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 4540, 95: 4420, 90: 4300, 85: 4050, 80: 3800, 78: 3680, 76: 3560, 74: 3440, 72: 3320, 70: 3200, 68: 3080, 66: 2960, 64: 2840, 62: 2720, 60: 2600, 50: 2470, 40: 2340, 30: 2210, 20: 2080, 10: 1950}
      sprint_50m: {100: 7.1, 95: 7.2, 90: 7.3, 85: 7.4, 80: 7.5, 78: 7.7, 76: 7.9, 74: 8.1, 72: 8.3, 70: 8.5, 68: 8.7, 66: 8.9, 64: 9.1, 62: 9.3, 60: 9.5, 50: 9.7, 40: 9.9, 30: 10.1, 20: 10.3, 10: 10.5}
      sit_and_reach: {100: 23.6, 95: 21.5, 90: 19.4, 85: 17.2, 80: 15, 78: 13.6, 76: 12.2, 74: 10.8, 72: 9.4, 70: 8, 68: 6.6, 66: 5.2, 64: 3.8, 62: 2.4, 60: 1, 50: 0, 40: -1, 30: -2, 20: -3, 10: -4}
      standing_long_jump: {100: 260, 95: 255, 90: 250, 85: 243, 80: 235, 78: 231, 76: 227, 74: 223, 72: 219, 70: 215, 68: 211, 66: 207, 64: 203, 62: 199, 60: 195, 50: 190, 40: 185, 30: 180, 20: 175, 10: 170}
      pull_ups: {100: 16, 95: 15, 90: 14, 85: 13, 80: 12, 76: 11, 72: 10, 68: 9, 64: 8, 60: 7, 50: 6, 40: 5, 30: 4, 20: 3, 10: 2}
      run_1000m: {100: 210, 95: 215, 90: 220, 85: 227, 80: 235, 78: 240, 76: 245, 74: 250, 72: 255, 70: 260, 68: 265, 66: 270, 64: 275, 62: 280, 60: 285, 50: 305, 40: 325, 30: 345, 20: 365, 10: 385}
    bonuses:
      pull_ups: {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8, 9: 9, 10: 10}
      run_1000m: {1: 4, 2: 8, 3: 12, 4: 16, 5: 20, 6: 23, 7: 26, 8: 29, 9: 32, 10: 35}
  - sexes: [M]
    grades: [11]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, standing_long_jump: 10, pull_ups: 10, run_1000m: 20}
    ranges:
      bmi:
        - {band: low, up_to: 16.7, score: 80}
        - {band: normal, up_to: 23.7, score: 100}
        - {band: overweight, up_to: 26.5, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 4740, 95: 4620, 90: 4500, 85: 4250, 80: 4000, 78: 3880, 76: 3760, 74: 3640, 72: 3520, 70: 3400, 68: 3280, 66: 3160, 64: 3040, 62: 2920, 60: 2800, 50: 2660, 40: 2520, 30: 2380, 20: 2240, 10: 2100}
      sprint_50m: {100: 7, 95: 7.1, 90: 7.2, 85: 7.3, 80: 7.4, 78: 7.6, 76: 7.8, 74: 8, 72: 8.2, 70: 8.4, 68: 8.6, 66: 8.8, 64: 9, 62: 9.2, 60: 9.4, 50: 9.6, 40: 9.8, 30: 10, 20: 10.2, 10: 10.4}
      sit_and_reach: {100: 24.3, 95: 22.4, 90: 20.5, 85: 18.3, 80: 16.1, 78: 14.7, 76: 13.3, 74: 11.9, 72: 10.5, 70: 9.1, 68: 7.7, 66: 6.3, 64: 4.9, 62: 3.5, 60: 2.1, 50: 1.1, 40: 0.1, 30: -0.9, 20: -1.9, 10: -2.9}
      standing_long_jump: {100: 265, 95: 260, 90: 255, 85: 248, 80: 240, 78: 236, 76: 232, 74: 228, 72: 224, 70: 220, 68: 216, 66: 212, 64: 208, 62: 204, 60: 200, 50: 195, 40: 190, 30: 185, 20: 180, 10: 175}
      pull_ups: {100: 17, 95: 16, 90: 15, 85: 14, 80: 13, 76: 12, 72: 11, 68: 10, 64: 9, 60: 8, 50: 7, 40: 6, 30: 5, 20: 4, 10: 3}
      run_1000m: {100: 205, 95: 210, 90: 215, 85: 222, 80: 230, 78: 235, 76: 240, 74: 245, 72: 250, 70: 255, 68: 260, 66: 265, 64: 270, 62: 275, 60: 280, 50: 300, 40: 320, 30: 340, 20: 360, 10: 380}
    bonuses:
      pull_ups: {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8, 9: 9, 10: 10}
      run_1000m: {1: 4, 2: 8, 3: 12, 4: 16, 5: 20, 6: 23, 7: 26, 8: 29, 9: 32, 10: 35}
  - sexes: [M]
    grades: [12]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, standing_long_jump: 10, pull_ups: 10, run_1000m: 20}
    ranges:
      bmi:
        - {band: low, up_to: 17.2, score: 80}
        - {band: normal, up_to: 23.8, score: 100}
        - {band: overweight, up_to: 27.3, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 4940, 95: 4820, 90: 4700, 85: 4450, 80: 4200, 78: 4080, 76: 3960, 74: 3840, 72: 3720, 70: 3600, 68: 3480, 66: 3360, 64: 3240, 62: 3120, 60: 3000, 50: 2850, 40: 2700, 30: 2550, 20: 2400, 10: 2250}
      sprint_50m: {100: 6.8, 95: 6.9, 90: 7, 85: 7.1, 80: 7.2, 78: 7.4, 76: 7.6, 74: 7.8, 72: 8, 70: 8.2, 68: 8.4, 66: 8.6, 64: 8.8, 62: 9, 60: 9.2, 50: 9.4, 40: 9.6, 30: 9.8, 20: 10, 10: 10.2}
      sit_and_reach: {100: 24.6, 95: 22.8, 90: 21, 85: 19.1, 80: 17.2, 78: 15.8, 76: 14.4, 74: 13, 72: 11.6, 70: 10.2, 68: 8.8, 66: 7.4, 64: 6, 62: 4.6, 60: 3.2, 50: 2.2, 40: 1.2, 30: 0.2, 20: -0.8, 10: -1.8}
      standing_long_jump: {100: 270, 95: 265, 90: 260, 85: 253, 80: 245, 78: 241, 76: 237, 74: 233, 72: 229, 70: 225, 68: 221, 66: 217, 64: 213, 62: 209, 60: 205, 50: 200, 40: 195, 30: 190, 20: 185, 10: 180}
      pull_ups: {100: 18, 95: 17, 90: 16, 85: 15, 80: 14, 76: 13, 72: 12, 68: 11, 64: 10, 60: 9, 50: 8, 40: 7, 30: 6, 20: 5, 10: 4}
      run_1000m: {100: 200, 95: 205, 90: 210, 85: 217, 80: 225, 78: 230, 76: 235, 74: 240, 72: 245, 70: 250, 68: 255, 66: 260, 64: 265, 62: 270, 60: 275, 50: 295, 40: 315, 30: 335, 20: 355, 10: 375}
    bonuses:
      pull_ups: {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8, 9: 9, 10: 10}
      run_1000m: {1: 4, 2: 8, 3: 12, 4: 16, 5: 20, 6: 23, 7: 26, 8: 29, 9: 32, 10: 35}
  - sexes: [M]
    grades: [13, 14]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, standing_long_jump: 10, pull_ups: 10, run_1000m: 20}
    ranges:
      bmi:
        - {band: low, up_to: 17.8, score: 80}
        - {band: normal, up_to: 23.9, score: 100}
        - {band: overweight, up_to: 27.9, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 5040, 95: 4920, 90: 4800, 85: 4550, 80: 4300, 78: 4180, 76: 4060, 74: 3940, 72: 3820, 70: 3700, 68: 3580, 66: 3460, 64: 3340, 62: 3220, 60: 3100, 50: 2940, 40: 2780, 30: 2620, 20: 2460, 10: 2300}
      sprint_50m: {100: 6.7, 95: 6.8, 90: 6.9, 85: 7, 80: 7.1, 78: 7.3, 76: 7.5, 74: 7.7, 72: 7.9, 70: 8.1, 68: 8.3, 66: 8.5, 64: 8.7, 62: 8.9, 60: 9.1, 50: 9.3, 40: 9.5, 30: 9.7, 20: 9.9, 10: 10.1}
      sit_and_reach: {100: 24.9, 95: 23.1, 90: 21.3, 85: 19.5, 80: 17.7, 78: 16.3, 76: 14.9, 74: 13.5, 72: 12.1, 70: 10.7, 68: 9.3, 66: 7.9, 64: 6.5, 62: 5.1, 60: 3.7, 50: 2.7, 40: 1.7, 30: 0.7, 20: -0.3, 10: -1.3}
      standing_long_jump: {100: 273, 95: 268, 90: 263, 85: 256, 80: 248, 78: 244, 76: 240, 74: 236, 72: 232, 70: 228, 68: 224, 66: 220, 64: 216, 62: 212, 60: 208, 50: 203, 40: 198, 30: 193, 20: 188, 10: 183}
      pull_ups: {100: 19, 95: 18, 90: 17, 85: 16, 80: 15, 76: 14, 72: 13, 68: 12, 64: 11, 60: 10, 50: 9, 40: 8, 30: 7, 20: 6, 10: 5}
      run_1000m: {100: 197, 95: 202, 90: 207, 85: 214, 80: 222, 78: 227, 76: 232, 74: 237, 72: 242, 70: 247, 68: 252, 66: 257, 64: 262, 62: 267, 60: 272, 50: 292, 40: 312, 30: 332, 20: 352, 10: 372}
    bonuses:
      pull_ups: {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8, 9: 9, 10: 10}
      run_1000m: {1: 4, 2: 8, 3: 12, 4: 16, 5: 20, 6: 23, 7: 26, 8: 29, 9: 32, 10: 35}
  - sexes: [M]
    grades: [15, 16]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, standing_long_jump: 10, pull_ups: 10, run_1000m: 20}
    ranges:
      bmi:
        - {band: low, up_to: 17.8, score: 80}
        - {band: normal, up_to: 23.9, score: 100}
        - {band: overweight, up_to: 27.9, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 5140, 95: 5020, 90: 4900, 85: 4650, 80: 4400, 78: 4280, 76: 4160, 74: 4040, 72: 3920, 70: 3800, 68: 3680, 66: 3560, 64: 3440, 62: 3320, 60: 3200, 50: 3030, 40: 2860, 30: 2690, 20: 2520, 10: 2350}
      sprint_50m: {100: 6.6, 95: 6.7, 90: 6.8, 85: 6.9, 80: 7, 78: 7.2, 76: 7.4, 74: 7.6, 72: 7.8, 70: 8, 68: 8.2, 66: 8.4, 64: 8.6, 62: 8.8, 60: 9, 50: 9.2, 40: 9.4, 30: 9.6, 20: 9.8, 10: 10}
      sit_and_reach: {100: 25.1, 95: 23.3, 90: 21.5, 85: 19.9, 80: 18.2, 78: 16.8, 76: 15.4, 74: 14, 72: 12.6, 70: 11.2, 68: 9.8, 66: 8.4, 64: 7, 62: 5.6, 60: 4.2, 50: 3.2, 40: 2.2, 30: 1.2, 20: 0.2, 10: -0.8}
      standing_long_jump: {100: 275, 95: 270, 90: 265, 85: 258, 80: 250, 78: 246, 76: 242, 74: 238, 72: 234, 70: 230, 68: 226, 66: 222, 64: 218, 62: 214, 60: 210, 50: 205, 40: 200, 30: 195, 20: 190, 10: 185}
      pull_ups: {100: 20, 95: 19, 90: 18, 85: 17, 80: 16, 76: 15, 72: 14, 68: 13, 64: 12, 60: 11, 50: 10, 40: 9, 30: 8, 20: 7, 10: 6}
      run_1000m: {100: 195, 95: 200, 90: 205, 85: 212, 80: 220, 78: 225, 76: 230, 74: 235, 72: 240, 70: 245, 68: 250, 66: 255, 64: 260, 62: 265, 60: 270, 50: 290, 40: 310, 30: 330, 20: 350, 10: 370}
    bonuses:
      pull_ups: {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8, 9: 9, 10: 10}
      run_1000m: {1: 4, 2: 8, 3: 12, 4: 16, 5: 20, 6: 23, 7: 26, 8: 29, 9: 32, 10: 35}
  - sexes: [F]
    grades: [1]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 30, rope_skipping: 20}
    ranges:
      bmi:
        - {band: low, up_to: 13.2, score: 80}
        - {band: normal, up_to: 17.3, score: 100}
        - {band: overweight, up_to: 19.2, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 1400, 95: 1300, 90: 1200, 85: 1100, 80: 1000, 78: 960, 76: 920, 74: 880, 72: 840, 70: 800, 68: 760, 66: 720, 64: 680, 62: 640, 60: 600, 50: 580, 40: 560, 30: 540, 20: 520, 10: 500}
      sprint_50m: {100: 11, 95: 11.1, 90: 11.2, 85: 11.5, 80: 11.8, 78: 12, 76: 12.2, 74: 12.4, 72: 12.6, 70: 12.8, 68: 13, 66: 13.2, 64: 13.4, 62: 13.6, 60: 13.8, 50: 14, 40: 14.2, 30: 14.4, 20: 14.6, 10: 14.8}
      sit_and_reach: {100: 18.6, 95: 17.3, 90: 16, 85: 14.7, 80: 13.4, 78: 12.3, 76: 11.2, 74: 10.1, 72: 9, 70: 7.9, 68: 6.8, 66: 5.7, 64: 4.6, 62: 3.5, 60: 2.4, 50: 1.6, 40: 0.8, 30: 0, 20: -0.8, 10: -1.6}
      rope_skipping: {100: 117, 95: 110, 90: 103, 85: 95, 80: 87, 78: 80, 76: 73, 74: 66, 72: 59, 70: 52, 68: 45, 66: 38, 64: 31, 62: 24, 60: 17, 50: 14, 40: 11, 30: 8, 20: 5, 10: 2}
    bonuses:
      rope_skipping: {1: 2, 2: 4, 3: 6, 4: 8, 5: 10, 6: 12, 7: 14, 8: 16, 9: 18, 10: 20, 11: 22, 12: 24, 13: 26, 14: 28, 15: 30, 16: 32, 17: 34, 18: 36, 19: 38, 20: 40}
  - sexes: [F]
    grades: [2]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 30, rope_skipping: 20}
    ranges:
      bmi:
        - {band: low, up_to: 13.4, score: 80}
        - {band: normal, up_to: 17.8, score: 100}
        - {band: overweight, up_to: 20.2, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 1600, 95: 1500, 90: 1400, 85: 1300, 80: 1200, 78: 1150, 76: 1100, 74: 1050, 72: 1000, 70: 950, 68: 900, 66: 850, 64: 800, 62: 750, 60: 700, 50: 680, 40: 660, 30: 640, 20: 620, 10: 600}
      sprint_50m: {100: 10, 95: 10.1, 90: 10.2, 85: 10.5, 80: 10.8, 78: 11, 76: 11.2, 74: 11.4, 72: 11.6, 70: 11.8, 68: 12, 66: 12.2, 64: 12.4, 62: 12.6, 60: 12.8, 50: 13, 40: 13.2, 30: 13.4, 20: 13.6, 10: 13.8}
      sit_and_reach: {100: 18.9, 95: 17.6, 90: 16.3, 85: 14.8, 80: 13.3, 78: 12.2, 76: 11.1, 74: 10, 72: 8.9, 70: 7.8, 68: 6.7, 66: 5.6, 64: 4.5, 62: 3.4, 60: 2.3, 50: 1.5, 40: 0.7, 30: -0.1, 20: -0.9, 10: -1.7}
      rope_skipping: {100: 127, 95: 120, 90: 113, 85: 105, 80: 97, 78: 90, 76: 83, 74: 76, 72: 69, 70: 62, 68: 55, 66: 48, 64: 41, 62: 34, 60: 27, 50: 24, 40: 21, 30: 18, 20: 15, 10: 12}
    bonuses:
      rope_skipping: {1: 2, 2: 4, 3: 6, 4: 8, 5: 10, 6: 12, 7: 14, 8: 16, 9: 18, 10: 20, 11: 22, 12: 24, 13: 26, 14: 28, 15: 30, 16: 32, 17: 34, 18: 36, 19: 38, 20: 40}
  - sexes: [F]
    grades: [3]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 20, rope_skipping: 20, sit_ups: 10}
    ranges:
      bmi:
        - {band: low, up_to: 13.5, score: 80}
        - {band: normal, up_to: 18.6, score: 100}
        - {band: overweight, up_to: 21.1, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 1800, 95: 1700, 90: 1600, 85: 1500, 80: 1400, 78: 1340, 76: 1280, 74: 1220, 72: 1160, 70: 1100, 68: 1040, 66: 980, 64: 920, 62: 860, 60: 800, 50: 780, 40: 760, 30: 740, 20: 720, 10: 700}
      sprint_50m: {100: 9.2, 95: 9.3, 90: 9.4, 85: 9.7, 80: 10, 78: 10.2, 76: 10.4, 74: 10.6, 72: 10.8, 70: 11, 68: 11.2, 66: 11.4, 64: 11.6, 62: 11.8, 60: 12, 50: 12.2, 40: 12.4, 30: 12.6, 20: 12.8, 10: 13}
      sit_and_reach: {100: 19.2, 95: 17.9, 90: 16.6, 85: 14.9, 80: 13.2, 78: 12.1, 76: 11, 74: 9.9, 72: 8.8, 70: 7.7, 68: 6.6, 66: 5.5, 64: 4.4, 62: 3.3, 60: 2.2, 50: 1.4, 40: 0.6, 30: -0.2, 20: -1, 10: -1.8}
      rope_skipping: {100: 139, 95: 132, 90: 125, 85: 117, 80: 109, 78: 102, 76: 95, 74: 88, 72: 81, 70: 74, 68: 67, 66: 60, 64: 53, 62: 46, 60: 39, 50: 36, 40: 33, 30: 30, 20: 27, 10: 24}
      sit_ups: {100: 46, 95: 44, 90: 42, 85: 39, 80: 36, 78: 34, 76: 32, 74: 30, 72: 28, 70: 26, 68: 24, 66: 22, 64: 20, 62: 18, 60: 16, 50: 14, 40: 12, 30: 10, 20: 8, 10: 6}
    bonuses:
      rope_skipping: {1: 2, 2: 4, 3: 6, 4: 8, 5: 10, 6: 12, 7: 14, 8: 16, 9: 18, 10: 20, 11: 22, 12: 24, 13: 26, 14: 28, 15: 30, 16: 32, 17: 34, 18: 36, 19: 38, 20: 40}
  - sexes: [F]
    grades: [4]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 20, rope_skipping: 20, sit_ups: 10}
    ranges:
      bmi:
        - {band: low, up_to: 13.6, score: 80}
        - {band: normal, up_to: 19.4, score: 100}
        - {band: overweight, up_to: 22, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 2000, 95: 1900, 90: 1800, 85: 1700, 80: 1600, 78: 1530, 76: 1460, 74: 1390, 72: 1320, 70: 1250, 68: 1180, 66: 1110, 64: 1040, 62: 970, 60: 900, 50: 880, 40: 860, 30: 840, 20: 820, 10: 800}
      sprint_50m: {100: 8.7, 95: 8.8, 90: 8.9, 85: 9.2, 80: 9.5, 78: 9.7, 76: 9.9, 74: 10.1, 72: 10.3, 70: 10.5, 68: 10.7, 66: 10.9, 64: 11.1, 62: 11.3, 60: 11.5, 50: 11.7, 40: 11.9, 30: 12.1, 20: 12.3, 10: 12.5}
      sit_and_reach: {100: 19.5, 95: 18.1, 90: 16.9, 85: 15, 80: 13.1, 78: 12, 76: 10.9, 74: 9.8, 72: 8.7, 70: 7.6, 68: 6.5, 66: 5.4, 64: 4.3, 62: 3.2, 60: 2.1, 50: 1.3, 40: 0.5, 30: -0.3, 20: -1.1, 10: -1.9}
      rope_skipping: {100: 149, 95: 142, 90: 135, 85: 127, 80: 119, 78: 112, 76: 105, 74: 98, 72: 91, 70: 84, 68: 77, 66: 70, 64: 63, 62: 56, 60: 49, 50: 46, 40: 43, 30: 40, 20: 37, 10: 34}
      sit_ups: {100: 47, 95: 45, 90: 43, 85: 40, 80: 37, 78: 35, 76: 33, 74: 31, 72: 29, 70: 27, 68: 25, 66: 23, 64: 21, 62: 19, 60: 17, 50: 15, 40: 13, 30: 11, 20: 9, 10: 7}
    bonuses:
      rope_skipping: {1: 2, 2: 4, 3: 6, 4: 8, 5: 10, 6: 12, 7: 14, 8: 16, 9: 18, 10: 20, 11: 22, 12: 24, 13: 26, 14: 28, 15: 30, 16: 32, 17: 34, 18: 36, 19: 38, 20: 40}
  - sexes: [F]
    grades: [5]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, rope_skipping: 10, sit_ups: 20, shuttle_50x8: 10}
    ranges:
      bmi:
        - {band: low, up_to: 13.7, score: 80}
        - {band: normal, up_to: 20.5, score: 100}
        - {band: overweight, up_to: 22.9, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 2250, 95: 2150, 90: 2050, 85: 1950, 80: 1850, 78: 1770, 76: 1690, 74: 1610, 72: 1530, 70: 1450, 68: 1370, 66: 1290, 64: 1210, 62: 1130, 60: 1050, 50: 1020, 40: 990, 30: 960, 20: 930, 10: 900}
      sprint_50m: {100: 8.3, 95: 8.4, 90: 8.5, 85: 8.8, 80: 9.1, 78: 9.3, 76: 9.5, 74: 9.7, 72: 9.9, 70: 10.1, 68: 10.3, 66: 10.5, 64: 10.7, 62: 10.9, 60: 11.1, 50: 11.3, 40: 11.5, 30: 11.7, 20: 11.9, 10: 12.1}
      sit_and_reach: {100: 19.8, 95: 18.5, 90: 17.2, 85: 15.1, 80: 13, 78: 11.9, 76: 10.8, 74: 9.7, 72: 8.6, 70: 7.5, 68: 6.4, 66: 5.3, 64: 4.2, 62: 3.1, 60: 2, 50: 1.2, 40: 0.4, 30: -0.4, 20: -1.2, 10: -2}
      rope_skipping: {100: 158, 95: 151, 90: 144, 85: 136, 80: 128, 78: 121, 76: 114, 74: 107, 72: 100, 70: 93, 68: 86, 66: 79, 64: 72, 62: 65, 60: 58, 50: 55, 40: 52, 30: 49, 20: 46, 10: 43}
      sit_ups: {100: 48, 95: 46, 90: 44, 85: 41, 80: 38, 78: 36, 76: 34, 74: 32, 72: 30, 70: 28, 68: 26, 66: 24, 64: 22, 62: 20, 60: 18, 50: 16, 40: 14, 30: 12, 20: 10, 10: 8}
      shuttle_50x8: {100: 101, 95: 104, 90: 107, 85: 110, 80: 113, 78: 116, 76: 119, 74: 122, 72: 125, 70: 128, 68: 131, 66: 134, 64: 137, 62: 140, 60: 143, 50: 147, 40: 151, 30: 155, 20: 159, 10: 163}
    bonuses:
      rope_skipping: {1: 2, 2: 4, 3: 6, 4: 8, 5: 10, 6: 12, 7: 14, 8: 16, 9: 18, 10: 20, 11: 22, 12: 24, 13: 26, 14: 28, 15: 30, 16: 32, 17: 34, 18: 36, 19: 38, 20: 40}
  - sexes: [F]
    grades: [6]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, rope_skipping: 10, sit_ups: 20, shuttle_50x8: 10}
    ranges:
      bmi:
        - {band: low, up_to: 14.1, score: 80}
        - {band: normal, up_to: 20.8, score: 100}
        - {band: overweight, up_to: 23.6, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 2500, 95: 2400, 90: 2300, 85: 2200, 80: 2100, 78: 2010, 76: 1920, 74: 1830, 72: 1740, 70: 1650, 68: 1560, 66: 1470, 64: 1380, 62: 1290, 60: 1200, 50: 1170, 40: 1140, 30: 1110, 20: 1080, 10: 1050}
      sprint_50m: {100: 8.2, 95: 8.3, 90: 8.4, 85: 8.7, 80: 9, 78: 9.2, 76: 9.4, 74: 9.6, 72: 9.8, 70: 10, 68: 10.2, 66: 10.4, 64: 10.6, 62: 10.8, 60: 11, 50: 11.2, 40: 11.4, 30: 11.6, 20: 11.8, 10: 12}
      sit_and_reach: {100: 19.9, 95: 18.7, 90: 17.5, 85: 15.2, 80: 12.9, 78: 11.8, 76: 10.7, 74: 9.6, 72: 8.5, 70: 7.4, 68: 6.3, 66: 5.2, 64: 4.1, 62: 3, 60: 1.9, 50: 1.1, 40: 0.3, 30: -0.5, 20: -1.3, 10: -2.1}
      rope_skipping: {100: 166, 95: 159, 90: 152, 85: 144, 80: 136, 78: 129, 76: 122, 74: 115, 72: 108, 70: 101, 68: 94, 66: 87, 64: 80, 62: 73, 60: 66, 50: 63, 40: 60, 30: 57, 20: 54, 10: 51}
      sit_ups: {100: 49, 95: 47, 90: 45, 85: 42, 80: 39, 78: 37, 76: 35, 74: 33, 72: 31, 70: 29, 68: 27, 66: 25, 64: 23, 62: 21, 60: 19, 50: 17, 40: 15, 30: 13, 20: 11, 10: 9}
      shuttle_50x8: {100: 97, 95: 100, 90: 103, 85: 106, 80: 109, 78: 112, 76: 115, 74: 118, 72: 121, 70: 124, 68: 127, 66: 130, 64: 133, 62: 136, 60: 139, 50: 143, 40: 147, 30: 151, 20: 155, 10: 159}
    bonuses:
      rope_skipping: {1: 2, 2: 4, 3: 6, 4: 8, 5: 10, 6: 12, 7: 14, 8: 16, 9: 18, 10: 20, 11: 22, 12: 24, 13: 26, 14: 28, 15: 30, 16: 32, 17: 34, 18: 36, 19: 38, 20: 40}
  - sexes: [F]
    grades: [7]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, sit_ups: 10, standing_long_jump: 10, run_800m: 20}
    ranges:
      bmi:
        - {band: low, up_to: 14.7, score: 80}
        - {band: normal, up_to: 21.7, score: 100}
        - {band: overweight, up_to: 24.4, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 2750, 95: 2650, 90: 2550, 85: 2450, 80: 2350, 78: 2250, 76: 2150, 74: 2050, 72: 1950, 70: 1850, 68: 1750, 66: 1650, 64: 1550, 62: 1450, 60: 1350, 50: 1310, 40: 1270, 30: 1230, 20: 1190, 10: 1150}
      sprint_50m: {100: 8.1, 95: 8.2, 90: 8.3, 85: 8.6, 80: 8.9, 78: 9.1, 76: 9.3, 74: 9.5, 72: 9.7, 70: 9.9, 68: 10.1, 66: 10.3, 64: 10.5, 62: 10.7, 60: 10.9, 50: 11.1, 40: 11.3, 30: 11.5, 20: 11.7, 10: 11.9}
      sit_and_reach: {100: 21.8, 95: 20.1, 90: 18.4, 85: 16.7, 80: 15, 78: 13.7, 76: 12.4, 74: 11.1, 72: 9.8, 70: 8.5, 68: 7.2, 66: 5.9, 64: 4.6, 62: 3.3, 60: 2, 50: 1.2, 40: 0.4, 30: -0.4, 20: -1.2, 10: -2}
      sit_ups: {100: 50, 95: 48, 90: 46, 85: 43, 80: 40, 78: 38, 76: 36, 74: 34, 72: 32, 70: 30, 68: 28, 66: 26, 64: 24, 62: 22, 60: 20, 50: 18, 40: 16, 30: 14, 20: 12, 10: 10}
      standing_long_jump: {100: 196, 95: 190, 90: 184, 85: 177, 80: 170, 78: 167, 76: 164, 74: 161, 72: 158, 70: 155, 68: 152, 66: 149, 64: 146, 62: 143, 60: 140, 50: 135, 40: 130, 30: 125, 20: 120, 10: 115}
      run_800m: {100: 215, 95: 222, 90: 229, 85: 237, 80: 245, 78: 250, 76: 255, 74: 260, 72: 265, 70: 270, 68: 275, 66: 280, 64: 285, 62: 290, 60: 295, 50: 305, 40: 315, 30: 325, 20: 335, 10: 345}
    bonuses:
      sit_ups: {1: 2, 2: 4, 3: 6, 4: 7, 5: 8, 6: 9, 7: 10, 8: 11, 9: 12, 10: 13}
      run_800m: {1: 5, 2: 10, 3: 15, 4: 20, 5: 25, 6: 30, 7: 35, 8: 40, 9: 45, 10: 50}
  - sexes: [F]
    grades: [8]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, sit_ups: 10, standing_long_jump: 10, run_800m: 20}
    ranges:
      bmi:
        - {band: low, up_to: 15.2, score: 80}
        - {band: normal, up_to: 22.2, score: 100}
        - {band: overweight, up_to: 24.8, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 2900, 95: 2850, 90: 2800, 85: 2650, 80: 2500, 78: 2400, 76: 2300, 74: 2200, 72: 2100, 70: 2000, 68: 1900, 66: 1800, 64: 1700, 62: 1600, 60: 1500, 50: 1460, 40: 1420, 30: 1380, 20: 1340, 10: 1300}
      sprint_50m: {100: 8, 95: 8.1, 90: 8.2, 85: 8.5, 80: 8.8, 78: 9, 76: 9.2, 74: 9.4, 72: 9.6, 70: 9.8, 68: 10, 66: 10.2, 64: 10.4, 62: 10.6, 60: 10.8, 50: 11, 40: 11.2, 30: 11.4, 20: 11.6, 10: 11.8}
      sit_and_reach: {100: 22.7, 95: 21, 90: 19.3, 85: 17.6, 80: 15.9, 78: 14.6, 76: 13.3, 74: 12, 72: 10.7, 70: 9.4, 68: 8.1, 66: 6.8, 64: 5.5, 62: 4.2, 60: 2.9, 50: 2.1, 40: 1.3, 30: 0.5, 20: -0.3, 10: -1.1}
      sit_ups: {100: 51, 95: 49, 90: 47, 85: 44, 80: 41, 78: 39, 76: 37, 74: 35, 72: 33, 70: 31, 68: 29, 66: 27, 64: 25, 62: 23, 60: 21, 50: 19, 40: 17, 30: 15, 20: 13, 10: 11}
      standing_long_jump: {100: 200, 95: 194, 90: 188, 85: 181, 80: 174, 78: 171, 76: 168, 74: 165, 72: 162, 70: 159, 68: 156, 66: 153, 64: 150, 62: 147, 60: 144, 50: 139, 40: 134, 30: 129, 20: 124, 10: 119}
      run_800m: {100: 210, 95: 217, 90: 224, 85: 232, 80: 240, 78: 245, 76: 250, 74: 255, 72: 260, 70: 265, 68: 270, 66: 275, 64: 280, 62: 285, 60: 290, 50: 300, 40: 310, 30: 320, 20: 330, 10: 340}
    bonuses:
      sit_ups: {1: 2, 2: 4, 3: 6, 4: 7, 5: 8, 6: 9, 7: 10, 8: 11, 9: 12, 10: 13}
      run_800m: {1: 5, 2: 10, 3: 15, 4: 20, 5: 25, 6: 30, 7: 35, 8: 40, 9: 45, 10: 50}
  - sexes: [F]
    grades: [9]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, sit_ups: 10, standing_long_jump: 10, run_800m: 20}
    ranges:
      bmi:
        - {band: low, up_to: 15.9, score: 80}
        - {band: normal, up_to: 22.6, score: 100}
        - {band: overweight, up_to: 25.1, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 3050, 95: 3000, 90: 2950, 85: 2800, 80: 2650, 78: 2550, 76: 2450, 74: 2350, 72: 2250, 70: 2150, 68: 2050, 66: 1950, 64: 1850, 62: 1750, 60: 1650, 50: 1610, 40: 1570, 30: 1530, 20: 1490, 10: 1450}
      sprint_50m: {100: 7.9, 95: 8, 90: 8.1, 85: 8.4, 80: 8.7, 78: 8.9, 76: 9.1, 74: 9.3, 72: 9.5, 70: 9.7, 68: 9.9, 66: 10.1, 64: 10.3, 62: 10.5, 60: 10.7, 50: 10.9, 40: 11.1, 30: 11.3, 20: 11.5, 10: 11.7}
      sit_and_reach: {100: 23.5, 95: 21.8, 90: 20.1, 85: 18.4, 80: 16.7, 78: 15.4, 76: 14.1, 74: 12.8, 72: 11.5, 70: 10.2, 68: 8.9, 66: 7.6, 64: 6.3, 62: 5, 60: 3.7, 50: 2.9, 40: 2.1, 30: 1.3, 20: 0.5, 10: -0.3}
      sit_ups: {100: 52, 95: 50, 90: 48, 85: 45, 80: 42, 78: 40, 76: 38, 74: 36, 72: 34, 70: 32, 68: 30, 66: 28, 64: 26, 62: 24, 60: 22, 50: 20, 40: 18, 30: 16, 20: 14, 10: 12}
      standing_long_jump: {100: 202, 95: 196, 90: 190, 85: 183, 80: 176, 78: 173, 76: 170, 74: 167, 72: 164, 70: 161, 68: 158, 66: 155, 64: 152, 62: 149, 60: 146, 50: 141, 40: 136, 30: 131, 20: 126, 10: 121}
      run_800m: {100: 205, 95: 212, 90: 219, 85: 227, 80: 235, 78: 240, 76: 245, 74: 250, 72: 255, 70: 260, 68: 265, 66: 270, 64: 275, 62: 280, 60: 285, 50: 295, 40: 305, 30: 315, 20: 325, 10: 335}
    bonuses:
      sit_ups: {1: 2, 2: 4, 3: 6, 4: 7, 5: 8, 6: 9, 7: 10, 8: 11, 9: 12, 10: 13}
      run_800m: {1: 5, 2: 10, 3: 15, 4: 20, 5: 25, 6: 30, 7: 35, 8: 40, 9: 45, 10: 50}
  - sexes: [F]
    grades: [10]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, sit_ups: 10, standing_long_jump: 10, run_800m: 20}
    ranges:
      bmi:
        - {band: low, up_to: 16.4, score: 80}
        - {band: normal, up_to: 22.7, score: 100}
        - {band: overweight, up_to: 25.2, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 3150, 95: 3100, 90: 3050, 85: 2900, 80: 2750, 78: 2650, 76: 2550, 74: 2450, 72: 2350, 70: 2250, 68: 2150, 66: 2050, 64: 1950, 62: 1850, 60: 1750, 50: 1710, 40: 1670, 30: 1630, 20: 1590, 10: 1550}
      sprint_50m: {100: 7.8, 95: 7.9, 90: 8, 85: 8.3, 80: 8.6, 78: 8.8, 76: 9, 74: 9.2, 72: 9.4, 70: 9.6, 68: 9.8, 66: 10, 64: 10.2, 62: 10.4, 60: 10.6, 50: 10.8, 40: 11, 30: 11.2, 20: 11.4, 10: 11.6}
      sit_and_reach: {100: 24.2, 95: 22.5, 90: 20.8, 85: 19.1, 80: 17.4, 78: 16.1, 76: 14.8, 74: 13.5, 72: 12.2, 70: 10.9, 68: 9.6, 66: 8.3, 64: 7, 62: 5.7, 60: 4.4, 50: 3.6, 40: 2.8, 30: 2, 20: 1.2, 10: 0.4}
      sit_ups: {100: 53, 95: 51, 90: 49, 85: 46, 80: 43, 78: 41, 76: 39, 74: 37, 72: 35, 70: 33, 68: 31, 66: 29, 64: 27, 62: 25, 60: 23, 50: 21, 40: 19, 30: 17, 20: 15, 10: 13}
      standing_long_jump: {100: 204, 95: 198, 90: 192, 85: 185, 80: 178, 78: 175, 76: 172, 74: 169, 72: 166, 70: 163, 68: 160, 66: 157, 64: 154, 62: 151, 60: 148, 50: 143, 40: 138, 30: 133, 20: 128, 10: 123}
      run_800m: {100: 204, 95: 210, 90: 216, 85: 223, 80: 230, 78: 235, 76: 240, 74: 245, 72: 250, 70: 255, 68: 260, 66: 265, 64: 270, 62: 275, 60: 280, 50: 290, 40: 300, 30: 310, 20: 320, 10: 330}
    bonuses:
      sit_ups: {1: 2, 2: 4, 3: 6, 4: 7, 5: 8, 6: 9, 7: 10, 8: 11, 9: 12, 10: 13}
      run_800m: {1: 5, 2: 10, 3: 15, 4: 20, 5: 25, 6: 30, 7: 35, 8: 40, 9: 45, 10: 50}
  - sexes: [F]
    grades: [11]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, sit_ups: 10, standing_long_jump: 10, run_800m: 20}
    ranges:
      bmi:
        - {band: low, up_to: 16.8, score: 80}
        - {band: normal, up_to: 23.2, score: 100}
        - {band: overweight, up_to: 25.4, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 3250, 95: 3200, 90: 3150, 85: 3000, 80: 2850, 78: 2750, 76: 2650, 74: 2550, 72: 2450, 70: 2350, 68: 2250, 66: 2150, 64: 2050, 62: 1950, 60: 1850, 50: 1810, 40: 1770, 30: 1730, 20: 1690, 10: 1650}
      sprint_50m: {100: 7.7, 95: 7.8, 90: 7.9, 85: 8.2, 80: 8.5, 78: 8.7, 76: 8.9, 74: 9.1, 72: 9.3, 70: 9.5, 68: 9.7, 66: 9.9, 64: 10.1, 62: 10.3, 60: 10.5, 50: 10.7, 40: 10.9, 30: 11.1, 20: 11.3, 10: 11.5}
      sit_and_reach: {100: 24.8, 95: 23.1, 90: 21.4, 85: 19.7, 80: 18, 78: 16.7, 76: 15.4, 74: 14.1, 72: 12.8, 70: 11.5, 68: 10.2, 66: 8.9, 64: 7.6, 62: 6.3, 60: 5, 50: 4.2, 40: 3.4, 30: 2.6, 20: 1.8, 10: 1}
      sit_ups: {100: 54, 95: 52, 90: 50, 85: 47, 80: 44, 78: 42, 76: 40, 74: 38, 72: 36, 70: 34, 68: 32, 66: 30, 64: 28, 62: 26, 60: 24, 50: 22, 40: 20, 30: 18, 20: 16, 10: 14}
      standing_long_jump: {100: 205, 95: 199, 90: 193, 85: 186, 80: 179, 78: 176, 76: 173, 74: 170, 72: 167, 70: 164, 68: 161, 66: 158, 64: 155, 62: 152, 60: 149, 50: 144, 40: 139, 30: 134, 20: 129, 10: 124}
      run_800m: {100: 202, 95: 208, 90: 214, 85: 221, 80: 228, 78: 233, 76: 238, 74: 243, 72: 248, 70: 253, 68: 258, 66: 263, 64: 268, 62: 273, 60: 278, 50: 288, 40: 298, 30: 308, 20: 318, 10: 328}
    bonuses:
      sit_ups: {1: 2, 2: 4, 3: 6, 4: 7, 5: 8, 6: 9, 7: 10, 8: 11, 9: 12, 10: 13}
      run_800m: {1: 5, 2: 10, 3: 15, 4: 20, 5: 25, 6: 30, 7: 35, 8: 40, 9: 45, 10: 50}
  - sexes: [F]
    grades: [12]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, sit_ups: 10, standing_long_jump: 10, run_800m: 20}
    ranges:
      bmi:
        - {band: low, up_to: 17, score: 80}
        - {band: normal, up_to: 23.3, score: 100}
        - {band: overweight, up_to: 25.7, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 3350, 95: 3300, 90: 3250, 85: 3100, 80: 2950, 78: 2850, 76: 2750, 74: 2650, 72: 2550, 70: 2450, 68: 2350, 66: 2250, 64: 2150, 62: 2050, 60: 1950, 50: 1910, 40: 1870, 30: 1830, 20: 1790, 10: 1750}
      sprint_50m: {100: 7.6, 95: 7.7, 90: 7.8, 85: 8.1, 80: 8.4, 78: 8.6, 76: 8.8, 74: 9, 72: 9.2, 70: 9.4, 68: 9.6, 66: 9.8, 64: 10, 62: 10.2, 60: 10.4, 50: 10.6, 40: 10.8, 30: 11, 20: 11.2, 10: 11.4}
      sit_and_reach: {100: 25.3, 95: 23.6, 90: 21.9, 85: 20.2, 80: 18.5, 78: 17.2, 76: 15.9, 74: 14.6, 72: 13.3, 70: 12, 68: 10.7, 66: 9.4, 64: 8.1, 62: 6.8, 60: 5.5, 50: 4.7, 40: 3.9, 30: 3.1, 20: 2.3, 10: 1.5}
      sit_ups: {100: 55, 95: 53, 90: 51, 85: 48, 80: 45, 78: 43, 76: 41, 74: 39, 72: 37, 70: 35, 68: 33, 66: 31, 64: 29, 62: 27, 60: 25, 50: 23, 40: 21, 30: 19, 20: 17, 10: 15}
      standing_long_jump: {100: 206, 95: 200, 90: 194, 85: 187, 80: 180, 78: 177, 76: 174, 74: 171, 72: 168, 70: 165, 68: 162, 66: 159, 64: 156, 62: 153, 60: 150, 50: 145, 40: 140, 30: 135, 20: 130, 10: 125}
      run_800m: {100: 200, 95: 206, 90: 212, 85: 219, 80: 226, 78: 231, 76: 236, 74: 241, 72: 246, 70: 251, 68: 256, 66: 261, 64: 266, 62: 271, 60: 276, 50: 286, 40: 296, 30: 306, 20: 316, 10: 326}
    bonuses:
      sit_ups: {1: 2, 2: 4, 3: 6, 4: 7, 5: 8, 6: 9, 7: 10, 8: 11, 9: 12, 10: 13}
      run_800m: {1: 5, 2: 10, 3: 15, 4: 20, 5: 25, 6: 30, 7: 35, 8: 40, 9: 45, 10: 50}
  - sexes: [F]
    grades: [13, 14]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, sit_ups: 10, standing_long_jump: 10, run_800m: 20}
    ranges:
      bmi:
        - {band: low, up_to: 17.1, score: 80}
        - {band: normal, up_to: 23.9, score: 100}
        - {band: overweight, up_to: 27.9, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 3400, 95: 3350, 90: 3300, 85: 3150, 80: 3000, 78: 2900, 76: 2800, 74: 2700, 72: 2600, 70: 2500, 68: 2400, 66: 2300, 64: 2200, 62: 2100, 60: 2000, 50: 1960, 40: 1920, 30: 1880, 20: 1840, 10: 1800}
      sprint_50m: {100: 7.5, 95: 7.6, 90: 7.7, 85: 8, 80: 8.3, 78: 8.5, 76: 8.7, 74: 8.9, 72: 9.1, 70: 9.3, 68: 9.5, 66: 9.7, 64: 9.9, 62: 10.1, 60: 10.3, 50: 10.5, 40: 10.7, 30: 10.9, 20: 11.1, 10: 11.3}
      sit_and_reach: {100: 25.8, 95: 24, 90: 22.2, 85: 20.6, 80: 19, 78: 17.7, 76: 16.4, 74: 15.1, 72: 13.8, 70: 12.5, 68: 11.2, 66: 9.9, 64: 8.6, 62: 7.3, 60: 6, 50: 5.2, 40: 4.4, 30: 3.6, 20: 2.8, 10: 2}
      sit_ups: {100: 56, 95: 54, 90: 52, 85: 49, 80: 46, 78: 44, 76: 42, 74: 40, 72: 38, 70: 36, 68: 34, 66: 32, 64: 30, 62: 28, 60: 26, 50: 24, 40: 22, 30: 20, 20: 18, 10: 16}
      standing_long_jump: {100: 207, 95: 201, 90: 195, 85: 188, 80: 181, 78: 178, 76: 175, 74: 172, 72: 169, 70: 166, 68: 163, 66: 160, 64: 157, 62: 154, 60: 151, 50: 146, 40: 141, 30: 136, 20: 131, 10: 126}
      run_800m: {100: 198, 95: 204, 90: 210, 85: 217, 80: 224, 78: 229, 76: 234, 74: 239, 72: 244, 70: 249, 68: 254, 66: 259, 64: 264, 62: 269, 60: 274, 50: 284, 40: 294, 30: 304, 20: 314, 10: 324}
    bonuses:
      sit_ups: {1: 2, 2: 4, 3: 6, 4: 7, 5: 8, 6: 9, 7: 10, 8: 11, 9: 12, 10: 13}
      run_800m: {1: 5, 2: 10, 3: 15, 4: 20, 5: 25, 6: 30, 7: 35, 8: 40, 9: 45, 10: 50}
  - sexes: [F]
    grades: [15, 16]
    weights: {bmi: 15, vital_capacity: 15, sprint_50m: 20, sit_and_reach: 10, sit_ups: 10, standing_long_jump: 10, run_800m: 20}
    ranges:
      bmi:
        - {band: low, up_to: 17.1, score: 80}
        - {band: normal, up_to: 23.9, score: 100}
        - {band: overweight, up_to: 27.9, score: 80}
        - {band: obese, score: 60}
    scores:
      vital_capacity: {100: 3450, 95: 3400, 90: 3350, 85: 3200, 80: 3050, 78: 2950, 76: 2850, 74: 2750, 72: 2650, 70: 2550, 68: 2450, 66: 2350, 64: 2250, 62: 2150, 60: 2050, 50: 2010, 40: 1970, 30: 1930, 20: 1890, 10: 1850}
      sprint_50m: {100: 7.4, 95: 7.5, 90: 7.6, 85: 7.9, 80: 8.2, 78: 8.4, 76: 8.6, 74: 8.8, 72: 9, 70: 9.2, 68: 9.4, 66: 9.6, 64: 9.8, 62: 10, 60: 10.2, 50: 10.4, 40: 10.6, 30: 10.8, 20: 11, 10: 11.2}
      sit_and_reach: {100: 26.3, 95: 24.4, 90: 22.4, 85: 21, 80: 19.5, 78: 18.2, 76: 16.9, 74: 15.6, 72: 14.3, 70: 13, 68: 11.7, 66: 10.4, 64: 9.1, 62: 7.8, 60: 6.5, 50: 5.7, 40: 4.9, 30: 4.1, 20: 3.3, 10: 2.5}
      sit_ups: {100: 57, 95: 55, 90: 53, 85: 50, 80: 47, 78: 45, 76: 43, 74: 41, 72: 39, 70: 37, 68: 35, 66: 33, 64: 31, 62: 29, 60: 27, 50: 25, 40: 23, 30: 21, 20: 19, 10: 17}
      standing_long_jump: {100: 208, 95: 202, 90: 196, 85: 189, 80: 182, 78: 179, 76: 176, 74: 173, 72: 170, 70: 167, 68: 164, 66: 161, 64: 158, 62: 155, 60: 152, 50: 147, 40: 142, 30: 137, 20: 132, 10: 127}
      run_800m: {100: 196, 95: 202, 90: 208, 85: 215, 80: 222, 78: 227, 76: 232, 74: 237, 72: 242, 70: 247, 68: 252, 66: 257, 64: 262, 62: 267, 60: 272, 50: 282, 40: 292, 30: 302, 20: 312, 10: 322}
    bonuses:
      sit_ups: {1: 2, 2: 4, 3: 6, 4: 7, 5: 8, 6: 9, 7: 10, 8: 11, 9: 12, 10: 13}
      run_800m: {1: 5, 2: 10, 3: 15, 4: 20, 5: 25, 6: 30, 7: 35, 8: 40, 9: 45, 10: 50}
' AS BLOB)),
('cn-2014-vision', 1, CAST('# cn-2014, with the eight vision values that schools below university report. They earn no score.
# Acuity is on the 5-point logarithmic scale. Sphere and cylinder are in dioptres.
# Deployments store this version, so a change to it needs a new version number.
name: cn-2014-vision
version: 1
title: 国家学生体质健康标准（2014年修订，含视力）
extends: cn-2014@1
items:
  - {code: acuity_left, name: Left unaided acuity, name_zh: 左眼裸眼视力, unit: log, min: 3, max: 5.3, zero_below_min: true, expected_grades: {from: 1, to: 12}}
  - {code: sphere_left, name: Left sphere, name_zh: 左眼屈光球镜S, unit: D, min: -30, max: 30, expected_grades: {from: 1, to: 12}}
  - {code: cylinder_left, name: Left cylinder, name_zh: 左眼屈光柱镜C, unit: D, min: -15, max: 15, expected_grades: {from: 1, to: 12}}
  - {code: axis_left, name: Left axis, name_zh: 左屈光轴位A, unit: deg, min: 0, max: 180, whole: true, expected_grades: {from: 1, to: 12}}
  - {code: acuity_right, name: Right unaided acuity, name_zh: 右眼裸眼视力, unit: log, min: 3, max: 5.3, zero_below_min: true, expected_grades: {from: 1, to: 12}}
  - {code: sphere_right, name: Right sphere, name_zh: 右眼屈光球镜S, unit: D, min: -30, max: 30, expected_grades: {from: 1, to: 12}}
  - {code: cylinder_right, name: Right cylinder, name_zh: 右眼屈光柱镜C, unit: D, min: -15, max: 15, expected_grades: {from: 1, to: 12}}
  - {code: axis_right, name: Right axis, name_zh: 右屈光轴位A, unit: deg, min: 0, max: 180, whole: true, expected_grades: {from: 1, to: 12}}
' AS BLOB));

CREATE TABLE students (
  id INTEGER PRIMARY KEY,
  national_no VARCHAR(64) UNIQUE,
  local_no VARCHAR(64),
  name VARCHAR(100) NOT NULL,
  school_id INTEGER NOT NULL,
  school_since INTEGER NOT NULL,
  erased BOOLEAN NOT NULL
, identity_version BIGINT NOT NULL DEFAULT 0, name_by_hand BOOLEAN NOT NULL DEFAULT FALSE, number_by_hand BOOLEAN NOT NULL DEFAULT FALSE, school_by_hand BOOLEAN NOT NULL DEFAULT FALSE, withdrawn BOOLEAN NOT NULL DEFAULT FALSE, merged_into INTEGER NOT NULL DEFAULT 0, local_no_since INTEGER NOT NULL DEFAULT 0);

CREATE UNIQUE INDEX students_by_local_no ON students (school_id, local_no);

CREATE INDEX students_by_name ON students (name, id);

CREATE INDEX students_by_school ON students (school_id, id);

INSERT INTO students (id, national_no, local_no, name, school_id, school_since, erased, identity_version, name_by_hand, number_by_hand, school_by_hand, withdrawn, merged_into, local_no_since) VALUES
(1, 'G01', '1', '王芳', 1, 20250310, 0, 1, 0, 1, 0, 0, 0, 0),
(2, 'G02', NULL, 'Li Wei', 1, 20250310, 0, 0, 0, 0, 0, 0, 0, 0),
(3, 'G03', NULL, 'Li Na', 1, 20250310, 0, 0, 0, 0, 0, 0, 0, 0),
(4, 'G04', NULL, 'Li Jun', 1, 20250310, 0, 0, 0, 0, 0, 0, 0, 0),
(5, 'G05', NULL, 'Ann O''Neil', 1, 20250310, 0, 0, 0, 0, 0, 0, 0, 0),
(6, NULL, NULL, '', 0, 0, 1, 0, 0, 0, 0, 0, 0, 0),
(7, 'G07', NULL, 'Cy Hill', 2, 20250310, 0, 0, 0, 0, 0, 0, 0, 0),
(8, 'G08', NULL, 'Di Moved', 3, 20261231, 0, 1, 0, 0, 1, 0, 0, 0),
(9, NULL, NULL, '', 0, 0, 1, 0, 0, 0, 0, 0, 0, 0),
(10, 'G10', NULL, 'Fay South', 3, 20250310, 0, 0, 0, 0, 0, 0, 0, 0),
(11, 'G11', NULL, 'Gus South', 3, 20250310, 0, 0, 0, 0, 0, 0, 0, 0),
(12, NULL, 'ADMIN0', 'Renamed', 1, 0, 0, 2, 1, 0, 0, 0, 0, 0),
(13, NULL, 'ADMIN1', 'By admin', 1, 0, 0, 0, 0, 0, 0, 0, 0, 0),
(14, NULL, 'ADMIN2', 'By admin', 1, 0, 0, 0, 0, 0, 0, 0, 0, 0),
(15, NULL, 'TEACHER0', 'Renamed', 1, 0, 0, 2, 1, 0, 0, 0, 0, 0),
(16, NULL, 'TEACHER1', 'By teacher', 1, 0, 0, 0, 0, 0, 0, 0, 0, 0),
(17, NULL, 'TEACHER2', 'By teacher', 1, 0, 0, 0, 0, 0, 0, 0, 0, 0),
(18, 'L01', NULL, '陈静', 4, 20241030, 0, 0, 0, 0, 0, 0, 0, 0),
(19, 'L02', NULL, 'Retaker', 4, 20241030, 0, 0, 0, 0, 0, 0, 0, 0),
(20, 'L03', NULL, 'Exempt', 4, 20241030, 0, 0, 0, 0, 0, 0, 0, 0),
(21, 'L04', NULL, 'Leaver', 4, 20241030, 0, 0, 0, 0, 0, 0, 0, 0),
(22, 'L05', NULL, 'Removed', 4, 20241030, 0, 0, 0, 0, 0, 0, 0, 0),
(23, 'L06', NULL, 'Twice', 4, 20241030, 0, 0, 0, 0, 0, 0, 0, 0),
(24, 'L07', NULL, 'Twice', 4, 20241030, 0, 0, 0, 0, 0, 0, 23, 0),
(25, 'L08', NULL, 'Failing', 4, 20241030, 0, 0, 0, 0, 0, 0, 0, 0),
(26, 'L09', NULL, 'Leaver Too', 4, 20241030, 0, 0, 0, 0, 0, 0, 0, 0),
(27, 'L10', NULL, 'Removed Too', 4, 20241030, 0, 0, 0, 0, 0, 0, 0, 0),
(28, 'R01', NULL, 'Mover', 4, 20261231, 0, 1, 0, 0, 1, 0, 0, 0),
(29, 'R02', NULL, 'Asked For', 5, 20241030, 0, 2, 0, 0, 0, 0, 0, 0),
(30, 'R03', NULL, 'Double', 5, 20241030, 0, 0, 0, 0, 0, 0, 0, 0),
(31, 'R04', NULL, 'Double', 5, 20241030, 0, 0, 0, 0, 0, 0, 30, 0),
(32, 'F01', NULL, 'Fern Renamed', 6, 20241030, 0, 1, 1, 0, 0, 0, 0, 0),
(33, 'F02', NULL, 'Flint', 6, 20241030, 0, 0, 0, 0, 0, 0, 0, 0),
(34, 'F03', NULL, 'Same', 6, 20241030, 0, 0, 0, 0, 0, 0, 0, 0),
(35, 'F04', NULL, 'Same', 6, 20241030, 0, 0, 0, 0, 0, 0, 0, 0),
(36, 'F05', NULL, 'Same', 6, 20241030, 0, 0, 0, 0, 0, 0, 0, 0);

CREATE TABLE submission_steps (
  campaign_id INTEGER NOT NULL,
  school_id INTEGER NOT NULL,
  step INTEGER NOT NULL,
  state VARCHAR(64) NOT NULL,
  submission_no INTEGER NOT NULL,
  actor VARCHAR(500) NOT NULL,
  reason VARCHAR(500) NOT NULL,
  changed_at BIGINT NOT NULL,
  submitted_at BIGINT NOT NULL,
  scorecards INTEGER NOT NULL,
  results INTEGER NOT NULL,
  gate_version BIGINT NOT NULL,
  PRIMARY KEY (campaign_id, school_id, step)
) WITHOUT ROWID;

INSERT INTO submission_steps (campaign_id, school_id, step, state, submission_no, actor, reason, changed_at, submitted_at, scorecards, results, gate_version) VALUES
(8, 4, 1, 'submitted', 1, 'The head (head)', '', 1798760111675474, 1798760111675474, 6, 12, 5),
(8, 4, 2, 'returned', 1, 'The officer (officer)', 'check class B', 1798760111749636, 1798760111675474, 6, 12, 6),
(8, 4, 3, 'submitted', 2, 'The head (head)', 'checked', 1798760111816030, 1798760111816030, 6, 12, 7),
(8, 4, 4, 'approved', 2, 'The officer (officer)', '', 1798760111857437, 1798760111816030, 6, 12, 7),
(8, 6, 1, 'submitted', 1, 'admin', '', 1798760111883505, 1798760111883505, 5, 10, 8),
(8, 6, 2, 'returned', 1, 'admin', 'too few', 1798760111916579, 1798760111883505, 5, 10, 9);

CREATE TABLE submissions (
  campaign_id INTEGER NOT NULL,
  school_id INTEGER NOT NULL,
  step INTEGER NOT NULL,
  state VARCHAR(64) NOT NULL,
  submission_no INTEGER NOT NULL,
  actor VARCHAR(500) NOT NULL,
  reason VARCHAR(500) NOT NULL,
  changed_at BIGINT NOT NULL,
  submitted_at BIGINT NOT NULL,
  scorecards INTEGER NOT NULL,
  results INTEGER NOT NULL,
  gate_version BIGINT NOT NULL,
  PRIMARY KEY (campaign_id, school_id)
) WITHOUT ROWID;

CREATE INDEX submissions_by_school ON submissions (school_id);

CREATE INDEX submissions_by_state ON submissions (state, campaign_id);

CREATE INDEX submissions_by_version ON submissions (campaign_id, gate_version);

INSERT INTO submissions (campaign_id, school_id, step, state, submission_no, actor, reason, changed_at, submitted_at, scorecards, results, gate_version) VALUES
(8, 4, 4, 'approved', 2, 'The officer (officer)', '', 1798760111857437, 1798760111816030, 6, 12, 7),
(8, 6, 2, 'returned', 1, 'admin', 'too few', 1798760111916579, 1798760111883505, 5, 10, 9);

CREATE TABLE token_classes (
  token_id BIGINT NOT NULL,
  grade INTEGER NOT NULL,
  class_name VARCHAR(100) NOT NULL,
  PRIMARY KEY (token_id, grade, class_name)
) WITHOUT ROWID;

INSERT INTO token_classes (token_id, grade, class_name) VALUES
(9, 5, 'B');

CREATE TABLE tokens (
  id INTEGER PRIMARY KEY,
  secret_hash VARCHAR(64) NOT NULL UNIQUE,
  name VARCHAR(100) NOT NULL,
  role VARCHAR(64) NOT NULL,
  school_id INTEGER NOT NULL,
  region VARCHAR(100) NOT NULL,
  student_id INTEGER NOT NULL,
  created_by VARCHAR(500) NOT NULL,
  created_at BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  revoked_at BIGINT NOT NULL
);

CREATE INDEX tokens_by_region ON tokens (region, id);

CREATE INDEX tokens_by_role ON tokens (role, id);

CREATE INDEX tokens_by_school ON tokens (school_id, id);

CREATE INDEX tokens_by_student ON tokens (student_id, id);

INSERT INTO tokens (id, secret_hash, name, role, school_id, region, student_id, created_by, created_at, expires_at, revoked_at) VALUES
(1, '0df8db55163d902eee2e55a68d66d81e95085369a997ca0162c6cb119a319cc8', 'Office', 'admin', 0, '', 0, 'admin', 1798760093258483, 1814312093258483, 0),
(2, 'ed9a17020aa8428162849abac2ef5a30fc07ade5acfaae173250cc195a0db855', 'Province', 'analyst', 0, '', 0, 'admin', 1798760093275029, 1814312093275029, 0),
(3, 'd8e42f0f7531eeecc7397249df48cfc1dc884e67ea093d2e7600cda4501b7d78', 'East office', 'analyst', 0, 'east', 0, 'admin', 1798760093294685, 1814312093294685, 0),
(4, '08afb1961e6511cf185b802d63aa222b28622d66d30b4bed59f734fa304f9c43', 'Ms Zhao', 'teacher', 1, '', 0, 'admin', 1798760093304970, 1798846493304970, 0),
(5, '5fb42da4e7998d9c323e54062beaa529c38b3a30f84c711642a5ed609090024b', '', 'student', 0, '', 1, 'admin', 1798760093312169, 1814312093312169, 0),
(6, 'bcf76315ed566535fec41e867b39747015d4707e4c4fc2d1f2f2b4106442a8f2', '', 'student', 0, '', 1, 'admin', 1798760093319741, 1814312093319741, 0),
(7, '701197bc2aaddbbe0cfa344fd124a1c9fe396279d74af5a1449025ec4f7df703', 'Stand-in', 'teacher', 1, '', 0, 'admin', 1798760093332898, 1798760094332898, 0),
(8, '77a61294b1d8584363a62a53b0487c7ba6fd6d469fd66410df5b74ec775601e8', 'Mr Gone', 'teacher', 1, '', 0, 'admin', 1798760093335792, 1814312093335792, 1798760093345276),
(9, '593026a8b880f1be3a0dfecda3a998548209687462f5b72c5135359f6f398755', 'Class B', 'teacher', 4, '', 0, 'admin', 1798760108291740, 1814312108291740, 0);

CREATE TABLE transfers (
  id INTEGER PRIMARY KEY,
  state VARCHAR(64) NOT NULL,
  campaign_id INTEGER NOT NULL,
  student_id INTEGER NOT NULL,
  national_no VARCHAR(64) NOT NULL,
  name VARCHAR(100) NOT NULL,
  from_school_id INTEGER NOT NULL,
  to_school_id INTEGER NOT NULL,
  class_name VARCHAR(100) NOT NULL,
  scorecard_only BOOLEAN NOT NULL,
  scorecard_moved BOOLEAN NOT NULL,
  request_id VARCHAR(64) NOT NULL,
  requester VARCHAR(500) NOT NULL,
  requested_at BIGINT NOT NULL,
  request_reason VARCHAR(500) NOT NULL,
  decider VARCHAR(500) NOT NULL,
  decided_at BIGINT NOT NULL,
  decide_reason VARCHAR(500) NOT NULL
);

CREATE INDEX transfers_by_from_school ON transfers (from_school_id, id);

CREATE INDEX transfers_by_state ON transfers (state, id);

CREATE INDEX transfers_by_student ON transfers (student_id, id);

CREATE INDEX transfers_by_to_school ON transfers (to_school_id, id);

INSERT INTO transfers (id, state, campaign_id, student_id, national_no, name, from_school_id, to_school_id, class_name, scorecard_only, scorecard_moved, request_id, requester, requested_at, request_reason, decider, decided_at, decide_reason) VALUES
(1, 'completed', 8, 28, 'R01', 'Mover', 5, 4, 'B', 0, 1, '', 'The head (head)', 1798760109442848, '', 'The officer (officer)', 1798760109465743, ''),
(2, 'pending', 8, 29, 'R02', 'Asked For', 5, 4, '', 0, 0, '', 'The head (head)', 1798760109442848, '', '', 0, '');

CREATE TABLE user_grants (
  id INTEGER PRIMARY KEY,
  user_id BIGINT NOT NULL,
  role VARCHAR(64) NOT NULL,
  region VARCHAR(100) NOT NULL,
  school_id INTEGER NOT NULL,
  student_id INTEGER NOT NULL,
  classes BLOB NOT NULL
);

CREATE INDEX user_grants_by_region ON user_grants (region, user_id);

CREATE INDEX user_grants_by_role ON user_grants (role, user_id);

CREATE INDEX user_grants_by_school ON user_grants (school_id, user_id);

CREATE INDEX user_grants_by_student ON user_grants (student_id, user_id);

CREATE INDEX user_grants_by_user ON user_grants (user_id, id);

INSERT INTO user_grants (id, user_id, role, region, school_id, student_id, classes) VALUES
(1, 1, 'officer', 'coast', 0, 0, CAST('[]' AS BLOB)),
(2, 2, 'school-admin', '', 4, 0, CAST('[]' AS BLOB)),
(3, 3, 'teacher', '', 4, 0, CAST('[{"grade":5,"name":"A"}]' AS BLOB)),
(4, 4, 'guardian', '', 4, 18, CAST('[]' AS BLOB));

CREATE TABLE users (
  id INTEGER PRIMARY KEY,
  login VARCHAR(100) NOT NULL UNIQUE,
  name VARCHAR(100) NOT NULL,
  search_name VARCHAR(100) NOT NULL,
  password_hash VARCHAR(500) NOT NULL,
  disabled BOOLEAN NOT NULL,
  session_version BIGINT NOT NULL,
  created_at BIGINT NOT NULL
);

CREATE INDEX users_by_name ON users (search_name, id);

INSERT INTO users (id, login, name, search_name, password_hash, disabled, session_version, created_at) VALUES
(1, 'officer', 'The officer', 'the officer', '$argon2id$v=19$m=19456,t=2,p=1$NFQSwd6pcTpJjya8co3/mA$62PFh3zJw6hrLR5h0DLbpCJbFNmF/yJysGNVsdsVenQ', 0, 0, 1798760106591655),
(2, 'head', 'The head', 'the head', '$argon2id$v=19$m=19456,t=2,p=1$DjgkJ60/qgd278Ih4l5g5g$ewlrAS2iZnJOctr3GtJjM7bx22caXpLgTS+T/rw8q60', 0, 0, 1798760107234949),
(3, 'tutor', 'The tutor', 'the tutor', '$argon2id$v=19$m=19456,t=2,p=1$kQXa/CR5/rqaerqL6z9vTg$46BMJh1bUxkpB7qT8afm6KCv84/9grdCsCbuR8vJlMs', 0, 0, 1798760107763409),
(4, 'guardian', 'The guardian', 'the guardian', '$argon2id$v=19$m=19456,t=2,p=1$g6K+BmNEno6xsHdniLusAA$tBPRn4rc49tBe61ykLzPkAvLcEN0dDocshn08t/hPDo', 0, 0, 1798760108114489);

DELETE FROM sqlite_sequence;

INSERT INTO sqlite_sequence VALUES ('catalog_migrations', 29);
