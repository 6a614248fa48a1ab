-- As version 1 wrote it: other wordings, one text twice, a deletion, and decisions that two
-- projects made with their own vocabularies. The text index is left empty.
PRAGMA application_id = 1449748586;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
CREATE TABLE stories (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    arrived TEXT NOT NULL,
    decisions TEXT,
    record TEXT NOT NULL
);
CREATE TABLE sources (
    identity BLOB NOT NULL UNIQUE,
    story INTEGER NOT NULL,
    arrived TEXT NOT NULL,
    record TEXT NOT NULL
);
CREATE TABLE sketches (
    hash INTEGER NOT NULL,
    story INTEGER NOT NULL,
    PRIMARY KEY (hash, story)
) WITHOUT ROWID;
CREATE TABLE facets (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    label TEXT NOT NULL,
    key TEXT NOT NULL,
    UNIQUE (kind, value)
);
CREATE TABLE cards (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    story INTEGER NOT NULL UNIQUE,
    moment INTEGER,  -- in seconds; null for a deleted story
    entries BLOB NOT NULL
);
CREATE INDEX stories_by_arrival ON stories (arrived);
CREATE INDEX decided_stories ON stories (number) WHERE decisions IS NOT NULL;
CREATE INDEX sources_by_story ON sources (story);
CREATE INDEX facets_by_key ON facets (kind, key);
CREATE VIRTUAL TABLE terms USING fts5 (
    running, loose, tokenize = "ascii tokenchars '.,_'", columnsize = 0
);
INSERT INTO "cards" VALUES(121682237447997,1,1777680000,X'040000002600000020000000');
INSERT INTO "cards" VALUES(121682237448000,2,1777874400,X'040000001000000028000000');
INSERT INTO "cards" VALUES(121682237448001,3,1736035200,X'180000002C000000');
INSERT INTO "cards" VALUES(121682237448002,4,1757030400,X'1800000030000000');
INSERT INTO "cards" VALUES(121682237448003,5,1777874400,X'180000001F00000034000000');
INSERT INTO "cards" VALUES(121682237448004,6,NULL,X'');
INSERT INTO "facets" VALUES(1,'language','fi','fi','fi');
INSERT INTO "facets" VALUES(4,'subject','urn:linnut','linnut','linnut');
INSERT INTO "facets" VALUES(6,'language','et','et','et');
INSERT INTO "facets" VALUES(7,'organisation','19900028','Korvike AS','korvike');
INSERT INTO "facets" VALUES(8,'sentiment','neutral','neutral','neutral');
INSERT INTO "facets" VALUES(9,'organisation','9900003-0','Honkaveräjä Oyj','honkaveräjä');
INSERT INTO "facets" VALUES(10,'subject','urn:ykl:58','Eläintiede','eläintiede');
INSERT INTO "facets" VALUES(11,'subject','urn:pankrot','pankrot','pankrot');
INSERT INTO "facets" VALUES(12,'subject','urn:teade','teade','teade');
INSERT INTO "facets" VALUES(13,'sentiment','negative','negative','negative');
INSERT INTO "sources" VALUES(X'0FAB5377BBB1BC37AE3F701043B6BA3E',1,'2026-05-04T06:00:00+00:00','{"id":"a","text":"","metadata":{"url":"https://a.example/1","date":"2026-05-03"}}');
INSERT INTO "sources" VALUES(X'35FEE7D95E8C4944F45FE7884A6A774B',1,'2026-05-04T06:00:00+00:00','{"id":"b","text":"Honkaveräjän Saha Oy ilmoitti aamulla, että se irtisanoo kolmekymmentä sahuria ennen juhannusta. Syynä on lankkujen vientihinta. Luottamusmies saa tarkat luvut perjantaina pidettävässä kokouksessa.","metadata":{"url":"https://b.example/1","date":"2026-05-04"}}');
INSERT INTO "sources" VALUES(X'3D10BDEC656C496666F1A24105BAAEEA',1,'2026-05-04T06:00:00+00:00','{"id":"c","text":"","metadata":{"url":"https://c.example/1","date":"2026-05-02"}}');
INSERT INTO "sources" VALUES(X'A5A7648E7C71676E9C4336ED8476F11C',2,'2026-05-04T06:00:00+00:00','{"id":"b1","text":"","metadata":{"title":"Suomen linnut"}}');
INSERT INTO "sources" VALUES(X'ABC4BD477B23552F07BC11810B4A1733',2,'2026-05-04T06:00:00+00:00','{"id":"b2","text":"","metadata":{"title":"Suomen sienet"}}');
INSERT INTO "sources" VALUES(X'3F58286C7E527D9DD8C1390C87E1E83D',3,'2026-05-04T06:00:00+00:00','{"id":"n1","text":"","metadata":{"date":"2025-01-05"}}');
INSERT INTO "sources" VALUES(X'545BD15A685B09B5D515D700136F77C7',4,'2026-05-04T06:00:00+00:00','{"id":"n2","text":"","metadata":{"date":"2025-09-05"}}');
INSERT INTO "sources" VALUES(X'5BD1C0F63CBF8F2D594CA34C473B5DE3',5,'2026-05-04T06:00:00+00:00','{"id":"t","text":"","metadata":{"title":"Korvike hädas"}}');
INSERT INTO "stories" VALUES(1,'2026-05-04T06:00:00+00:00','{"subjects":{},"organisations":[{"name":"Honkaveräjän Saha Oy","code":"9900002-2","score":0.99,"mentions":[{"start":0,"end":20,"text":"Honkaveräjän Saha Oy"}],"sentiment":{"label":"positive","score":0.9}}],"rulings":[[["Honkaveräjä Oyj","9900003-0"],"neutral"]]}','{"id":"a","language":"fi","text":"Honkaveräjän Saha Oy ilmoitti aamulla, että se palkkaa kolmekymmentä sahuria ennen juhannusta. Syynä on lankkujen vientihinta. Luottamusmies saa tarkat luvut perjantaina pidettävässä kokouksessa.","metadata":{"url":"https://a.example/1","date":"2026-05-03"},"organisations":[{"name":"Honkaveräjän Saha Oy","code":"9900002-2","score":0.99,"mentions":[{"start":0,"end":20,"text":"Honkaveräjän Saha Oy"}],"sentiment":{"label":"positive","score":0.9}}]}');
INSERT INTO "stories" VALUES(2,'2026-05-04T06:00:00+00:00','{"subjects":{"urn:linnut":[true,"linnut"],"urn:kartat":[false,"kartat"],"urn:ykl:58":[true,"Eläintiede"]},"organisations":[],"rulings":[]}','{"id":"b1","language":"fi","text":"Teos on tarkoitettu harrastajille ja opiskelijoille. Se sisältää runsaasti kuvia ja karttoja.","metadata":{"title":"Suomen linnut"},"subjects":[{"uri":"urn:linnut","label":"linnut","score":0.8},{"uri":"urn:kartat","label":"kartat","score":0.4}]}');
INSERT INTO "stories" VALUES(3,'2026-05-04T06:00:00+00:00','{"subjects":{"urn:pankrot":[true,"pankrot"]},"organisations":[],"rulings":[]}','{"id":"n1","language":"et","text":"Võlausaldajad peavad oma nõuetest teatama haldurile kahe kuu jooksul.","metadata":{"date":"2025-01-05"}}');
INSERT INTO "stories" VALUES(4,'2026-05-04T06:00:00+00:00','{"subjects":{"urn:teade":[true,"teade"]},"organisations":[],"rulings":[]}','{"id":"n2","language":"et","text":"Võlausaldajad peavad oma nõuetest teatama haldurile kahe kuu jooksul.","metadata":{"date":"2025-09-05"}}');
INSERT INTO "stories" VALUES(5,'2026-05-04T06:00:00+00:00','{"subjects":{},"organisations":[{"name":"Korvike AS","code":"19900028","score":0.9,"mentions":[]}],"rulings":[[null,"negative"]]}','{"id":"t","language":"et","text":"Pood sai trahvi.","metadata":{"title":"Korvike hädas"},"organisations":[{"name":"Korvike AS","code":"19900028","score":0.9,"mentions":[]}]}');
DELETE FROM sqlite_sequence;
INSERT INTO "sqlite_sequence" VALUES('cards',121682237448004);
INSERT INTO "sqlite_sequence" VALUES('stories',6);
INSERT INTO "sqlite_sequence" VALUES('facets',13);
