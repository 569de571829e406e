//! Asks at compile time what a type implements.
//!
//! An inherent constant whose bounds hold hides the trait's constant of the same name.

use std::marker::PhantomData;

use super::descriptor::Describe;
use super::options::Make;
use crate::foreign::{Opaque, Reads, Writes};
use crate::{AssetType, Descriptor, Reflect};

pub struct Probe<T: ?Sized>(PhantomData<T>);

pub trait ProbeFallback {
    const DEFAULT: Option<Make> = None;
    const FOREIGN_DEFAULT: Option<Make> = None;
    const TRAIT: Option<Describe> = None;
}

impl<T: ?Sized> ProbeFallback for Probe<T> {}

impl<T: Reflect + Default> Probe<T> {
    pub const DEFAULT: Option<Make> = Some(boxed_default::<T>);
}

impl<T, W, R, const N: usize> Probe<Opaque<T, W, R, N>>
where
    T: Default + Clone + Send + Sync + 'static,
    W: Writes<T, N>,
    R: Reads<T, N>,
{
    pub const FOREIGN_DEFAULT: Option<Make> =
        Some(|| Opaque::<T, W, R, N>::foreign_box(T::default()));
}

impl<T: AssetType + ?Sized> Probe<T> {
    pub const TRAIT: Option<Describe> = Some(T::describe);
}

pub fn boxed_default<T: Reflect + Default>() -> Box<dyn Reflect> {
    T::default().reflect_box()
}

pub fn boxed_asset<T: crate::Asset>(value: T) -> Box<dyn Reflect> {
    Box::new(value)
}

/// Lets an attribute name a type or a trait in the same way, without `dyn`.
///
/// `Name::__asset_token` is a valid path for both: `TokenFallback` gives a type that method, and
/// `#[asset_trait]` a trait, where the return type fixes `Self` as the trait object.
pub struct Token<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> Token<T> {
    pub const NEW: Token<T> = Token(PhantomData);
}

/// It is for every type, so that the error is about the missing derive.
pub trait TokenFallback {
    fn __asset_token(&self) -> Token<Self> {
        Token::NEW
    }
}

impl<T: ?Sized> TokenFallback for T {}

pub fn describe_token<T: AssetType + ?Sized>(_: fn(&T) -> Token<T>) -> &'static Descriptor {
    T::describe()
}
