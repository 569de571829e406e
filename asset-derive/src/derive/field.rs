//! The fields of a struct or a variant, and the keys that say how they are saved.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, ExprPath, Fields, Ident, LitStr, Type};

use super::naming::{Names, refuse_clashes};
use super::serde_attributes::{Member, SerdeMember};
use super::{container, editor};
use crate::parse::argument::{Argument, Keys, arguments_of};
use crate::parse::case::Case;
use crate::parse::help;
use crate::parse::mistakes::Mistakes;

pub const KEYS: Keys = Keys {
    place: "on a field",
    once: &[
        "skip",
        "save",
        "rename",
        "default",
        "base",
        "serde",
        "key",
        "display_name",
        "range",
        "step",
        "unit",
        "read_only",
        "hidden",
        "section",
        "widget",
        "visible_if",
        "on_change",
        "component",
        "component_list",
        "load",
    ],
    repeatable: &["alias", "allowed", "validate", "attr"],
};

/// What the type and the variant say about all their fields.
#[derive(Clone)]
pub struct Rules {
    pub case: Case,
    pub opt_in: bool,
    /// serde's container `default`.
    pub fallback: Option<TokenStream>,
    pub in_variant: bool,
}

pub struct Record<'a> {
    /// A variant of `Style`.
    pub style: TokenStream,
    pub saved: Vec<Field<'a>>,
    pub skipped: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub member: syn::Member,
    pub ty: &'a Type,
    pub names: Names,
    pub is_foreign: bool,
    pub default: Option<TokenStream>,
    /// Expressions of type `FieldOption`.
    pub options: Vec<TokenStream>,
    /// Whether the bridge must look at the options for each value.
    pub is_irregular: bool,
    base: Option<Ident>,
    /// The keys that are about the editor, which are read once all the fields are known.
    editor_keys: Vec<Argument>,
}

impl<'a> Record<'a> {
    pub fn parse(fields: &'a Fields, rules: &Rules, mistakes: &mut Mistakes) -> Record<'a> {
        let mut record = Record { style: quote!(Named), saved: Vec::new(), skipped: Vec::new() };
        for (field, member) in fields.iter().zip(fields.members()) {
            record.add(field, member, fields.len(), rules, mistakes);
        }
        record.style = match (fields, fields.len(), record.saved.len()) {
            (Fields::Named(_), ..) => quote!(Named),
            (Fields::Unit, ..) => quote!(Unit),
            (_, 1, 1) => quote!(Newtype),
            (_, 1, 0) if rules.in_variant => quote!(Unit),
            _ => quote!(Tuple),
        };
        refuse_clashes(record.saved.iter().map(|field| &field.names), "field", mistakes);
        let bases = record.saved.iter().filter_map(|field| field.base.as_ref());
        for base in bases.skip(usize::from(!rules.in_variant)) {
            let advice =
                if rules.in_variant { "only a struct has a base" } else { "a type has one base" };
            mistakes.add(
                base,
                format!("{advice}; use `#[asset(implements(Trait))]` for other supertypes"),
            );
        }
        for index in 0..record.saved.len() {
            let keys = std::mem::take(&mut record.saved[index].editor_keys);
            let options =
                editor::field_options(&keys, &record.saved[index], &record.saved, mistakes);
            record.saved[index].options.extend(options);
        }
        record
    }

    fn add(
        &mut self,
        field: &'a syn::Field,
        member: syn::Member,
        count: usize,
        rules: &Rules,
        mistakes: &mut Mistakes,
    ) {
        let kind = if field.ident.is_some() { Member::NamedField } else { Member::TupleField };
        let serde = SerdeMember::parse(&field.attrs, kind, mistakes);
        if let (Some(skip), None, 1, false) = (&serde.skip, &field.ident, count, rules.in_variant) {
            mistakes.add(skip, "serde saves a newtype's field in spite of `skip`; remove it");
        }
        let arguments = arguments_of(&field.attrs, "asset", mistakes);
        let arguments = KEYS.check(arguments, &[&container::KEYS], mistakes);
        let mut keys = SavingKeys::read(arguments, field.ident.is_some(), mistakes);
        let is_marked = keys.save.is_some() || keys.base.is_some();
        let is_skipped = keys.skip || serde.skip.is_some() || (rules.opt_in && !is_marked);
        if is_skipped {
            keys.refuse_on_skipped(rules.opt_in && !keys.skip && serde.skip.is_none(), mistakes);
        }
        if let (Some(base), true) = (&keys.base, keys.is_foreign) {
            mistakes.add(base, "a base must derive `Asset`; remove `serde`");
            keys.base = None;
        }

        let identifier = field.ident.as_ref().map(|ident| ident.unraw().to_string());
        let saved = match &identifier {
            Some(name) => Names::choose(
                keys.rename,
                serde.rename,
                (rules.case.field(name), member.span()),
                mistakes,
            ),
            None => LitStr::new(&self.saved.len().to_string(), member.span()),
        };
        let written_default = field.default.as_ref().map(|(_, value)| value.to_token_stream());
        let from_fallback = rules
            .fallback
            .as_ref()
            .filter(|_| is_skipped)
            .map(|fallback| quote!({ let __whole: Self = #fallback; __whole.#member }));
        let mut field = Field {
            member,
            ty: &field.ty,
            names: Names { saved, aliases: [keys.aliases, serde.aliases].concat() },
            is_foreign: keys.is_foreign,
            default: keys.default.or(serde.default).or(written_default).or(from_fallback),
            options: editor::help_option(quote!(FieldOption), &help(&field.attrs)),
            is_irregular: keys.is_foreign || serde.omit_if.is_some(),
            base: keys.base,
            editor_keys: keys.others,
        };
        if is_skipped {
            self.skipped.push(field);
        } else {
            field.add_saving_options(identifier, serde.omit_if);
            self.saved.push(field);
        }
    }

    pub fn make_transparent(&mut self) -> bool {
        if self.saved.len() == 1 {
            self.style = quote!(Transparent);
        }
        self.saved.len() == 1
    }

    pub fn base(&self) -> Option<usize> {
        self.saved.iter().position(|field| field.base.is_some())
    }
}

impl Field<'_> {
    /// The type's name, if it is one that is surely reflected, and so needs no well-placed error.
    pub fn primitive(&self) -> Option<&'static str> {
        const NAMES: [&str; 15] = [
            "f32", "u32", "bool", "String", "i32", "f64", "u8", "u16", "u64", "usize", "i8", "i16",
            "i64", "isize", "char",
        ];
        let Type::Path(syn::TypePath { qself: None, path, .. }) = self.ty else { return None };
        let written = path.get_ident().filter(|_| !self.is_foreign)?.to_string();
        NAMES.into_iter().find(|name| *name == written)
    }

    fn add_saving_options(&mut self, identifier: Option<String>, omit_if: Option<ExprPath>) {
        let ty = self.ty;
        let mut options = Vec::new();
        if self.is_foreign {
            options.push(quote!(ForeignDefault(<__a::Probe<#ty>>::FOREIGN_DEFAULT)));
        }
        let renamed = identifier.filter(|name| *name != self.names.saved.value());
        options.extend(renamed.map(|name| quote!(Identifier(#name))));
        options.extend(self.names.aliases.iter().map(|alias| quote!(Alias(#alias))));
        let boxing = if self.is_foreign {
            quote!(Foreign > ::foreign_box)
        } else {
            quote!(Reflect > ::reflect_box)
        };
        options.extend(
            self.default.as_ref().map(|value| quote!(Default(|| <#ty as __a::#boxing(#value)))),
        );
        options.extend(omit_if.map(|omit| {
            quote!(OmitIf(|__value| __value.downcast_ref::<#ty>().is_some_and(|__value| #omit(__value))))
        }));
        self.options.splice(0..0, options.iter().map(|option| quote!(__a::FieldOption::#option)));
        if self.base.is_some() {
            self.options.push(editor::fitting(ty, quote!(IsAsset), quote!(Base)));
        }
    }
}

#[derive(Default)]
struct SavingKeys {
    skip: bool,
    is_foreign: bool,
    save: Option<Ident>,
    base: Option<Ident>,
    rename: Option<LitStr>,
    aliases: Vec<LitStr>,
    default: Option<TokenStream>,
    others: Vec<Argument>,
    /// The keys that mean something only on a saved field.
    needing_saving: Vec<Ident>,
}

impl SavingKeys {
    fn read(arguments: Vec<Argument>, is_named: bool, mistakes: &mut Mistakes) -> SavingKeys {
        let mut keys = SavingKeys::default();
        for argument in arguments {
            let key = argument.key.clone();
            let mut flag = || mistakes.keep(argument.flag()) == Some(true);
            if !["skip", "default"].contains(&&*argument.name) {
                keys.needing_saving.push(key.clone());
            }
            match &*argument.name {
                "skip" => keys.skip = flag(),
                "serde" => keys.is_foreign = flag(),
                "save" => keys.save = flag().then_some(key),
                "base" => keys.base = flag().then_some(key),
                "rename" | "alias" if !is_named => {
                    mistakes.add(key, "a tuple's fields are saved by position; remove this, or use `display_name`");
                }
                "rename" => keys.rename = mistakes.keep(argument.text()),
                "alias" => keys.aliases.extend(mistakes.keep(argument.text())),
                "default" => keys.default = mistakes.keep(default_value(&argument)),
                _ => keys.others.push(argument),
            }
        }
        keys
    }

    fn refuse_on_skipped(&self, for_want_of_save: bool, mistakes: &mut Mistakes) {
        let advice = if for_want_of_save { "add `save`" } else { "remove it, or `skip`" };
        if let Some(key) = self.needing_saving.first() {
            mistakes
                .add(key, format!("`{key}` has no effect on a field that is not saved; {advice}"));
        }
    }
}

/// `default`, `default = "function"` as in serde, or `default = expression`.
fn default_value(argument: &Argument) -> syn::Result<TokenStream> {
    if argument.is_bare() {
        return Ok(quote_spanned!(argument.key.span()=> __a::Default::default()));
    }
    if argument.value::<LitStr>("").is_ok() {
        let function: ExprPath =
            argument.maybe_quoted(" = \"function\"`, or for text `default = \"text\".into()")?;
        return Ok(quote_spanned!(function.span()=> #function()));
    }
    argument.value::<Expr>(" = expression").map(Expr::into_token_stream)
}
