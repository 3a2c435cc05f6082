const TERMS = `fts5(words, tokenize = 'porter ascii', content = '', contentless_delete = 1)`

/** A change to how text becomes terms or passages needs a migration that empties the tables. A pass then fills them. */
export const INDEX_LAYOUT = {
  migrations: [
    `CREATE TABLE sessions (
       key INTEGER PRIMARY KEY,
       id TEXT NOT NULL UNIQUE,
       passages INTEGER NOT NULL,
       revision TEXT,
       title TEXT,
       cwd TEXT,
       duty TEXT
     ) STRICT;
     CREATE TABLE passages (row INTEGER PRIMARY KEY, text TEXT NOT NULL) STRICT;
     CREATE VIRTUAL TABLE terms USING ${TERMS};`,

    `DROP TABLE sessions;
     DROP TABLE passages;
     DROP TABLE terms;
     CREATE TABLE sessions (
       key INTEGER PRIMARY KEY,
       id TEXT NOT NULL UNIQUE,
       prose INTEGER NOT NULL,
       work INTEGER NOT NULL,
       askers TEXT NOT NULL,
       revision TEXT,
       title TEXT,
       cwd TEXT,
       duty TEXT
     ) STRICT;
     CREATE TABLE prose_blocks (id INTEGER PRIMARY KEY, packed BLOB NOT NULL) STRICT;
     CREATE TABLE work_blocks (id INTEGER PRIMARY KEY, packed BLOB NOT NULL) STRICT;
     CREATE VIRTUAL TABLE prose_terms USING ${TERMS};
     CREATE VIRTUAL TABLE work_terms USING ${TERMS};`,
  ],
}
