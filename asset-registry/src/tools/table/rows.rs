//! Finds or creates each row's asset, and gives it its name, folder and prototypes.

use std::sync::Arc;

use foldhash::HashMap;

use super::export::{header_text, prototypes_in};
use super::heading::{Heading, loosely};
use super::import::{Column, Import, Target, is_note};
use super::sheet::{Kind, Row, Sheet, invalid};
use super::shield::unshielded_name;
use crate::resolve::Resolved;
use crate::workspace::Workspace;
use crate::{AssetId, Error, ErrorKind, NewAsset, Result};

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

    pub(super) fn targets<'s>(
        &mut self,
        workspace: &Workspace,
        sheet: &'s Sheet,
    ) -> Vec<Target<'s>> {
        let top = &sheet.rows[0];
        let id_column = self.column_of(&Heading::Id);
        let mut by_case: HashMap<String, AssetId> =
            workspace.snapshot().ids().map(|id| (id.as_str().to_lowercase(), id.clone())).collect();
        let mut targets = Vec::new();
        let mut numbers = HashMap::default();
        for row in &sheet.rows[1..] {
            let mut cells = row.cells.iter().filter(|(index, _)| {
                top.cell(*index).is_none_or(|heading| !is_note(&heading.text))
            });
            let repeats_headings = row
                .cells
                .iter()
                .map(|cell| &cell.1.text)
                .eq(top.cells.iter().map(|cell| &cell.1.text));
            let first = id_column.and_then(|column| row.cell(column)).unwrap_or(&row.cells[0].1);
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
                None => Ok(Target {
                    row,
                    id: id.into(),
                    old: self.existing(workspace, id, &mut by_case)?,
                }),
            });
            // A note or a sum below a table must not become an asset.
            let is_footer = |target: &Target<'_>| {
                let is_prose = row.width == 1 || target.id.as_str().contains(' ');
                let is_alone = row.cells.len() == 1 && top.cells.len() > 1;
                target.old.is_none()
                    && ((is_alone && is_prose)
                        || SUMMARIES.contains(&&*loosely(target.id.as_str())))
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
        workspace: &Workspace,
        id: &str,
        by_case: &mut HashMap<String, AssetId>,
    ) -> Result<Option<Arc<Resolved>>> {
        if workspace.snapshot().contains(id.as_ref()) {
            return self.of_the_type(workspace, id).map(Some);
        }
        // Spreadsheets capitalise what is typed.
        let twin = by_case.insert(id.to_lowercase(), id.into());
        twin.map_or(Ok(None), |twin| {
            Err(invalid(format!("no asset has the id `{id}`; did you mean `{twin}`?")))
        })
    }

    fn of_the_type(&self, workspace: &Workspace, id: &str) -> Result<Arc<Resolved>> {
        let asset = workspace.resolver.resolve(id)?;
        if asset.type_name == self.type_name {
            return Ok(Arc::clone(asset));
        }
        let message = format!("`{id}` is a `{}`, not a `{}`", asset.type_name, self.type_name);
        Err(Error::new(ErrorKind::WrongType, message))
    }

    /// Returns the rows that have an asset then. A prototype may stand below its descendants.
    pub(super) fn create_missing<'s>(
        &mut self,
        workspace: &mut Workspace,
        targets: Vec<Target<'s>>,
    ) -> Vec<Target<'s>> {
        const PROTOTYPE: Heading = Heading::Header("prototype");
        let (mut done, mut waiting): (Vec<_>, Vec<_>) =
            targets.into_iter().partition(|target| target.old.is_some());
        while !waiting.is_empty() && self.has_room() {
            let parent = |target: &Target<'_>| {
                prototypes_in(self.text_under(&PROTOTYPE, target.row)?).into_iter().next()
            };
            let all: Vec<_> = waiting.into_iter().map(|target| (parent(&target), target)).collect();
            let is_ready = |parent: &Option<AssetId>| {
                parent.as_ref().is_none_or(|id| workspace.snapshot().contains(id.as_ref()))
            };
            let is_stuck = !all.iter().any(|(parent, _)| is_ready(parent));
            let (now, later): (Vec<_>, Vec<_>) =
                all.into_iter().partition(|(parent, _)| is_stuck || is_ready(parent));
            waiting = later.into_iter().map(|(_, target)| target).collect();
            for (parent, target) in now {
                let new = NewAsset::default().id(target.id.clone());
                let (column, created) = match &parent {
                    _ if !self.has_room() => break,
                    Some(id) => (
                        PROTOTYPE,
                        self.of_the_type(workspace, id.as_str())
                            .and_then(|_| workspace.derive(id, new)),
                    ),
                    None => (Heading::Id, workspace.add_new(&self.type_name, new)),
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
    pub(super) fn apply_header(
        &mut self,
        workspace: &mut Workspace,
        Target { row, id, .. }: &Target<'_>,
    ) {
        let Ok(placed) = workspace.resolver.placed(id.as_str()) else { return };
        let header = &placed.document.header;
        let text = |key| self.text_under(&Heading::Header(key), row);
        let changed = |key| text(key).filter(|text| *text != header_text(header, key));
        let has_category =
            self.column_of(&Heading::Header("category")).is_some_and(|column| column < row.width);
        let category = text("category").or(text("group").filter(|_| has_category).and(Some("")));
        let [old_group, old_category] = ["group", "category"].map(|key| header_text(header, key));
        let folder = [text("group").unwrap_or(&old_group), category.unwrap_or(&old_category)];
        let outcomes = [
            ("name", changed("name").map(|name| workspace.rename(id, name))),
            (
                "prototype",
                changed("prototype").map(|ids| workspace.reparent(id, &prototypes_in(ids))),
            ),
            (
                "group",
                (folder != [&old_group, &old_category])
                    .then(|| workspace.move_to_folder(id, &folder.join("/"))),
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
            .filter_map(|column| Some((column.index, row.cell(column.index)?)));
        for (index, cell) in
            cells.filter(|(_, cell)| cell.kind == Kind::Unusable).collect::<Vec<_>>()
        {
            self.fail(row, Some(index), invalid(&*cell.text));
        }
    }
}
