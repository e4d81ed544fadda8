BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY);
INSERT INTO "alembic_version" VALUES('0003');
CREATE TABLE answers (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	repository_id INTEGER NOT NULL, 
	sha TEXT NOT NULL, 
	verdict TEXT NOT NULL, 
	"by" TEXT NOT NULL, 
	source TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	is_random BOOLEAN NOT NULL, 
	trace TEXT NOT NULL, 
	request_id TEXT, 
	UNIQUE (repository_id, request_id, sha), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id)
);
INSERT INTO "answers" VALUES(1,1,'45193a3811b03a7cef0eda6b03603a47db5363d1','fix','ada','command',1.79890006253776192669e+09,0,'[["82657efd76c038b9d944"], "bo@example.org", 1603369600, "Refactor parser offset", 38, "src/parser/part0.py", 25, [283085904, 328150091, 349116582, 468213368, 516552424, 557450320, 591863807, 644898833, 757700013, 1031433845, 1333066826, 1340228380, 1619068132, 1734374113, 1809265704, 1954140926, 1998958114, 2188093108, 2516491207, 2561501331, 2894248126, 3084232924, 3556985203, 4072976740]]',NULL);
INSERT INTO "answers" VALUES(2,1,'4ceb3bc8271b51433a12a3baa46168cd57a1b73e','not-fix','ada','command',1.79890006298016405105e+09,0,'[["a4ec264f09ff56abfa99"], "ada@example.org", 1603283200, "Introduce a export query setting", 37, "src/export/part2.py", 7, [540970423, 607531639, 1213447970, 1677259828, 2417394082, 3450888055, 4184145093]]',NULL);
INSERT INTO "answers" VALUES(3,1,'1a071f705d28426e463ff54382f52467892043d3','fix','ada','command',1.79890006332921791078e+09,0,'[["03ab12eeed263af7cb99"], "ada@example.org", 1603196800, "Introduce a parser index setting", 36, "src/parser/part0.py", 15, [161574336, 329506178, 777207324, 940243619, 1217024820, 1349360586, 1383378711, 1955132880, 2016018408, 2947937560, 3146887371, 3160114607, 3714912601, 3908562826, 4239973796]]',NULL);
INSERT INTO "answers" VALUES(4,1,'1a071f705d28426e463ff54382f52467892043d3','undo','ada','command',1.7989000636739740372e+09,0,'[["03ab12eeed263af7cb99"], "ada@example.org", 1603196800, "Introduce a parser index setting", 36, "src/parser/part0.py", 15, [161574336, 329506178, 777207324, 940243619, 1217024820, 1349360586, 1383378711, 1955132880, 2016018408, 2947937560, 3146887371, 3160114607, 3714912601, 3908562826, 4239973796]]',NULL);
INSERT INTO "answers" VALUES(5,1,'f73e9ff7b0c3d26eefd5cab1492a0a64d4db4aed','fix','ada','command',1.79890006408622908596e+09,0,'[["3368ca86e47438f91ea7"], "ada@example.org", 1603542400, "Correct rounding", 40, "src/cache/part1.py", 2, [159358251]]',NULL);
INSERT INTO "answers" VALUES(6,2,'f73e9ff7b0c3d26eefd5cab1492a0a64d4db4aed','fix','maintainer','comment',1.7989000677400178909e+09,0,'[["3368ca86e47438f91ea7", "3368ca86e47438f91ea7"], "ada@example.org", 1603542400, "Correct rounding", 40, "src/cache/part1.py", 2, [159358251]]','comment:1005:0');
INSERT INTO "answers" VALUES(7,2,'06f235c36efd50c2ec0925328e22d67f217b6abb','not-fix','colleague','comment',1.79890006774671602253e+09,0,'[["1df5f3b8987f26a68052"], "bo@example.org", 1603110400, "Implement export timeout", 35, "src/export/part2.py", 21, [203487402, 421607193, 498545000, 507427774, 709635184, 1087463308, 1374350772, 1505372416, 1725718315, 1794184572, 2254917150, 2408023699, 2428568404, 2510558188, 2726887829, 2915001538, 3068673683, 3344202751, 3399541455, 4112572336, 4129701738]]','comment:1007:0');
INSERT INTO "answers" VALUES(8,2,'05046e18fea2fb67714ba8aa22e940e0511e6874','fix','maintainer','tick',1.79890006908084392552e+09,0,'[["a45d6d15e5e2dea80bcc"], "cy@example.org", 1601123200, "Correct cache offset usage", 12, "src/cache/part1.py", 14, [51180592, 323579946, 720867325, 1095704754, 1514703190, 1684254350, 1736794427, 1905898218, 2503732390, 2595027985, 2769668931, 2798956648, 3619379046, 3930694236]]','0ece2458-50e1-4d34-bd88-8209695f21a8:1000');
CREATE TABLE asked (
	repository_id INTEGER NOT NULL, 
	post_key TEXT NOT NULL, 
	ordinal INTEGER NOT NULL, 
	sha TEXT NOT NULL, 
	question JSON NOT NULL, 
	PRIMARY KEY (repository_id, post_key, ordinal), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id)
);
INSERT INTO "asked" VALUES(2,'report',0,'05046e18fea2fb67714ba8aa22e940e0511e6874','{"sha": "05046e18fea2fb67714ba8aa22e940e0511e6874", "subject": "Correct cache offset usage", "body": "", "paths": ["src/cache/part1.py", "tests/cache/test_part1.py"], "file_count": 2, "why": "The model puts it at 27% likely a fix, going by \u201ccorrect\u201d.", "is_random": false, "pull": 0, "base": ""}');
INSERT INTO "asked" VALUES(2,'report',1,'4a2b4bead7d32f381be9ea9a201f33d7c1a7d123','{"sha": "4a2b4bead7d32f381be9ea9a201f33d7c1a7d123", "subject": "Handle missing cache option", "body": "", "paths": ["src/cache/part1.py"], "file_count": 1, "why": "The model puts it at only 5%, but some projects count such changes as fixes.", "is_random": false, "pull": 0, "base": ""}');
INSERT INTO "asked" VALUES(2,'report',2,'d37a0417605c3bcdd629a1e1dc3055bc322d4abd','{"sha": "d37a0417605c3bcdd629a1e1dc3055bc322d4abd", "subject": "Avoid stale parser query", "body": "", "paths": ["src/parser/part0.py"], "file_count": 1, "why": "The model puts it at only 2%, but some projects count such changes as fixes.", "is_random": false, "pull": 0, "base": ""}');
INSERT INTO "asked" VALUES(2,'report',3,'35edd62e8be159ce3b9a497a4c07c14639b5b668','{"sha": "35edd62e8be159ce3b9a497a4c07c14639b5b668", "subject": "Check the login option first", "body": "", "paths": ["src/login/part3.py"], "file_count": 1, "why": "The model puts it at only 2%, but some projects count such changes as fixes. The answer also bears on 1 similar commit.", "is_random": false, "pull": 0, "base": ""}');
INSERT INTO "asked" VALUES(2,'report',4,'9aecf7973b2750a7de51ca7c9cc3187e53a4e3fb','{"sha": "9aecf7973b2750a7de51ca7c9cc3187e53a4e3fb", "subject": "Check the login token first", "body": "", "paths": ["src/login/part3.py", "tests/login/test_part3.py"], "file_count": 2, "why": "The model puts it at only 1%, but some projects count such changes as fixes. The answer also bears on 1 similar commit.", "is_random": false, "pull": 0, "base": ""}');
INSERT INTO "asked" VALUES(2,'label:f73e9ff7b0c3d26eefd5cab1492a0a64d4db4aed',0,'f73e9ff7b0c3d26eefd5cab1492a0a64d4db4aed','{"sha": "f73e9ff7b0c3d26eefd5cab1492a0a64d4db4aed", "subject": "Correct rounding", "body": "", "paths": ["src/cache/part1.py"], "file_count": 1, "why": "The model puts it at 33% likely a fix, going by \u201ccorrect\u201d.", "is_random": false, "pull": 2, "base": "9b2f8bc9c83bc96b18bac9a722cafe3f17a12e19"}');
CREATE TABLE hints (
	repository_id INTEGER NOT NULL, 
	sha TEXT NOT NULL, 
	label TEXT NOT NULL, 
	PRIMARY KEY (repository_id, sha, label), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id)
);
INSERT INTO "hints" VALUES(2,'b80978ea2c47778f68d192ab4a91a349123de297','bug');
CREATE TABLE inbox (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	job TEXT NOT NULL
);
INSERT INTO "inbox" VALUES(11,'{"id":"96d15fce-01e6-4011-abc6-e45be9e2c675:1000","origin":{"github_id":1000,"installation_id":1,"name":"acme/widgets","default_branch":"main","archived":false},"task":{"type":"Comment","by":"maintainer","at":1798900074.267054,"comment_id":1014,"thread":{"number":0,"sha":"1b274722799e1817057cb272f1f4da4c9c63ef86"},"is_pull":false,"commands":[{"word":"fix","shas":[]}]},"received":1798900074.2670703,"due":0,"attempt":0,"crashes":0}');
CREATE TABLE posts (
	repository_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	sha TEXT NOT NULL, 
	github_id BIGINT, 
	details JSON NOT NULL, 
	created_at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, "key"), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id)
);
INSERT INTO "posts" VALUES(2,'report','',1,'{}',1.79890006701438379286e+09);
INSERT INTO "posts" VALUES(2,'risk:f73e9ff7b0c3d26eefd5cab1492a0a64d4db4aed:main','f73e9ff7b0c3d26eefd5cab1492a0a64d4db4aed',1003,'{"name": "emblem / risk", "pull": {"number": 2, "head": "f73e9ff7b0c3d26eefd5cab1492a0a64d4db4aed", "base_branch": "main", "base_sha": "9b2f8bc9c83bc96b18bac9a722cafe3f17a12e19", "author": "stranger"}}',1.79890006750676941871e+09);
INSERT INTO "posts" VALUES(2,'label:f73e9ff7b0c3d26eefd5cab1492a0a64d4db4aed','f73e9ff7b0c3d26eefd5cab1492a0a64d4db4aed',1004,'{"name": "emblem / label"}',1.79890006755461192133e+09);
CREATE TABLE repositories (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	"key" TEXT NOT NULL, 
	name TEXT NOT NULL, 
	root TEXT, 
	UNIQUE ("key")
);
INSERT INTO "repositories" VALUES(1,'clone:file:///CLONE/.git','work','d412787048d28dff19fa2176495e8ed64e1825d8');
INSERT INTO "repositories" VALUES(2,'github:1000','acme/widgets',NULL);
CREATE TABLE tracked (
	repository_id INTEGER NOT NULL, 
	github_id BIGINT NOT NULL, 
	installation_id BIGINT NOT NULL, 
	default_branch TEXT, 
	state TEXT NOT NULL, 
	config JSON NOT NULL, 
	pushed_tip TEXT, 
	reported_at DOUBLE NOT NULL, 
	refreshed_at DOUBLE, 
	PRIMARY KEY (repository_id), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id), 
	UNIQUE (github_id)
);
INSERT INTO "tracked" VALUES(2,1000,1,'main','active','{}','9b2f8bc9c83bc96b18bac9a722cafe3f17a12e19',1.79890006677010083199e+09,1.79890007180185198783e+09);
CREATE TABLE workers (
	id TEXT NOT NULL, 
	beats BIGINT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "workers" VALUES('c9754f71e53d4142b7cf1cac2d1262b7',2);
CREATE INDEX ix_answers_repository_id ON answers (repository_id);
CREATE INDEX ix_posts_sha ON posts (sha);
CREATE INDEX ix_asked_sha ON asked (sha);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('repositories',2);
INSERT INTO "sqlite_sequence" VALUES('answers',8);
INSERT INTO "sqlite_sequence" VALUES('inbox',11);
COMMIT;
