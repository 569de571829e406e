//! From a project to a pack, and from packs to a database.

pub(crate) mod buffers;
mod build;
mod mount;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::imported::{MERGES, with_layer};
use super::index::BUILT_IN;
use super::references::Purpose;
use super::resolved::Resolved;
use super::{Database, Search};
use crate::format::FORMAT;
use crate::inherit::{stamped, walk_deep};
use crate::metadata::{Shape, TypeInfo};
use crate::pack::{PackOptions, PackReport, Writer};
use crate::store::document::Document;
use crate::store::header::Header;
use crate::{AssetId, Error, ErrorKind, Problem, Result, Severity, Value, reflect};

impl Database {
    /// Writes the content, with its unsaved edits, as one file that needs no other.
    ///
    /// The same content gives the same bytes. If [`check`](Self::check) has errors about what would
    /// be packed, those are the error. After any error `file` is as it was.
    pub fn pack(&self, file: impl AsRef<Path>, options: &PackOptions) -> Result<PackReport> {
        self.check_is_project()?;
        let file = file.as_ref();
        if file.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) {
            return Err(Error::new(
                ErrorKind::Invalid,
                "a pack is no JSON; give it another extension",
            )
            .in_file(file));
        }
        let (reached, ids) = self.chosen(options)?;
        let is_relevant = |it: &Problem| it.error.asset().is_none_or(|id| ids.contains(id));
        let (errors, mut warnings): (Vec<_>, _) = self
            .check()
            .into_iter()
            .filter(is_relevant)
            .partition(|it| it.severity == Severity::Error);
        Error::unless_empty(errors.into_iter().map(|it| it.error))?;
        let prepared = self.prepared(&ids, &options.platform, &mut warnings)?;
        // What was only needed to prepare them is left out.
        let (reached, ids) =
            prepared.as_ref().map_or(Ok((reached, ids)), |it| it.chosen(options))?;
        let content = prepared.as_ref().unwrap_or(self);
        let built = content.built(&reached, &options.platform)?;
        let content = built.as_ref().unwrap_or(content);

        let mut packages: Vec<_> =
            self.packages().into_iter().map(|it| (it.name, it.is_hidden)).collect();
        packages.retain(|(name, _)| options.packages.is_empty() || options.packages.contains(name));
        if ids.iter().any(|id| self.is_built_in(id))
            && packages.iter().all(|(name, _)| name != BUILT_IN)
        {
            packages.push((BUILT_IN.to_owned(), true));
        }
        let mut writer = Writer::create(file, &options.seals)?;
        let (mut buffers, mut types) = (BTreeMap::new(), BTreeSet::new());
        for id in &ids {
            let (asset, package) = (content.resolve(id.as_str())?, content.info(id)?.package);
            let packed = content.packed_file(asset)?;
            types.extend(content.types_in(asset));
            buffers.extend(
                buffers::named_in(&packed)
                    .into_iter()
                    .map(|(hash, buffer)| (*hash.as_bytes(), buffer)),
            );
            writer.asset(
                id,
                packages.iter().position(|(name, _)| *name == package).unwrap_or_default(),
                &packed,
            )?;
        }
        for (hash, buffer) in buffers {
            // Text that only looks like a buffer has no data. `check` has seen to the real ones.
            match self.open_buffer(&buffer) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                opened => writer.buffer(hash.into(), opened?)?,
            }
        }
        let project = reflect::to_value(&self.index().settings.project)?;
        let package = |(name, is_hidden): &(String, bool)| {
            Value::object([("name", name.as_str().into()), ("hidden", (*is_hidden).into())])
        };
        let facts = [
            ("platform", options.platform.as_str().into()),
            ("packages", packages.iter().map(package).collect()),
            ("groups", project["groups"].clone()),
            (
                "roots",
                self.roots().iter().filter(|id| ids.contains(*id)).map(AssetId::as_str).collect(),
            ),
            ("types", self.saved_types(types)?),
        ];
        let strict = self.is_strict().then(|| ("strict", true.into()));
        Ok(PackReport {
            info: writer.finish(Value::object(facts.into_iter().chain(strict)))?,
            warnings,
        })
    }

    /// All that the chosen assets use, and the part of it that lies in the chosen packages.
    fn chosen(&self, options: &PackOptions) -> Result<(BTreeSet<AssetId>, BTreeSet<AssetId>)> {
        options.packages.iter().try_for_each(|name| self.package(name).map(drop))?;
        let is_chosen =
            |package: &String| options.packages.is_empty() || options.packages.contains(package);
        self.by_the_files(|_| {
            let all = || {
                self.search(&Search::all().with_hidden())
                    .into_iter()
                    .filter(|it| is_chosen(&it.package) && !self.is_built_in(&it.id))
            };
            options.roots.iter().flatten().try_for_each(|id| self.info(id).map(drop))?;
            let roots = options
                .roots
                .clone()
                .unwrap_or_else(|| all().map(|it| it.id).chain(self.roots()).collect());
            let (mut reached, index) = (self.reached_from(roots, Purpose::Pack), self.index());
            reached.retain(|id| index.entries.contains_key(id));
            let own = reached.iter().filter(|id| {
                let location = &index.entries[*id].location;
                index.is_built_in(location) || is_chosen(&index.package(location).name)
            });
            let own = own.cloned().collect();
            Ok((reached, own))
        })
    }

    fn is_built_in(&self, id: &AssetId) -> bool {
        let index = self.index();
        index.entries.get(id).is_some_and(|it| index.is_built_in(&it.location))
    }

    /// An asset's own layer, in today's notation and versions as far as this program knows them.
    fn packed_file(&self, asset: &Resolved) -> Result<Value> {
        let header = Header {
            type_name: Some(asset.type_name.as_str().into()),
            source: None,
            data_file: None,
            ..asset.document.header.clone()
        };
        let (stated, guide) = (asset.document.versions(), asset.guide(&self.registry));
        let (data, versions) = match &asset.blocked_by {
            _ if asset.lacks_loader => return self.check_up_to_date(asset).map(|()| Value::Null),
            Some(_) => {
                (asset.document.data().cloned(), Some(stated.clone()).filter(|it| !it.is_null()))
            }
            None => (
                asset.own.clone(),
                stamped(stated, asset.own.as_ref(), asset.inherited.as_ref(), guide),
            ),
        };
        // The importer's record names files on the artist's machine.
        let import = asset.document.import();
        let record = Value::object(import.get(MERGES).map(|it| (MERGES, it.clone())));
        let import = import.get("data").map(|_| with_layer(record, |key| import.get(key).cloned()));
        let mut file = Document::new(header).with_import(import).with_data(data, versions)?.file;
        file.as_object_mut().and_then(|it| it.remove("format"));
        Ok(file)
    }

    /// The names of the known types that an asset has values of.
    fn types_in(&self, asset: &Resolved) -> BTreeSet<String> {
        let mut found = BTreeSet::from([asset.type_name.clone()]);
        walk_deep(
            &asset.complete(&self.registry),
            None,
            asset.guide(&self.registry),
            &mut |node| {
                let types = node.guide.newtypes().chain(node.guide.type_info(&node.tags));
                let types = types.filter(|info| !info.is_inner());
                found.extend(
                    types
                        .filter(|it| !found.contains(&it.name))
                        .map(|it| it.name.clone())
                        .collect::<Vec<_>>(),
                );
                true
            },
        );
        found
    }

    /// These types and those that they mention, for tools. Others would make the pack depend on what is linked.
    fn saved_types(&self, names: BTreeSet<String>) -> Result<Value> {
        let (mut waiting, mut found) = (Vec::from_iter(names), BTreeMap::<&str, &TypeInfo>::new());
        while let Some(name) = waiting.pop() {
            let Some(info) =
                self.registry.find(&name).filter(|it| found.insert(&it.name, it).is_none())
            else {
                continue;
            };
            waiting.extend(info.stands_for.clone());
            let shapes =
                info.all_fields().flat_map(|field| field.traced.iter().chain([&field.shape]));
            shapes.chain(&info.traced).for_each(|shape| mentioned(shape, &mut waiting));
        }
        found.retain(|name, info| *name != crate::entity::ENTITY && !info.is_inner());
        let types =
            found.into_values().map(|info| reflect::to_value(info)).collect::<Result<_, _>>()?;
        Ok(Value::object([("format", FORMAT.into()), ("types", types)]))
    }
}

fn mentioned(shape: &Shape, names: &mut Vec<String>) {
    match shape {
        Shape::Named { name } => names.push(name.clone()),
        Shape::Option { content: item }
        | Shape::List { item }
        | Shape::Set { item }
        | Shape::Array { item, .. } => mentioned(item, names),
        Shape::Map { key, item } => [key, item].into_iter().for_each(|it| mentioned(it, names)),
        Shape::Tuple { items } => items.iter().for_each(|it| mentioned(it, names)),
        _ => {}
    }
}
