//! The annotated type and the keys on it.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, LitStr, Path, Token, Type, WherePredicate};

use super::field::{self, Record, Rules};
use super::serde_attributes::{Conversions, SerdeContainer, TwoWays};
use super::variant::{self, Variant};
use super::{editor, naming, shipping, version};
use crate::parse::argument::{Argument, Keys, arguments_of};
use crate::parse::case::Case;
use crate::parse::help;
use crate::parse::mistakes::Mistakes;

pub const KEYS: Keys = Keys {
    place: "on a type",
    once: &[
        "name",
        "uuid",
        "display_name",
        "serde",
        "default",
        "opt_in",
        "transparent",
        "rename_all",
        "extension",
        "create_new",
        "generic_editor",
        "version",
        "shared",
        "on_attach",
        "on_load",
        "build",
        "bound",
        "crate",
    ],
    repeatable: &["alias", "implements", "validate", "attr", "migrate_from", "file_format"],
};

pub struct Container<'a> {
    pub input: &'a DeriveInput,
    pub name: String,
    pub crate_path: Option<Path>,
    pub body: Body<'a>,
    /// Expressions of type `TypeOption`.
    pub options: Vec<TokenStream>,
    pub conversions: Conversions,
    pub promises_default: bool,
    pub implements_traits: bool,
    pub bounds: Option<Vec<WherePredicate>>,
    /// One of the framework's own metadata types: not registered, and saved without empty fields.
    pub is_internal: bool,
}

pub enum Body<'a> {
    Struct(Record<'a>),
    Enum(Vec<Variant<'a>>),
    /// Saved by its own serde impls.
    Foreign,
    /// Declared with `bitflags!`.
    Flags {
        is_transparent: bool,
    },
    /// Already reported.
    Unsupported,
}

/// The keys that decide how the body is read.
#[derive(Default)]
struct Layout {
    is_foreign: bool,
    opt_in: bool,
    transparent: bool,
    rename_all: Case,
}

impl<'a> Container<'a> {
    pub fn parse(input: &'a DeriveInput, mistakes: &mut Mistakes) -> Container<'a> {
        let mut arguments = arguments_of(&input.attrs, "asset", mistakes);
        // These keys are for the framework's own types.
        let mut hidden = |name: &str| {
            let index = arguments.iter().position(|argument| argument.name == name)?;
            Some(arguments.remove(index))
        };
        let prefix = hidden("__std").map_or("", |_| "std.");
        let notation =
            hidden("__notation").and_then(|it| mistakes.keep(it.value::<Path>(" = PATH")));
        let mut container = Container {
            input,
            name: format!("{prefix}{}", input.ident.unraw()),
            crate_path: None,
            body: Body::Unsupported,
            options: editor::help_option(quote!(TypeOption), &help(&input.attrs)),
            conversions: Conversions::default(),
            promises_default: false,
            implements_traits: false,
            bounds: None,
            is_internal: hidden("__internal").is_some(),
        };
        let mut layout = Layout::default();
        let arguments = KEYS.check(arguments, &[&field::KEYS, &variant::KEYS], mistakes);
        for argument in &arguments {
            let outcome = container.apply(argument, &mut layout);
            mistakes.keep(outcome);
        }
        container.options.extend(version::options(&arguments, mistakes));
        if arguments.iter().any(|argument| argument.name == "migrate_from") {
            container.options.push(quote!(__a::TypeOption::RustName(__a::type_name::<Self>)));
        }
        container.options.extend(notation.map(|path| quote!(__a::TypeOption::Notation(&#path))));
        if container.is_internal {
            container.options.push(quote!(__a::TypeOption::Sparse));
        }
        if is_supported(input, mistakes) {
            container.body = container.body(layout, mistakes);
        }
        if container.records().iter().any(|record| !record.skipped.is_empty()) {
            container.options.push(quote!(__a::TypeOption::SkipsFields));
        }
        container
    }

    fn apply(&mut self, argument: &Argument, layout: &mut Layout) -> syn::Result<()> {
        let mut add = |option: TokenStream| self.options.push(quote!(__a::TypeOption::#option));
        match &*argument.name {
            "name" => self.name = naming::type_name(argument)?.value(),
            "alias" => naming::type_name(argument).map(|alias| add(quote!(Alias(#alias))))?,
            "uuid" if !self.input.generics.params.is_empty() => {
                let message =
                    "one UUID cannot stand for every instantiation of a generic type; remove it";
                return Err(Error::new_spanned(&argument.key, message));
            }
            "uuid" => naming::uuid(argument).map(|uuid| add(quote!(Uuid(#uuid))))?,
            "extension" => {
                naming::extension(argument.text()?).map(|text| add(quote!(Extension(#text))))?
            }
            "display_name" => argument.text().map(|text| add(quote!(DisplayName(#text))))?,
            "create_new" if argument.is_bare() => add(quote!(CreateNew(""))),
            "create_new" => argument.text().map(|group| add(quote!(CreateNew(#group))))?,
            "generic_editor" if argument.flag()? => {}
            "generic_editor" => add(quote!(NoGenericEditor)),
            "validate" => add(editor::validate(argument)?),
            "shared" if argument.flag()? => add(quote!(Shared)),
            "shared" | "version" | "migrate_from" => {}
            "on_attach" => {
                let method = argument.method()?.bound(quote!(fn(&mut Self, &__a::Entity)));
                add(
                    quote!(OnAttach(|__own, __entity| #method(__a::receiver_mut(__own), __a::receiver(__entity)))),
                );
            }
            "on_load" => {
                let method = argument.method()?.bound(quote!(fn(&mut Self)));
                add(quote!(OnLoad(|__own| #method(__a::receiver_mut(__own)))));
            }
            "build" => add(shipping::build_step(argument)?),
            "file_format" => add(shipping::file_format(argument)?),
            "attr" => add(editor::attribute(argument)?),
            "implements" => {
                self.implements_traits = true;
                argument
                    .types()?
                    .iter()
                    .try_for_each(|target| implementation(target).map(&mut add))?;
            }
            "serde" => layout.is_foreign = argument.flag()?,
            "opt_in" => layout.opt_in = argument.flag()?,
            "transparent" => layout.transparent = argument.flag()?,
            "rename_all" => layout.rename_all = Case::parse(argument)?,
            "default" => self.promises_default = argument.flag()?,
            "crate" => self.crate_path = Some(argument.crate_path()?),
            _ => {
                let text: LitStr = argument.value(" = \"T: Reflect + Clone\"")?;
                let bounds = text.parse_with(Punctuated::<_, Token![,]>::parse_terminated)?;
                self.bounds = Some(bounds.into_iter().collect());
            }
        }
        Ok(())
    }

    fn body(&mut self, layout: Layout, mistakes: &mut Mistakes) -> Body<'a> {
        let input = self.input;
        if layout.is_foreign {
            refuse_inner_attributes(&input.data, mistakes);
            return Body::Foreign;
        }
        let serde = SerdeContainer::parse(&input.attrs, mistakes);
        let is_transparent = layout.transparent || serde.transparent;
        self.add_serde_names(&serde.rename);
        if is_bitflags(&input.data) {
            self.options.push(quote!(__a::TypeOption::Flags(<Self as __a::FlagSet>::list)));
            return Body::Flags { is_transparent };
        }
        self.options.extend(serde.options());
        self.options
            .extend(serde.conversions.options().map(|option| quote!(__a::TypeOption::#option)));
        let cases = serde.rename_all.agreed(&layout.rename_all, &input.ident, mistakes);
        let rules = Rules {
            cases: serde.rename_all_fields.clone(),
            opt_in: layout.opt_in,
            is_generic: !input.generics.params.is_empty(),
            fallback: serde.default.clone(),
            falls_back: serde.has_default_function,
            variant: None,
            with: TwoWays::default(),
        };
        let mut tagging = serde.tagging();
        self.conversions = serde.conversions;
        let body = match &input.data {
            Data::Struct(data) => {
                let rules = Rules { cases, ..rules };
                let mut record = Record::parse(&data.fields, &rules, mistakes);
                if is_transparent && !record.make_transparent() {
                    mistakes.add(
                        &input.ident,
                        "`transparent` needs exactly one saved field; skip the others",
                    );
                }
                self.options
                    .extend(record.base().map(|index| quote!(__a::TypeOption::Base(#index))));
                Body::Struct(record)
            }
            Data::Enum(data) => {
                if is_transparent {
                    mistakes.add(
                        &input.ident,
                        "`transparent` is for a struct with one field; remove it",
                    );
                }
                let variants = variant::parse_all(data, &cases, &rules, mistakes);
                if variants.iter().any(|variant| variant.is_irregular) {
                    tagging.get_or_insert_with(|| quote!(External));
                }
                Body::Enum(variants)
            }
            Data::Union(_) => Body::Unsupported,
        };
        self.options.extend(
            tagging.map(|tagging| quote!(__a::TypeOption::Tagging(__a::Tagging::#tagging))),
        );
        body
    }

    fn add_serde_names(&mut self, renamed: &TwoWays<Option<LitStr>>) {
        let identifier = self.input.ident.unraw().to_string();
        let read = renamed.read.as_ref().map_or_else(|| identifier.clone(), LitStr::value);
        if read != self.name {
            self.options.push(quote!(__a::TypeOption::SerdeName(#read)));
        }
        let written = renamed.written_apart(&TwoWays::default(), |_| identifier.clone());
        self.options.extend(written.map(|name| quote!(__a::TypeOption::WrittenName(#name))));
    }

    pub fn records(&self) -> Vec<&Record<'a>> {
        match &self.body {
            Body::Struct(record) => vec![record],
            Body::Enum(variants) => variants.iter().map(|variant| &variant.record).collect(),
            _ => Vec::new(),
        }
    }
}

/// `bitflags!` declares `struct Name(<Name as PublicFlags>::Internal)`.
fn is_bitflags(data: &Data) -> bool {
    let Data::Struct(syn::DataStruct { fields: syn::Fields::Unnamed(fields), .. }) = data else {
        return false;
    };
    let Some(Type::Path(field)) = fields.unnamed.first().map(|field| &field.ty) else {
        return false;
    };
    field.qself.is_some()
        && field.path.segments.iter().any(|segment| segment.ident == "PublicFlags")
}

fn is_supported(input: &DeriveInput, mistakes: &mut Mistakes) -> bool {
    let packed = input.attrs.iter().find(|attribute| {
        let list = attribute.meta.require_list().ok().filter(|list| list.path.is_ident("repr"));
        list.is_some_and(|list| list.tokens.to_string().contains("packed"))
    });
    if let Data::Union(data) = &input.data {
        mistakes.add(data.union_token, "a union cannot be an asset; use an enum");
    } else if let Some(lifetime) = input.generics.lifetimes().next() {
        mistakes.add(
            lifetime,
            "an asset owns its data; remove the lifetime and use `String`, `Vec` or `Box`",
        );
    } else if let Some(packed) = packed {
        mistakes
            .add(&packed.meta, "the fields of a packed struct cannot be borrowed; remove `packed`");
    } else {
        return true;
    }
    false
}

fn refuse_inner_attributes(data: &Data, mistakes: &mut Mistakes) {
    let on_fields = |fields: &syn::Fields| -> Vec<_> {
        fields.iter().flat_map(|field| field.attrs.clone()).collect()
    };
    let attributes = match data {
        Data::Struct(data) => on_fields(&data.fields),
        Data::Enum(data) => data
            .variants
            .iter()
            .flat_map(|it| [it.attrs.clone(), on_fields(&it.fields)].concat())
            .collect(),
        Data::Union(_) => Vec::new(),
    };
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("asset")) {
        let message =
            "this has no effect, because `#[asset(serde)]` saves the type as one value; remove it";
        mistakes.add(&attribute.meta, message);
    }
}

/// The `TypeOption` that makes `Self` a subtype of the trait `target`.
fn implementation(target: &Type) -> syn::Result<TokenStream> {
    let span = target.span();
    let object = match target {
        Type::Path(path) => quote_spanned!(span=> dyn #path),
        Type::TraitObject(object) => quote!(#object),
        Type::Group(group) => return implementation(&group.elem),
        _ => return Err(Error::new_spanned(target, "expected the name of a trait")),
    };
    Ok(quote_spanned! {span=>
        Implements(<#object as __a::ImplementedBy<Self>>::IMPLEMENTATION)
    })
}
