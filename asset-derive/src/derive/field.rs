//! The fields of a struct or a variant.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{ExprPath, Fields, Ident, LitStr, Type};

use super::naming::{Names, refuse_clashes};
use super::saving_keys::SavingKeys;
use super::serde_attributes::{Member, SerdeMember, TwoWays};
use super::serde_functions::With;
use super::{container, editor, mixed};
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
        "required",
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
    pub cases: TwoWays<Case>,
    pub opt_in: bool,
    /// What a type implements cannot be asked while it has parameters.
    pub is_generic: bool,
    /// serde's container `default`.
    pub fallback: Option<TokenStream>,
    /// Whether the saved fields take their defaults from `fallback` too.
    pub falls_back: bool,
    /// The variant's index and name.
    pub variant: Option<(usize, Ident)>,
    /// What a newtype variant names for its field.
    pub with: TwoWays<Option<ExprPath>>,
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
    pub with: With,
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
    pub fn empty() -> Record<'a> {
        Record { style: quote!(Unit), saved: Vec::new(), skipped: Vec::new() }
    }

    pub fn parse(fields: &'a Fields, rules: &Rules, mistakes: &mut Mistakes) -> Record<'a> {
        let (mut record, in_variant) = (Record::empty(), rules.variant.is_some());
        for (field, member) in fields.iter().zip(fields.members()) {
            record.add(field, member, fields.len(), rules, mistakes);
        }
        record.style = match (fields, fields.len(), record.saved.len()) {
            (Fields::Named(_), ..) => quote!(Named),
            (Fields::Unit, ..) => quote!(Unit),
            (_, 1, 1) => quote!(Newtype),
            (_, 1, 0) if in_variant => quote!(Unit),
            _ => quote!(Tuple),
        };
        refuse_clashes(record.saved.iter().map(|field| &field.names), "field", mistakes);
        let bases = record.saved.iter().filter_map(|field| field.base.as_ref());
        for base in bases.skip(usize::from(!in_variant)) {
            let advice =
                if in_variant { "only a struct has a base" } else { "a type has one base" };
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
        let serde = SerdeMember::parse(&field.attrs, Member::Field, mistakes);
        if let (Some(skip), None, 1) =
            (serde.skip.read.as_ref().or(serde.skip.written.as_ref()), &field.ident, count)
        {
            if rules.variant.is_none() {
                mistakes.add(
                    skip,
                    format!("serde saves a newtype's field in spite of `{skip}`; remove it"),
                );
            } else if !serde.is_skipped() {
                mistakes.add(
                    skip,
                    format!("`{skip}` would give the variant two shapes; put it on the variant"),
                );
            }
        }
        let arguments = arguments_of(&field.attrs, "asset", mistakes);
        let arguments = KEYS.check(arguments, &[&container::KEYS], mistakes);
        let mut keys = SavingKeys::read(arguments, field.ident.is_some(), mistakes);
        let is_marked = keys.save.is_some() || keys.base.is_some();
        let is_skipped = keys.skip || serde.is_skipped() || (rules.opt_in && !is_marked);
        if is_skipped {
            keys.refuse_on_skipped(rules.opt_in && !keys.skip && !serde.is_skipped(), mistakes);
        }
        let may_mix = keys.is_foreign
            && !rules.is_generic
            && serde.with.written.is_none()
            && rules.with.written.is_none();
        let with = With {
            by_parts: may_mix.then(|| mixed::by_parts(&field.ty)).flatten(),
            functions: TwoWays {
                read: serde.with.read.clone().or_else(|| rules.with.read.clone()),
                written: serde.with.written.clone().or_else(|| rules.with.written.clone()),
            },
            number: (rules.variant.as_ref().map_or(0, |(index, _)| index << 16))
                + self.saved.len()
                + 1,
        };
        let is_foreign = keys.is_foreign || with.is_two_way();
        if let (Some(base), true) = (&keys.base, is_foreign) {
            mistakes.add(base, "a base must derive `Asset`; remove `serde`");
            keys.base = None;
        }

        let identifier = field.ident.as_ref().map(|ident| ident.unraw().to_string());
        let saved = match &identifier {
            Some(name) => Names::choose(
                keys.rename,
                serde.rename.read.clone(),
                (rules.cases.read.field(name), member.span()),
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
            names: Names { saved, aliases: [keys.aliases, serde.aliases.clone()].concat() },
            is_foreign,
            with,
            default: keys.default.or(serde.default.clone()).or(written_default).or(from_fallback),
            options: editor::help_option(quote!(FieldOption), &help(&field.attrs)),
            is_irregular: false,
            base: keys.base,
            editor_keys: keys.others,
        };
        if is_skipped {
            return self.skipped.push(field);
        }
        let mut options = field.bridge_options(&serde, identifier.as_deref(), rules);
        field.is_irregular = !options.is_empty();
        options.extend(keys.required.map(|_| quote!(Required)));
        options.extend(field.default_option(self.saved.len(), serde.skip.read.is_some(), rules));
        field.add_saving_options(options, identifier);
        self.saved.push(field);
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

    /// What stands before the functions that describe, take and box a foreign field.
    pub fn foreign_functions(&self) -> TokenStream {
        let ty = self.ty;
        let owner =
            if self.with.is_given() { self.with.carrier(ty) } else { quote!(#ty as __a::Foreign) };
        quote!(<#owner>)
    }

    /// The variants of `FieldOption` that the bridge must look at for each value.
    fn bridge_options(
        &self,
        serde: &SerdeMember,
        identifier: Option<&str>,
        rules: &Rules,
    ) -> Vec<TokenStream> {
        let ty = self.ty;
        let mut options = match self.is_foreign {
            true => vec![self.foreign_access(rules)],
            false => self.with.options(ty).collect(),
        };
        options.extend(serde.flatten.then(|| quote!(Flatten)));
        options.extend(serde.skip.read.as_ref().map(|_| quote!(NotRead)));
        options.extend(serde.skip.written.as_ref().map(|_| quote!(NotWritten)));
        let written = identifier
            .and_then(|name| serde.rename.written_apart(&rules.cases, |case| case.field(name)));
        options.extend(written.map(|name| quote!(WrittenName(#name))));
        options.extend(serde.omit_if.as_ref().map(|omit| {
            quote!(OmitIf(|__value| __value.downcast_ref::<#ty>().is_some_and(|__value| #omit(__value))))
        }));
        options
    }

    fn foreign_access(&self, rules: &Rules) -> TokenStream {
        let (member, carrier) = (&self.member, self.with.carrier(self.ty));
        let variant = rules.variant.as_ref().map(|(_, name)| quote!(::#name));
        let arms = quote! {
            Self #variant { #member: __field, .. } => __a::Some(__field),
            #[allow(unreachable_patterns)]
            _ => __a::None,
        };
        quote!(Foreign(__a::ForeignField {
            default: <__a::Probe<#carrier>>::FOREIGN_DEFAULT,
            get: |__own| match __a::receiver::<Self>(__own) { #arms },
            get_mut: |__own| match __a::receiver_mut::<Self>(__own) { #arms },
        }))
    }

    fn default_option(
        &self,
        index: usize,
        is_never_read: bool,
        rules: &Rules,
    ) -> Option<TokenStream> {
        let value = match (&self.default, &rules.fallback) {
            (Some(own), _) => own.clone(),
            (None, Some(whole)) if rules.falls_back => {
                return Some(
                    quote!(Default(|| { let __whole: Self = #whole; __a::field(&__whole, #index).boxed() })),
                );
            }
            (None, None) if is_never_read => quote!(__a::Default::default()),
            (None, _) => return None,
        };
        let (ty, functions) = (self.ty, self.foreign_functions());
        Some(match self.is_foreign {
            true => quote!(Default(|| #functions::foreign_box(#value))),
            false => quote!(Default(|| <#ty as __a::Reflect>::reflect_box(#value))),
        })
    }

    fn add_saving_options(&mut self, mut options: Vec<TokenStream>, identifier: Option<String>) {
        let ty = self.ty;
        let renamed = identifier.filter(|name| *name != self.names.saved.value());
        options.extend(renamed.map(|name| quote!(Identifier(#name))));
        options.extend(self.names.aliases.iter().map(|alias| quote!(Alias(#alias))));
        self.options.splice(0..0, options.iter().map(|option| quote!(__a::FieldOption::#option)));
        if self.base.is_some() {
            self.options.push(editor::fitting(ty, quote!(IsAsset), quote!(Base)));
        }
    }
}
