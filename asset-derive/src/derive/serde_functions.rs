//! Calls the code that serde's `with`, `from` and `into` name.
//!
//! That code is generic over the format, so it is reached through impls of `Reads` and `Writes`
//! for the annotated type. A number tells those of its fields apart.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{ExprPath, Type};

use super::serde_attributes::{Conversions, TwoWays};

/// A trait for the annotated type, and the method of its impl.
pub type Impl = (TokenStream, TokenStream);

/// The functions that a field names.
#[derive(Default)]
pub struct With {
    pub functions: TwoWays<Option<ExprPath>>,
    /// What is written in the place of a field that has no functions and mixes types.
    pub by_parts: Option<TokenStream>,
    /// It is not 0, which stands for the type itself.
    pub number: usize,
}

impl With {
    pub fn is_given(&self) -> bool {
        self.functions.read.is_some() || self.has_writer()
    }

    fn has_writer(&self) -> bool {
        self.functions.written.is_some() || self.by_parts.is_some()
    }

    pub fn is_two_way(&self) -> bool {
        self.functions.read.is_some() && self.functions.written.is_some()
    }

    /// The type that carries the field if it is foreign.
    pub fn carrier(&self, ty: &Type) -> TokenStream {
        let way = |is_own: bool| if is_own { quote!(Self) } else { quote!(__a::Own) };
        let (writer, reader) = (way(self.has_writer()), way(self.functions.read.is_some()));
        let number = if self.is_given() { self.number } else { 0 };
        quote!(__a::Opaque<#ty, #writer, #reader, #number>)
    }

    /// The variants of `FieldOption` for a field that is reflected all the same.
    pub fn options(&self, ty: &Type) -> impl Iterator<Item = TokenStream> {
        let number = self.number;
        let read = self
            .functions
            .read
            .as_ref()
            .map(|_| quote!(ReadWith(__a::read_with::<#ty, Self, #number>)));
        let write = self
            .functions
            .written
            .as_ref()
            .map(|_| quote!(WriteWith(__a::write_with::<#ty, Self, #number>)));
        read.into_iter().chain(write)
    }

    pub fn impls(&self, ty: &Type) -> impl Iterator<Item = Impl> {
        let (input, value, output) = (quote!(__input), quote!(__value), quote!(__output));
        let read = self.functions.read.as_ref().map(|function| {
            reads(ty, self.number, quote_spanned!(function.span()=> #function(#input)))
        });
        let write = self.functions.written.as_ref().map(|function| {
            writes(ty, self.number, quote_spanned!(function.span()=> #function(#value, #output)))
        });
        let by_parts = self.by_parts.as_ref().map(|parts| {
            writes(
                ty,
                self.number,
                quote!(use __a::LeafFallback as _; __a::Serialize::serialize(&#parts, __output)),
            )
        });
        read.into_iter().chain(write.or(by_parts))
    }
}

impl Conversions {
    /// Variants of `TypeOption`.
    pub fn options(&self) -> impl Iterator<Item = TokenStream> {
        let read = self.from.as_ref().map(|_| quote!(ReadAs(__a::read_with::<Self, Self, 0>)));
        let write = self.into.as_ref().map(|_| quote!(WriteAs(__a::write_with::<Self, Self, 0>)));
        let spelling = |ty: &Type| ty.to_token_stream().to_string();
        let both = self
            .from
            .as_ref()
            .zip(self.into.as_ref())
            .filter(|(from, into)| spelling(from) == spelling(into));
        let round_trip = both.map(|(between, _)| {
            let back = convert_from(between);
            quote!(RoundTrip(|__own| {
                let __between: #between = __a::Into::into(<Self as __a::Clone>::clone(__a::receiver(__own)));
                #back.map(__a::boxed_asset).map_err(|__error| __a::ToString::to_string(&__error))
            }))
        });
        [read, write, round_trip].into_iter().flatten()
    }

    pub fn impls(&self) -> impl Iterator<Item = Impl> {
        let read = self.from.as_ref().map(|from| {
            let converted = convert_from(from);
            reads(
                quote!(Self),
                0,
                quote! {
                    let __between = <#from as __a::Deserialize>::deserialize(__input)?;
                    #converted.map_err(__a::DeserializeError::custom)
                },
            )
        });
        let write = self.into.as_ref().map(|into| {
            writes(
                quote!(Self),
                0,
                quote! {
                    let __between: #into = __a::Into::into(<Self as __a::Clone>::clone(__value));
                    __a::Serialize::serialize(&__between, __output)
                },
            )
        });
        read.into_iter().chain(write)
    }
}

/// Whatever has `From` has `TryFrom` too.
fn convert_from(between: &Type) -> TokenStream {
    quote!(<Self as __a::TryFrom<#between>>::try_from(__between))
}

fn reads(ty: impl ToTokens, number: usize, body: TokenStream) -> Impl {
    let method = quote! {
        fn read<'__de, __D: __a::Deserializer<'__de>>(__input: __D) -> __a::Result<#ty, __D::Error> { #body }
    };
    (quote!(__a::Reads<#ty, #number>), method)
}

fn writes(ty: impl ToTokens, number: usize, body: TokenStream) -> Impl {
    let method = quote! {
        fn write<__S: __a::Serializer>(__value: &#ty, __output: __S) -> __a::Result<__S::Ok, __S::Error> { #body }
    };
    (quote!(__a::Writes<#ty, #number>), method)
}
