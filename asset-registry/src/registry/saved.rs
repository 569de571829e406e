//! Metadata as the text of `asset-types.json`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Registry;
use super::table::Table;
use crate::format::{FORMAT, check_format};
use crate::metadata::TypeInfo;
use crate::{Error, ErrorKind, Result, Value, reflect};

fn entries(saved: &Value) -> Result<&[Value]> {
    check_format(saved)?;
    let entries = saved["types"].as_list();
    entries.ok_or_else(|| Error::new(ErrorKind::Invalid, "expected an object with a list `types`"))
}

impl Registry {
    /// The metadata of every type, in the format of `asset-types.json`.
    pub fn export_types(&self) -> Result<Value> {
        self.export_over(None, |_| true)
    }

    /// Adds the types that `saved` describes and this registry lacks. They have all their
    /// metadata, but no methods and no Rust values.
    pub fn import_types(&mut self, saved: &Value) -> Result<()> {
        let mut all = self.0.saved();
        for (index, entry) in entries(saved)?.iter().enumerate() {
            if entry["name"].as_str().is_none_or(|name| self.0.find(name).is_none()) {
                let info = reflect::from_value::<TypeInfo>(entry);
                all.push(Arc::new(info.map_err(|error| error.within(index).within("types"))?));
            }
        }
        self.0 = Arc::new(Table::new(self.0.linked().collect(), all)?);
        Ok(())
    }

    /// Like `export_types`, but the entries of `old` for types that are not linked stay as they are.
    pub(crate) fn export_over(
        &self,
        old: Option<&Value>,
        is_wanted: fn(&TypeInfo) -> bool,
    ) -> Result<Value> {
        let mut all = BTreeMap::new();
        for entry in old.map(entries).transpose()?.unwrap_or_default() {
            let name = entry["name"].as_str().unwrap_or_default();
            if !self.is_linked(name) {
                all.insert(name, entry.clone());
            }
        }
        for info in self.types().filter(|info| is_wanted(info)) {
            if !all.contains_key(&*info.name) {
                all.insert(&info.name, reflect::to_value(info)?);
            }
        }
        Ok(Value::object([("format", FORMAT.into()), ("types", all.into_values().collect())]))
    }
}
