//! Writes the table of the parts that a type's form does not show, for `prefill` to keep.

use proc_macro2::TokenStream;
use quote::quote;
use serde_derive_internals::ast::Style;

use super::bounds::parameters_in;
use super::direction::Direction;
use super::mirror::starts_from_default;
use super::model::{Case, Field, Model};
use crate::keeper;

/// The method of `Elicitation`, unless the type plainly has no such part.
pub(super) fn method(model: &Model) -> Option<TokenStream> {
    let is_converted = model.converted_from().or(model.written_as()).is_some();
    let keeper = if model.text || is_converted {
        let shape = quote!(<Self as _elicit::Elicitation>::SHAPE);
        keeper::plain(&model.ty(), &shape, None, None)
    } else {
        let cases = model.listed_cases(Direction::Read);
        let mut rows: TokenStream = cases.map(|case| rows(model, case)).collect();
        rows.extend(mirrored(model));
        if rows.is_empty() {
            return None;
        }
        quote!(_elicit::Keeper::<Self>::none() #rows)
    };
    // Few types are ever prefilled, and `inline` spares the others the machine code.
    Some(quote! {
        #[inline]
        fn prefill_keeper() -> _elicit::Keeper<Self> { #keeper }
    })
}

fn rows(model: &Model, case: &Case) -> TokenStream {
    let variant = case.variant.as_ref().map(|one| one.name(Direction::Read));
    let variant = variant.unwrap_or_default();
    let has_names = matches!(case.style, Style::Struct) && !model.serde.transparent();
    let listed = Vec::from_iter(
        case.listed_fields(Direction::Read)
            .filter(|field| !model.serde.transparent() || field.serde.transparent()),
    );
    let mut rows = TokenStream::new();
    for field in &case.fields {
        let ty = field.ty;
        let lens = lens(model, case, field);
        let position = match model.wrapped() {
            // serde reads the field of a newtype struct whatever its attributes say.
            Some(_) => Some(0),
            None => listed.iter().position(|one| one.number == field.number),
        };
        let Some(position) = position else {
            let name = field.name(Direction::Write);
            let clone = keeper::cloner(ty);
            let is_written = !field.serde.skip_serializing();
            rows.extend(quote!(.hidden::<#ty>(#variant, #name, #lens, #clone, #is_written)));
            continue;
        };
        let name = if has_names {
            field.name(Direction::Read)
        } else {
            position.to_string()
        };
        if let Some(keeper) = shown(model, field, has_names) {
            rows.extend(quote!(.field::<#ty>(#variant, #name, #lens, |__field| #keeper)));
        }
    }
    rows
}

/// The keeper of a field that the form has, if anything in it could be hidden.
fn shown(model: &Model, field: &Field, has_name: bool) -> Option<TokenStream> {
    let ty = field.ty;
    let has_function = field.reader.is_some() || field.writer.is_some();
    if field.serde.skip_serializing() && model.wrapped().is_none() {
        let clone = keeper::cloner(ty);
        Some(quote!(_elicit::Keeper::unwritten(__field, #clone)))
    } else if has_name && !is_read_as_written(field) {
        Some(quote!(_elicit::Keeper::misnamed()))
    } else if let Some(proxy) = field.options.value.with.as_deref() {
        Some(keeper::proxied(ty, proxy))
    } else if field.is_standard() && !has_function {
        None
    } else if model.needs_shape(field) {
        Some(keeper::own(ty))
    } else if has_function && !parameters_in(&model.input.generics, ty).is_empty() {
        // The functions may need bounds that this impl does not have.
        Some(quote!(_elicit::Keeper::unreachable()))
    } else {
        let shape = quote!(_elicit::shape_of(__field));
        let writer = field.writer.as_ref();
        Some(keeper::plain(ty, &shape, writer, field.reader.as_ref()))
    }
}

/// Whether the form finds the field's value under the key that serde writes.
fn is_read_as_written(field: &Field) -> bool {
    let written = field.name(Direction::Write);
    let mut aliases = field.serde.aliases().iter();
    field.serde.flatten()
        || written == field.name(Direction::Read)
        || aliases.any(|alias| alias.value == written)
}

/// Two closures that lead to the field, by shared and by mutable reference.
fn lens(model: &Model, case: &Case, field: &Field) -> TokenStream {
    let member = &field.member;
    if case.variant.is_none() {
        return quote!(|__it| _elicit::Some(&__it.#member), |__it| _elicit::Some(&mut __it.#member));
    }
    let path = case.path(quote!(Self));
    let mut others = TokenStream::new();
    if model.cases.len() > 1 {
        others = quote!(_ => _elicit::None);
    }
    let closure = quote!(|__it| match __it { #path { #member: __part, .. } => _elicit::Some(__part), #others });
    quote!(#closure, #closure)
}

/// Says which parts of its original a mirror covers. That is unknown for a mirror with `build`.
fn mirrored(model: &Model) -> Option<TokenStream> {
    let options = &model.options;
    let remote = options.remote.as_deref()?;
    if options.build.is_some() || options.try_build.is_some() {
        return None;
    }
    if !starts_from_default(model) {
        return Some(quote!(.mirrors::<#remote>(_elicit::None)));
    }
    let members = model.fields().map(|field| &field.member);
    let overlay = quote!(|__mirror, __original| { #(__original.#members = __mirror.#members;)* });
    Some(quote!(.mirrors::<#remote>(_elicit::Some(#overlay))))
}
