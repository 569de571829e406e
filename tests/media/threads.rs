//! A private field must not take `Send` or `Sync` from a public type unnoticed.

use asset_import::graph::{Context, Evaluator};
use asset_import::{Export, Formats, Import, Input, Job, Report};
use asset_registry::pack::{BufferReader, Pack};
use asset_registry::resources::{Group, Handle, Loaded, Loading, Resources, WeakHandle};
use asset_registry::{
    Asset, Database, Entity, Error, FieldPath, Instance, Registry, Shared, Value,
};

const fn is_shareable<T: Send + Sync>() {}

const _: () = {
    is_shareable::<(Database, Registry, Error, Value, FieldPath, Pack, BufferReader)>();
    is_shareable::<(Shared<dyn Asset>, Instance<Entity>, Resources, Group)>();
    is_shareable::<(Handle<Entity>, WeakHandle<Entity>, Loading<Entity>, Loaded<'_, Entity>)>();
    is_shareable::<(Import, Export, Formats, Job, Report, Evaluator, Input<'_>, Context<'_>)>();
};
