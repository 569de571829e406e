//! Finds or creates each row's asset, and gives it its name, folder and prototypes.

use std::sync::Arc;

use foldhash::HashMap;

use super::export::{header_text, prototypes_in};
use super::heading::{Heading, loosely};
use super::import::{Column, Import, Target, is_note};
use super::sheet::{Kind, Row, Sheet, invalid};
use super::shield::unshielded_name;
use crate::database::resolved::Resolved;
use crate::{AssetId, Database, Error, ErrorKind, NewAsset, Result};

const SUMMARIES: [&str; 5] = ["total", "totals", "grandtotal", "sum", "average"];

impl Import<'_> {
    fn column_of(&self, heading: &Heading) -> Option<usize> {
        self.columns.iter().find(|column| column.heading == *heading).map(|column| column.index)
    }

    /// The text under a heading of the asset's identity or place, unless it is blank.
    fn text_under<'r>(&self, heading: &Heading, row: &'r Row) -> Option<&'r str> {
        let cell = row.cell(self.column_of(heading)?).filter(|cell| cell.kind != Kind::Unusable)?;
        Some(unshielded_name(&cell.text))
    }

    pub(super) fn targets<'s>(&mut self, db: &Database, sheet: &'s Sheet) -> Vec<Target<'s>> {
        let (top, id_column) = (&sheet.rows[0], self.column_of(&Heading::Id));
        let mut by_case: HashMap<String, AssetId> =
            db.index().entries.keys().map(|id| (id.as_str().to_lowercase(), id.clone())).collect();
        let (mut targets, mut numbers) = (Vec::new(), HashMap::default());
        for row in &sheet.rows[1..] {
            let mut cells = row
                .cells
                .iter()
                .filter(|(index, _)| top.cell(*index).is_none_or(|it| !is_note(&it.text)));
            let repeats_headings =
                row.cells.iter().map(|it| &it.1.text).eq(top.cells.iter().map(|it| &it.1.text));
            let first = id_column.and_then(|it| row.cell(it)).unwrap_or(&row.cells[0].1);
            let is_comment = is_note(&first.text);
            if repeats_headings || is_comment || cells.clone().next().is_none() {
                continue;
            }
            if let Some((index, _)) = cells.find(|(index, _)| top.cell(*index).is_none()) {
                let message =
                    "this cell has no heading; give it one, which starts with `#` for notes";
                self.fail(row, Some(*index), invalid(message));
            }
            let id =
                self.text_under(&Heading::Id, row).ok_or_else(|| invalid("the row needs an id"));
            let target = id.and_then(|id| match numbers.insert(id, row.number) {
                Some(other) => Err(Error::new(
                    ErrorKind::Duplicate,
                    format!("row {other} has the id `{id}` too"),
                )),
                None => {
                    Ok(Target { row, id: id.into(), old: self.existing(db, id, &mut by_case)? })
                }
            });
            // A note or a sum below a table must not become an asset.
            let is_footer = |it: &Target<'_>| {
                let is_prose = row.width == 1 || it.id.as_str().contains(' ');
                let is_alone = row.cells.len() == 1 && top.cells.len() > 1;
                it.old.is_none()
                    && ((is_alone && is_prose) || SUMMARIES.contains(&&*loosely(it.id.as_str())))
            };
            match target {
                Ok(target) if is_footer(&target) => {
                    let message = "this looks like a note or a sum; start it with `#`, or create the asset with `asset new` first";
                    self.fail(row, id_column, invalid(message));
                }
                Ok(target) => targets.push(target),
                Err(error) => self.fail(row, id_column, error),
            }
        }
        targets
    }

    fn existing(
        &self,
        db: &Database,
        id: &str,
        by_case: &mut HashMap<String, AssetId>,
    ) -> Result<Option<Arc<Resolved>>> {
        if db.index().entries.contains_key(id) {
            return self.of_the_type(db, id).map(Some);
        }
        // Spreadsheets capitalise what is typed.
        let twin = by_case.insert(id.to_lowercase(), id.into());
        twin.map_or(Ok(None), |twin| {
            Err(invalid(format!("no asset has the id `{id}`; did you mean `{twin}`?")))
        })
    }

    fn of_the_type(&self, db: &Database, id: &str) -> Result<Arc<Resolved>> {
        let asset = db.resolve(id)?;
        if asset.type_name == self.type_name {
            return Ok(Arc::clone(asset));
        }
        let message = format!("`{id}` is a `{}`, not a `{}`", asset.type_name, self.type_name);
        Err(Error::new(ErrorKind::WrongType, message))
    }

    /// Returns the rows that have an asset then. A prototype may stand below its descendants.
    pub(super) fn create_missing<'s>(
        &mut self,
        db: &mut Database,
        targets: Vec<Target<'s>>,
    ) -> Vec<Target<'s>> {
        const PROTOTYPE: Heading = Heading::Header("prototype");
        let (mut done, mut waiting): (Vec<_>, Vec<_>) =
            targets.into_iter().partition(|it| it.old.is_some());
        while !waiting.is_empty() && self.has_room() {
            let parent = |it: &Target<'_>| {
                prototypes_in(self.text_under(&PROTOTYPE, it.row)?).into_iter().next()
            };
            let all: Vec<_> = waiting.into_iter().map(|target| (parent(&target), target)).collect();
            let is_ready = |it: &Option<AssetId>| {
                it.as_ref().is_none_or(|id| db.index().entries.contains_key(id))
            };
            let is_stuck = !all.iter().any(|(parent, _)| is_ready(parent));
            let (now, later): (Vec<_>, Vec<_>) =
                all.into_iter().partition(|(it, _)| is_stuck || is_ready(it));
            waiting = later.into_iter().map(|(_, target)| target).collect();
            for (parent, target) in now {
                let new = NewAsset::default().id(target.id.clone());
                let (column, created) = match &parent {
                    _ if !self.has_room() => break,
                    Some(id) => (
                        PROTOTYPE,
                        self.of_the_type(db, id.as_str()).and_then(|_| db.derive(id, new)),
                    ),
                    None => (Heading::Id, db.add_new(&self.type_name, new)),
                };
                match created {
                    Ok(_) => done.push(target),
                    Err(error) => self.fail(target.row, self.column_of(&column), error),
                }
            }
        }
        done
    }

    /// A blank cell changes nothing here, except for a category beside a group.
    pub(super) fn apply_header(&mut self, db: &mut Database, Target { row, id, .. }: &Target<'_>) {
        let Ok(placed) = db.index().placed(id.as_str()) else { return };
        let header = &placed.document.header;
        let text = |key| self.text_under(&Heading::Header(key), row);
        let changed = |key| text(key).filter(|it| *it != header_text(header, key));
        let has_category =
            self.column_of(&Heading::Header("category")).is_some_and(|it| it < row.width);
        let category = text("category").or(text("group").filter(|_| has_category).and(Some("")));
        let [old_group, old_category] = ["group", "category"].map(|key| header_text(header, key));
        let folder = [text("group").unwrap_or(&old_group), category.unwrap_or(&old_category)];
        let outcomes = [
            ("name", changed("name").map(|name| db.rename(id, name))),
            ("prototype", changed("prototype").map(|ids| db.reparent(id, &prototypes_in(ids)))),
            (
                "group",
                (folder != [&old_group, &old_category])
                    .then(|| db.move_to_folder(id, &folder.join("/"))),
            ),
        ];
        for (key, outcome) in outcomes {
            if let Some(Err(error)) = outcome {
                self.fail(row, self.column_of(&Heading::Header(key)), error);
            }
        }
        let is_header = |column: &&Column| matches!(column.heading, Heading::Header(_));
        let cells = self
            .columns
            .iter()
            .filter(is_header)
            .filter_map(|it| Some((it.index, row.cell(it.index)?)));
        for (index, cell) in
            cells.filter(|(_, cell)| cell.kind == Kind::Unusable).collect::<Vec<_>>()
        {
            self.fail(row, Some(index), invalid(&*cell.text));
        }
    }
}
