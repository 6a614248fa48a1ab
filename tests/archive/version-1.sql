-- An archive as version 1 wrote it.
PRAGMA application_id = 1449748586;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
CREATE TABLE stories (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    arrived TEXT NOT NULL,
    decisions TEXT,
    record TEXT NOT NULL
);
CREATE INDEX stories_by_arrival ON stories (arrived);
CREATE INDEX decided_stories ON stories (number) WHERE decisions IS NOT NULL;
CREATE TABLE sources (
    identity BLOB NOT NULL UNIQUE,
    story INTEGER NOT NULL,
    arrived TEXT NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX sources_by_story ON sources (story);
CREATE TABLE sketches (
    hash INTEGER NOT NULL,
    story INTEGER NOT NULL,
    PRIMARY KEY (hash, story)
) WITHOUT ROWID;
CREATE VIRTUAL TABLE terms USING fts5 (
    running, loose, tokenize = "ascii tokenchars '.,_'", columnsize = 0
);
CREATE TABLE facets (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    label TEXT NOT NULL,
    key TEXT NOT NULL,
    UNIQUE (kind, value)
);
CREATE INDEX facets_by_key ON facets (kind, key);
CREATE TABLE cards (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    story INTEGER NOT NULL UNIQUE,
    moment INTEGER,  -- in seconds; null for a deleted story
    entries BLOB NOT NULL
);
INSERT INTO stories VALUES (1, '2026-05-04T06:00:00+00:00', '{"subjects":{"urn:sport":[false,"sport"],"urn:pankrot":[true,"pankrot"]},"organisations":[{"name":"Korvike","code":null,"mentions":[{"start":0,"end":7,"text":"Korvike"}],"sentiment":{"label":"neutral","score":0.6}}],"rulings":[[["Korvike AS","19900028"],"negative"]]}', '{"id":null,"language":"et","text":"Korvike esitas kohtule pankrotiavalduse. Poed jäävad esialgu avatuks.","metadata":{"url":"https://a.example/1"},"subjects":[{"uri":"urn:sport","label":"sport","score":0.2}],"organisations":[{"name":"Korvike","code":null,"mentions":[{"start":0,"end":7,"text":"Korvike"}],"sentiment":{"label":"neutral","score":0.6}}]}');
INSERT INTO sources VALUES (X'374F20B71CEEE59D24F8D7FB9B7A3762', 1, '2026-05-04T06:00:00+00:00', '{"id":null,"text":"","metadata":{"url":"https://a.example/1"}}');
INSERT INTO sources VALUES (X'1CE3D57C9DD2013D6D18F215402EC193', 1, '2026-05-04T06:00:00+00:00', '{"id":null,"text":"","metadata":{"url":"https://b.example/1"}}');
INSERT INTO sketches VALUES (6266559813722, 1);
INSERT INTO sketches VALUES (56817908611050, 1);
INSERT INTO sketches VALUES (89828102741051, 1);
INSERT INTO sketches VALUES (114565055497406, 1);
INSERT INTO sketches VALUES (121757796213758, 1);
INSERT INTO sketches VALUES (138410490647423, 1);
INSERT INTO sketches VALUES (225695723698723, 1);
INSERT INTO sketches VALUES (266584877102108, 1);
INSERT INTO terms (rowid, running, loose) VALUES (1, 'korvike esitama kohus pankrotiavaldus pood jääma esialgu avatu _ korvik _ esitama kohus pankrotiavaldus poe _ esitama kohus pankrotiavaldus poed', 'avaldus avatuks esitas ike jääv jäävad koht kohtule korv korvik pankrot pankrotiavalduse poe poed');
INSERT INTO facets VALUES (1, 'language', 'et', 'et', 'et');
INSERT INTO facets VALUES (2, 'subject', 'urn:sport', 'sport', 'sport');
INSERT INTO facets VALUES (3, 'organisation', 'korvike', 'Korvike', 'korvike');
INSERT INTO facets VALUES (4, 'sentiment', 'neutral', 'neutral', 'neutral');
INSERT INTO facets VALUES (5, 'subject', 'urn:pankrot', 'pankrot', 'pankrot');
INSERT INTO facets VALUES (6, 'organisation', '19900028', 'Korvike AS', 'korvike');
INSERT INTO facets VALUES (7, 'sentiment', 'negative', 'negative', 'negative');
INSERT INTO cards VALUES (6, 1, 1777874400, X'04000000140000001B0000001C000000');
