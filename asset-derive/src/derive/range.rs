//! `range` and `step`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Expr, ExprLit, ExprUnary, Lit, RangeLimits, UnOp};

use crate::parse::argument::Argument;

/// The variants of `FieldOption` that state the range.
pub fn range(argument: &Argument) -> syn::Result<Vec<TokenStream>> {
    const EXAMPLE: &str = " = 0.0..=1.0";
    let range = match ungrouped(&argument.value(EXAMPLE)?) {
        Expr::Range(range) if range.start.is_some() || range.end.is_some() => range.clone(),
        _ => return Err(argument.expected(EXAMPLE)),
    };
    let is_exclusive = range.end.is_some() && matches!(range.limits, RangeLimits::HalfOpen(_));
    let ends = [&range.start, &range.end].map(|end| end.as_deref().and_then(literal));
    if let [Some((start, _)), Some((end, _))] = ends
        && (start > end || (is_exclusive && start == end))
    {
        return Err(Error::new_spanned(range, "this range is empty; put the smaller number first"));
    }
    let minimum = range.start.as_deref().map(limit).transpose()?.map(|it| quote!(Minimum(#it)));
    let maximum = range.end.as_deref().map(limit).transpose()?.map(|it| quote!(Maximum(#it)));
    Ok([minimum, maximum, is_exclusive.then(|| quote!(Exclusive))].into_iter().flatten().collect())
}

pub fn step(argument: &Argument) -> syn::Result<TokenStream> {
    let step: Expr = argument.value(" = 0.1")?;
    if literal(&step).is_some_and(|(size, _)| size <= 0.0) {
        return Err(Error::new_spanned(step, "a step must be greater than zero"));
    }
    limit(&step).map(|step| quote!(Step(#step)))
}

fn ungrouped(expression: &Expr) -> &Expr {
    match expression {
        Expr::Group(group) => ungrouped(&group.expr),
        Expr::Paren(group) => ungrouped(&group.expr),
        other => other,
    }
}

fn literal(expression: &Expr) -> Option<(f64, i128)> {
    let digits = match ungrouped(expression) {
        Expr::Lit(ExprLit { lit: Lit::Int(integer), .. }) => integer.base10_digits(),
        Expr::Lit(ExprLit { lit: Lit::Float(float), .. }) => float.base10_digits(),
        Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) => {
            return literal(expr)
                .and_then(|(float, integer)| Some((-float, integer.checked_neg()?)));
        }
        _ => return None,
    };
    let float = digits.parse().ok().filter(|float: &f64| float.is_finite())?;
    Some((float, digits.parse().unwrap_or(float as i128)))
}

fn limit(expression: &Expr) -> syn::Result<TokenStream> {
    // A cast would give a large literal the type `i32`, and overflow it.
    match (literal(expression), ungrouped(expression)) {
        (Some((float, integer)), _) => Ok(quote!(&__a::Limit(#float, #integer))),
        (None, Expr::Lit(other)) => Err(Error::new_spanned(other, "expected a number")),
        _ => {
            let bound = quote_spanned!(expression.span()=> let __limit = #expression;);
            let check = quote_spanned!(expression.span()=> __limit);
            Ok(quote!(&{ #bound __a::Limit(#check as __a::f64, #check as __a::i128) }))
        }
    }
}
