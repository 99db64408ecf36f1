/* The store's tables and views. SQLite keeps the comments, so `.schema` shows them. */
#include "store/schema.h"

#include <stddef.h>

static const char *const version_1[] = {
    "CREATE TABLE study ( -- one row: what all trials share\n"
    "  id INTEGER PRIMARY KEY CHECK (id = 1),\n"
    "  seed INTEGER NOT NULL,\n"
    "  plan TEXT NOT NULL, -- every setting but those that only add splits or combine them\n"
    "  revision INTEGER NOT NULL -- of the built-in plans and learners\n"
    ")",

    "CREATE TABLE run ( -- each command that has worked on the store\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  started TEXT NOT NULL, -- UTC\n"
    "  version TEXT NOT NULL, -- of assay\n"
    "  host TEXT NOT NULL,\n"
    "  plan TEXT NOT NULL, -- as typed\n"
    "  metrics TEXT NOT NULL, -- with commas between\n"
    "  shard INTEGER, -- from 1; NULL without --shard\n"
    "  shard_count INTEGER\n"
    ")",

    "CREATE TABLE dataset (\n"
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  name TEXT NOT NULL UNIQUE,\n"
    "  source TEXT NOT NULL,\n"
    "  sha256 TEXT NOT NULL, -- of the data as read, and its columns' roles\n"
    "  target TEXT NOT NULL,\n"
    "  row_count INTEGER NOT NULL,\n"
    "  feature_count INTEGER NOT NULL,\n"
    "  class_count INTEGER NOT NULL, -- 0 for regression\n"
    "  -- The rest is of the run that made most splits, or the latest of those.\n"
    "  positive INTEGER, -- a class's number\n"
    "  costs TEXT, -- JSON: of each prediction, for each actual class in turn\n"
    "  plan TEXT NOT NULL, -- in words\n"
    "  combination TEXT NOT NULL, -- mean, pooled, out-of-bag, 632 or 632+\n"
    "  is_optimistic INTEGER NOT NULL, -- the test rows are the training rows\n"
    "  split_count INTEGER NOT NULL,\n"
    "  folds INTEGER NOT NULL, -- splits in each repeat\n"
    "  test_ratio REAL, -- mean distinct test rows over mean distinct training rows\n"
    "  tested_rows INTEGER NOT NULL, -- 0 if unknown\n"
    "  tested_groups INTEGER NOT NULL\n"
    ")",

    "CREATE TABLE class (\n"
    "  dataset INTEGER NOT NULL REFERENCES dataset,\n"
    "  number INTEGER NOT NULL, -- from 0\n"
    "  name TEXT NOT NULL,\n"
    "  PRIMARY KEY (dataset, number)\n"
    ") WITHOUT ROWID",

    "CREATE TABLE item ( -- each row of a data set\n"
    "  dataset INTEGER NOT NULL REFERENCES dataset,\n"
    "  row INTEGER NOT NULL, -- from 0, among the rows used\n"
    "  source_row INTEGER NOT NULL, -- from 0, in its own file\n"
    "  actual NOT NULL, -- a class's number, or a value\n"
    "  weight REAL,\n"
    "  cluster TEXT, -- its group\n"
    "  PRIMARY KEY (dataset, row)\n"
    ") WITHOUT ROWID",

    "CREATE TABLE split ( -- written with the first trial that uses it\n"
    "  dataset INTEGER NOT NULL REFERENCES dataset,\n"
    "  number INTEGER NOT NULL, -- repeat * folds + fold, all from 0\n"
    "  repeat INTEGER NOT NULL,\n"
    "  fold INTEGER NOT NULL,\n"
    "  training_count INTEGER NOT NULL, -- distinct rows\n"
    "  test_count INTEGER NOT NULL,\n"
    "  training TEXT NOT NULL, -- JSON: rows, and [first,last] for a run of them\n"
    "  validation TEXT NOT NULL,\n"
    "  test TEXT NOT NULL,\n"
    "  PRIMARY KEY (dataset, number)\n"
    ")",

    "CREATE TABLE entrant ( -- a learner on a data set, and the trials expected of it\n"
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  dataset INTEGER NOT NULL REFERENCES dataset,\n"
    "  learner TEXT NOT NULL, -- its name in output\n"
    "  setting TEXT NOT NULL, -- empty, or a spec tried on the side, such as one of a grid\n"
    "  definition TEXT NOT NULL, -- all that decides what it learns\n"
    "  is_optimistic INTEGER NOT NULL, -- it sees the test rows' answers\n"
    "  split_count INTEGER NOT NULL, -- a 'test' trial is expected on each split below this\n"
    "  training_split INTEGER, -- that of the 'training' trial expected, if one is\n"
    "  UNIQUE (dataset, learner, setting)\n"
    ")",

    "CREATE TABLE trial ( -- only those that finished\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  entrant INTEGER NOT NULL REFERENCES entrant,\n"
    "  kind TEXT NOT NULL, -- 'test', or 'training' if tested on the rows trained on\n"
    "  split INTEGER NOT NULL, -- -1 for all rows\n"
    "  run INTEGER NOT NULL REFERENCES run,\n"
    "  seconds REAL, -- NULL if a leave-one-out shortcut gave it, without a model\n"
    "  choice INTEGER, -- the setting that tuning chose, from 0\n"
    "  choice_score REAL,\n"
    "  nodes REAL, leaves REAL, depth REAL, rules REAL, literals REAL, parameters REAL,\n"
    "  UNIQUE (entrant, kind, split)\n"
    ")",

    "CREATE TABLE block ( -- a trial's predictions, in order\n"
    "  trial INTEGER NOT NULL REFERENCES trial,\n"
    "  number INTEGER NOT NULL, -- from 0\n"
    "  predictions TEXT NOT NULL, -- JSON: each is [row,value] or [row,class,[probabilities]]\n"
    "  PRIMARY KEY (trial, number)\n"
    ")",

    "CREATE TABLE note ( -- what a trial had to tell the user\n"
    "  trial INTEGER NOT NULL REFERENCES trial,\n"
    "  number INTEGER NOT NULL, -- from 0\n"
    "  code TEXT,\n"
    "  text TEXT NOT NULL,\n"
    "  PRIMARY KEY (trial, number)\n"
    ") WITHOUT ROWID",

    "CREATE TRIGGER forget_dataset AFTER DELETE ON dataset BEGIN\n"
    "  DELETE FROM entrant WHERE dataset = old.id;\n"
    "  DELETE FROM split WHERE dataset = old.id;\n"
    "  DELETE FROM item WHERE dataset = old.id;\n"
    "  DELETE FROM class WHERE dataset = old.id;\n"
    "END",

    "CREATE TRIGGER forget_entrant AFTER DELETE ON entrant BEGIN\n"
    "  DELETE FROM trial WHERE entrant = old.id;\n"
    "END",

    "CREATE TRIGGER forget_trial AFTER DELETE ON trial BEGIN\n"
    "  DELETE FROM block WHERE trial = old.id;\n"
    "  DELETE FROM note WHERE trial = old.id;\n"
    "END",

    "CREATE VIEW trials AS\n"
    "SELECT t.id AS trial, d.name AS dataset, e.learner AS model, s.repeat, s.fold,\n"
    "  s.training_count, s.test_count, t.seconds,\n"
    "  (SELECT setting FROM (SELECT setting, row_number() OVER (ORDER BY id) - 1 AS place\n"
    "     FROM entrant WHERE dataset = d.id AND learner = e.learner AND setting <> '')\n"
    "   WHERE place = t.choice) AS chosen,\n"
    "  t.nodes, t.leaves, t.depth, t.rules, t.literals, t.parameters, t.run\n"
    "FROM trial t JOIN entrant e ON e.id = t.entrant JOIN dataset d ON d.id = e.dataset\n"
    "  JOIN split s ON s.dataset = d.id AND s.number = t.split\n"
    "WHERE t.kind = 'test' AND e.setting = ''",

    "CREATE VIEW predictions AS\n"
    "SELECT d.name AS dataset, e.learner AS model, t.split / d.folds AS repeat,\n"
    "  t.split % d.folds AS fold, i.source_row AS id, coalesce(a.name, i.actual) AS actual,\n"
    "  coalesce(c.name, json_extract(p.value, '$[1]')) AS predicted,\n"
    "  json_extract(p.value, '$[2]') AS probabilities, i.weight, i.cluster\n"
    "FROM dataset d CROSS JOIN entrant e ON e.dataset = d.id AND e.setting = ''\n"
    "  CROSS JOIN trial t ON t.entrant = e.id AND t.kind = 'test'\n"
    "  CROSS JOIN block b ON b.trial = t.id CROSS JOIN json_each(b.predictions) p\n"
    "  CROSS JOIN item i ON i.dataset = d.id AND i.row = json_extract(p.value, '$[0]')\n"
    "  LEFT JOIN class a ON a.dataset = d.id AND a.number = i.actual\n"
    "  LEFT JOIN class c ON c.dataset = d.id AND c.number = json_extract(p.value, '$[1]')",

    "CREATE VIEW progress AS\n"
    "SELECT d.name AS dataset, e.learner AS model,\n"
    "  sum((SELECT count(*) FROM trial t WHERE t.entrant = e.id\n"
    "         AND (t.kind = 'test' OR t.split = e.training_split))) AS finished,\n"
    "  sum(e.split_count + (e.training_split IS NOT NULL)) AS expected\n"
    "FROM entrant e JOIN dataset d ON d.id = e.dataset GROUP BY d.id, e.learner\n"
    "ORDER BY d.id, min(e.id)",

    NULL};

/* An external learner was NAME:command=..., which may hold a secret. Its hash takes its place. */
static const char *const version_2[] = {
    "UPDATE entrant SET definition = name || ':sha256=' || sha256(substr(definition, length(name) "
    "+ 2))"
    " FROM (SELECT id AS known, iif(setting = '', learner, setting) AS name FROM entrant)"
    " WHERE id = known AND instr(definition, name || ':command=') = 1",
    NULL};

const char *const *const store_migrations[STORE_VERSION] = {version_1, version_2};
