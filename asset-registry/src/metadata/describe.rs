//! Builds the metadata of a linked type from its descriptor.

use asset_core::__private::{
    FieldOption, Kind, Make, Parts, Record, Style, Tagging, TypeOption, VariantOption, Variants,
    create, create_field, saved_records, to_value,
};

use super::inner_types::{add_inner_types, only_field};
use super::words::in_words;
use super::*;
use crate::guard::guarded;
use crate::registry::inherited::{self, Role};
use crate::{Click, Descriptor, Reflect, Value};

pub(crate) fn display_name(descriptor: &Descriptor) -> String {
    let own = descriptor.options.iter().find_map(|option| match option {
        TypeOption::DisplayName(name) => Some(name.to_string()),
        _ => None,
    });
    let name = own.unwrap_or_else(|| {
        in_words(descriptor.source.map_or(descriptor.base_name, |it| it.identifier))
    });
    descriptor.argument_names().map_or(name.clone(), |arguments| format!("{name} ({arguments})"))
}

pub(crate) fn crate_name(descriptor: &Descriptor) -> &'static str {
    descriptor.source.and_then(|source| source.module.split("::").next()).unwrap_or_default()
}

pub(crate) fn type_info(descriptor: &'static Descriptor) -> TypeInfo {
    let mut info = declared(descriptor);
    add_inner_types(&mut info, descriptor);
    info
}

/// The metadata without what must be traced, and without inner types.
pub(super) fn declared(descriptor: &'static Descriptor) -> TypeInfo {
    let supertypes = &descriptor.lineage()[1..];
    let name = |above: &&Descriptor| above.name().into_owned();
    let is_trait = matches!(descriptor.kind, Kind::Trait);
    let mut info = TypeInfo {
        name: descriptor.name().into_owned(),
        aliases: crate::registry::aliases(descriptor).map(Into::into).collect(),
        display_name: display_name(descriptor),
        crate_name: crate_name(descriptor).to_owned(),
        supertypes: supertypes.iter().map(name).collect(),
        implements: supertypes.iter().filter(|it| descriptor.fits_box_of(it)).map(name).collect(),
        has_default: descriptor.default.is_some(),
        default: saved(descriptor, || create(descriptor)),
        prototype: inherited::prototype(descriptor),
        has_init: inherited::has_init(descriptor),
        is_shared: inherited::is_shared(descriptor),
        is_common: !is_trait && !inherited::annotations(descriptor, Role::Common).is_empty(),
        handles_single_click: inherited::click(descriptor, Click::Single).is_some(),
        handles_double_click: inherited::click(descriptor, Click::Double).is_some(),
        selector: descriptor.annotations.selector.map(|selector| SelectorInfo {
            name: selector.name.map_or_else(|| display_name(descriptor), str::to_owned),
            filter: selector.filter.map_or(descriptor, |filter| filter()).name().into_owned(),
        }),
        actions: actions(descriptor),
        constraint: Constraint::of(descriptor),
        ..TypeInfo::default()
    };
    match &descriptor.kind {
        _ if info.constraint.is_some() => {
            (info.layout, info.fields) =
                (Layout::Newtype, only_field(Shape::unconstrained(descriptor)))
        }
        Kind::Struct(record) => {
            (info.layout, info.fields) = (layout(record), fields(descriptor, record))
        }
        Kind::Enum(all) => {
            (info.layout, info.variants) = (Layout::Enum, variants(descriptor, all));
            info.is_converted = all.has_untagged();
        }
        Kind::Trait => info.layout = Layout::Trait,
        _ => info.layout = Layout::Opaque,
    }
    for option in descriptor.options {
        match *option {
            TypeOption::Uuid(uuid) => info.uuid = Some(uuid.into()),
            TypeOption::Help(help) => info.help = help.into(),
            TypeOption::Attribute(make) => info.attributes.extend(attribute(descriptor, make)),
            TypeOption::Extension(extension) => info.extension = Some(extension.into()),
            TypeOption::CreateNew(group) => {
                info.create_new = true;
                info.default_group = (!group.is_empty()).then(|| group.into());
            }
            TypeOption::FileFormat(format) => info.file_formats.push(format.extension.into()),
            TypeOption::Notation(notation) => info.slots.0 = Some(notation.slots),
            TypeOption::Build(_) => info.has_build_step = true,
            TypeOption::NoGenericEditor => info.no_generic_editor = true,
            TypeOption::Validate(_) => info.has_validation = true,
            TypeOption::Version(version @ 2..) => info.version = Some(version),
            TypeOption::Migrate(from, _) => info.migrations.push(from),
            TypeOption::Tagging(Tagging::Internal(tag)) => info.tag = Some(tag.into()),
            TypeOption::Tagging(Tagging::Adjacent(keys)) => {
                [info.tag, info.content] = keys.map(|key| Some(key.into()))
            }
            TypeOption::Tagging(Tagging::Untagged) | TypeOption::ReadAs(_) => {
                info.is_converted = true
            }
            _ => {}
        }
    }
    let plugin = descriptor.annotations.plugin.and_then(|it| it.attribute);
    info.attributes.extend(plugin.and_then(|make| attribute(descriptor, make)));
    info.migrations.sort_unstable();
    info
}

pub(crate) fn actions(descriptor: &'static Descriptor) -> Vec<ActionInfo> {
    let describe = |(_, action): (_, &asset_core::__private::Action)| ActionInfo {
        name: action.name.into(),
        label: action.label.map_or_else(|| in_words(action.name), str::to_owned),
        help: action.help.into(),
        editor_menu: action.editor_menu,
        game_menu: action.game_menu,
        button: action.button,
    };
    inherited::actions(descriptor).into_iter().map(describe).collect()
}

/// What `make` gives, as data. A `Default` that panics leaves the metadata without a default, and
/// is reported when a value is really needed.
fn saved(owner: &Descriptor, make: impl FnOnce() -> Option<Box<dyn Reflect>>) -> Option<Value> {
    guarded(owner, "a default", || to_value((&*make()?).into()).ok()).ok()?
}

fn attribute(owner: &Descriptor, make: Make) -> Option<Attribute> {
    let made = guarded(owner, "an attribute", make).ok()?;
    let type_name = made.descriptor().name().into_owned();
    Some(Attribute { type_name, value: saved(owner, || Some(made))? })
}

fn layout(record: &Record) -> Layout {
    match record.style {
        Style::Named => Layout::Struct,
        Style::Tuple | Style::Anonymous | Style::Array => Layout::Tuple,
        Style::Newtype | Style::Transparent => Layout::Newtype,
        Style::Unit => Layout::Unit,
    }
}

fn variants(owner: &Descriptor, all: &Variants) -> Vec<VariantInfo> {
    let describe = |(index, record): (usize, &Record)| {
        let new = || {
            let parts = (0..record.len()).map(|field| create_field(record, field));
            Some(owner.assemble(&mut Parts::of(index, parts.collect::<Option<_>>()?)))
        };
        let mut info = VariantInfo {
            name: all.names[index].into(),
            layout: layout(record),
            fields: fields(owner, record),
            default: saved(owner, new),
            ..VariantInfo::default()
        };
        let (mut identifier, mut display_name) = (all.names[index], None);
        for option in all.options(index) {
            match *option {
                VariantOption::Identifier(own) => identifier = own,
                VariantOption::Alias(alias) => info.aliases.push(alias.into()),
                VariantOption::DisplayName(name) => display_name = Some(name.into()),
                VariantOption::Help(help) => info.help = help.into(),
                VariantOption::Other => info.is_other = true,
                _ => {}
            }
        }
        VariantInfo { display_name: display_name.unwrap_or_else(|| in_words(identifier)), ..info }
    };
    saved_records(owner).map(describe).collect()
}

fn fields(owner: &Descriptor, record: &Record) -> Vec<FieldInfo> {
    (0..record.len()).map(|index| field(owner, record, index)).collect()
}

fn field(owner: &Descriptor, record: &Record, index: usize) -> FieldInfo {
    let descriptor = record.types[index]();
    let mut info = FieldInfo {
        name: record.names[index].into(),
        display_name: in_words(record.names[index]),
        shape: Shape::of(descriptor),
        key: record.list_key(index).map(Into::into),
        range: limits::range(record, index),
        ..FieldInfo::default()
    };
    // `Identifier` comes before `DisplayName`, so the user's choice wins.
    for option in record.options(index) {
        match *option {
            FieldOption::Identifier(identifier) => info.display_name = in_words(identifier),
            FieldOption::DisplayName(name) => info.display_name = name.into(),
            FieldOption::Alias(alias) => info.aliases.push(alias.into()),
            FieldOption::Help(help) => info.help = help.into(),
            FieldOption::Base => info.is_base = true,
            FieldOption::Required => info.required = true,
            FieldOption::Flatten => info.is_flattened = true,
            FieldOption::Default(make) => info.default = saved(owner, || Some(make())),
            FieldOption::Step(step) => info.step = Some(limits::number(step, descriptor)),
            FieldOption::Unit(unit) => info.unit = Some(unit.into()),
            FieldOption::Section(section) => info.section = Some(section.into()),
            FieldOption::Widget(name) => {
                info.widget = crate::reflect::from_value(&name.into()).ok()
            }
            FieldOption::Load(name) => info.load = crate::reflect::from_value(&name.into()).ok(),
            FieldOption::ReadOnly => info.read_only = true,
            FieldOption::Hidden => info.hidden = true,
            FieldOption::VisibleIf(_) => info.visible_if = Some(Visibility::Method),
            FieldOption::VisibleIfField(name) => {
                info.visible_if = Some(Visibility::Field { name: name.into() });
            }
            FieldOption::OnChange(_) => info.has_on_change = true,
            FieldOption::Validate(_) => info.has_validation = true,
            FieldOption::Component(label) => {
                info.child_nodes = Some(ChildNodes::Component { label: label.into() });
            }
            FieldOption::ComponentList(label) => {
                info.child_nodes = Some(ChildNodes::ComponentList { label: label.into() });
            }
            FieldOption::Allowed(allowed) => info.allowed.push(allowed().name().into_owned()),
            FieldOption::Attribute(make) => info.attributes.extend(attribute(owner, make)),
            _ => {}
        }
    }
    info
}
