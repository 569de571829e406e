//! SQLite databases as data.

use std::io::Read;

use asset_registry::{Bytes, Key, Object, Value, reflect};
use rusqlite::Connection;
use rusqlite::config::DbConfig;
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;

use crate::media::Data;
use crate::{Input, Outcome, importer, limits};

/// Bytes of the file, and of its content with the column names that each row repeats.
const MOST_BYTES: u64 = 8 * limits::TEXT;
/// Where the header says how the file is written and read: 1 with a journal, 2 with a write-ahead log.
const VERSIONS: std::ops::Range<usize> = 18..20;
const HEADER_BYTES: usize = 100;

fn is_database(bytes: &[u8]) -> bool {
    bytes.starts_with(b"SQLite format 3\0") && bytes.len() >= HEADER_BYTES
}

/// An SQLite database under an extension that other programs use too.
#[importer(name = "std.sqlite-db", extensions("db"), accepts = is_database, folder = "Media/Data")]
fn read_db(input: &Input<'_>, data: &mut Data) -> Outcome {
    read_sqlite(input, data)
}

/// An SQLite database, as the rows of each table.
#[importer(
    name = "std.sqlite",
    extensions("sqlite", "sqlite3", "db3", "s3db"),
    folder = "Media/Data"
)]
fn read_sqlite(input: &Input<'_>, data: &mut Data) -> Outcome {
    let connection = open(input)?;
    let objects =
        objects(&connection).map_err(|cause| format!("its schema cannot be read: {cause}"))?;
    let mut reader = Reader { input, values: 0, bytes: 0 };
    let mut tables = Object::new();
    let mut row_count = 0;
    for (name, kind) in objects {
        match &*kind {
            "table" => {
                let rows = reader.table(&connection, &name)?;
                row_count += rows.len();
                tables.insert(&Key::new(&name), rows);
            }
            // A query may never end, or give another result each time.
            "view" => input.warn(format!("the view `{name}` is left out")),
            "virtual" => input.warn(format!("the virtual table `{name}` is left out")),
            // A shadow table is the storage of a virtual one.
            _ => {}
        }
    }
    input.fact("tables", tables.len());
    input.fact("rows", row_count);
    data.value = tables.into();
    Ok(())
}

/// A copy in memory, so that SQLite touches no file.
fn open(input: &Input<'_>) -> Outcome<Connection> {
    limits::check(input.size(), MOST_BYTES, "bytes")?;
    let bytes = input.bytes()?;
    if !is_database(bytes) {
        return Err("it is no SQLite 3 database, or is encrypted".into());
    }
    let mut header = bytes[..HEADER_BYTES].to_vec();
    if header[VERSIONS] == [2, 2] {
        input.warn("it has a write-ahead log, and changes that are still in its `-wal` file are left out; `PRAGMA journal_mode = DELETE` brings them in");
        // A database in memory cannot have such a log.
        header[VERSIONS].fill(1);
    }
    let mut connection = Connection::open_in_memory()?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, limits::TEXT as i32)?;
    let content = header.as_slice().chain(&bytes[HEADER_BYTES..]);
    connection.deserialize_read_exact(c"main", content, bytes.len(), true)?;
    connection.execute_batch("PRAGMA cell_size_check = ON")?;
    Ok(connection)
}

/// The name and kind of each table and view, by name, without SQLite's own.
fn objects(connection: &Connection) -> rusqlite::Result<Vec<(String, String)>> {
    let mut objects: Vec<(String, String)> = Vec::new();
    connection.pragma_query(Some("main"), "table_list", |row| {
        objects.push((row.get("name")?, row.get("type")?));
        Ok(())
    })?;
    objects.retain(|(name, _)| !name.starts_with("sqlite_"));
    objects.sort();
    Ok(objects)
}

/// Counts what has been read, since a generated column can be far larger than its file.
struct Reader<'a> {
    input: &'a Input<'a>,
    values: u64,
    bytes: u64,
}

impl Reader<'_> {
    fn table(&mut self, connection: &Connection, name: &str) -> Outcome<Vec<Value>> {
        let unreadable = |cause| format!("the table `{name}` cannot be read: {cause}");
        // Without an index, the rows come in the order of their ids.
        let query = format!("SELECT * FROM main.\"{}\" NOT INDEXED", name.replace('"', "\"\""));
        let mut statement = connection.prepare(&query).map_err(unreadable)?;
        let keys: Vec<Key> = statement.column_names().map(Key::new).collect();
        let mut found = statement.query([]).map_err(unreadable)?;
        let mut rows = Vec::new();
        while let Some(row) = found.next().map_err(unreadable)? {
            self.input.go_on()?;
            let mut fields = Object::new();
            for (column, key) in keys.iter().enumerate() {
                let cell = row.get_ref(column).map_err(unreadable)?;
                self.count(key, cell)?;
                let value = self.value(cell).map_err(|cause| {
                    let place = format!("row {}, column `{}`", rows.len() + 1, key.written());
                    format!("the table `{name}`, {place}: {cause}")
                })?;
                fields.insert(key, value);
            }
            rows.push(fields.into());
        }
        Ok(rows)
    }

    fn count(&mut self, key: &Key, cell: ValueRef<'_>) -> Outcome {
        self.values += 1;
        self.bytes += (key.written().len() + cell.as_bytes().map_or(0, <[u8]>::len)) as u64;
        limits::check(self.values, limits::VALUES, "values or more")?;
        Ok(limits::check(self.bytes, MOST_BYTES, "bytes or more in its rows")?)
    }

    fn value(&self, cell: ValueRef<'_>) -> Outcome<Value> {
        Ok(match cell {
            ValueRef::Null => Value::Null,
            ValueRef::Integer(number) => number.into(),
            ValueRef::Real(number) => number.into(),
            ValueRef::Text(text) => match str::from_utf8(text) {
                Ok(text) => text.into(),
                // SQLite stores whatever bytes a program gives it.
                Err(_) => self.input.decode(text)?.into(),
            },
            ValueRef::Blob(bytes) => reflect::to_value(&Bytes::from(bytes))?,
        })
    }
}
