//! Writes one `Field` of a type's `Shape`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use serde_derive_internals::attr::Default as SerdeDefault;
use syn::spanned::Spanned;
use syn::{Meta, Type};

use super::direction::Direction;
use super::items::items;
use super::model::{Field, Model};
use super::private;
use super::schemars::{self, Substitute};
use super::shape::aliases;
use super::syntax::without_options;
use crate::options::{OptionTarget, argument_of, described};

/// Writes the constructor and its setters. `outer` has the edits that a newtype hands on to its field.
pub(super) fn expand(
    model: &Model,
    field: &Field,
    name: &str,
    direction: Direction,
    outer: &TokenStream,
) -> TokenStream {
    let options = &field.options.value;
    let schemars = &field.schemars;
    let (constructor, mut statements) = source(model, field, name, direction);
    let title = schemars.title.as_ref().and_then(schemars::constant);
    // schemars applies nothing but a substitute to a flattened field.
    if !field.serde.flatten() {
        statements.extend(schemars.statements(title.is_some()));
    }
    if direction == Direction::Read && field.serde.skip_serializing() {
        statements.extend(quote!(__edit.set("writeOnly", true);));
    }
    statements.extend(outer.clone());
    let mut chain = constructor;
    if field.serde.flatten() {
        chain.extend(quote!(.flatten()));
    }
    if field.serde.skip_serializing_if().is_some() {
        chain.extend(quote!(.may_be_skipped()));
    }
    if let Some(title) = title {
        chain.extend(quote!(.title(#title)));
    }
    chain.extend(options.setters(&OptionTarget {
        ty: field.ty,
        private: &private(),
        doc: schemars.prose(&field.original.attrs),
        type_checked: model.supply.deserialize || model.is_refined(),
    }));
    if field.is_secret() && model.supply.serialize {
        chain.extend(quote!(.hides_itself()));
    }
    if direction == Direction::Read {
        chain.extend(schemars.rules.setter());
        chain.extend(aliases(&field.name(direction), field.serde.aliases()));
        chain.extend(default(model, field));
        chain.extend(check(model, field));
    }
    chain.extend(schemars::edit(statements));
    chain
}

/// The constructor, and the statements that give a schema to a type without a shape.
fn source(
    model: &Model,
    field: &Field,
    name: &str,
    direction: Direction,
) -> (TokenStream, TokenStream) {
    let mut wire = field.options.value.wire_type(field.ty);
    if direction == Direction::Read && field.schemars.rules.required.is_some() {
        wire = without_options(wire);
    }
    let substitution = field.schemars.substitution();
    if model.needs_shape(field) {
        let constructor = quote!(_elicit::Field::new::<#wire>(#name));
        return (constructor, substitution.unwrap_or_default());
    }
    let has_function = match direction {
        Direction::Read => field.reader.is_some(),
        Direction::Write => field.writer.is_some(),
    };
    let unknown = quote!(_elicit::Field::new::<_elicit::serde_json::Value>(#name));
    let by_shape =
        quote!(_elicit::Field::probed(#name, || _elicit::TypeProbe::<#wire>::NEW.shape()));
    let if_possible = |ty: &Type| quote!(_elicit::TypeProbe::<#ty>::NEW.offer_schema(__edit););
    match (
        &field.schemars.substitute,
        remote_definition(field),
        direction,
    ) {
        (Some(Substitute::Type(ty)), ..) if has_function => described(ty, name),
        (Some(_), ..) if has_function => (unknown, substitution.unwrap_or_default()),
        // The substitute is for what the reader takes, and says nothing of what is written.
        (Some(_), _, Direction::Write) if field.reader.is_some() => (by_shape, if_possible(wire)),
        (Some(_), ..) => (by_shape, substitution.unwrap_or_default()),
        (None, Some(remote), Direction::Write) => (unknown, if_possible(&remote)),
        (None, Some(remote), Direction::Read) => {
            let shape = quote!(_elicit::TypeProbe::<#remote>::NEW.unless_schema(_elicit::TypeProbe::<#wire>::NEW.shape()));
            let statements = [wire, &remote].map(if_possible).into_iter().collect();
            (quote!(_elicit::Field::probed(#name, || #shape)), statements)
        }
        // A client discards a result that breaks the schema, and the writer may write anything.
        (None, None, Direction::Write) if has_function => (unknown, TokenStream::new()),
        (None, None, Direction::Write) => (by_shape, if_possible(wire)),
        (None, None, Direction::Read) => described(wire, name),
    }
}

/// The `Def` of `#[serde(with = "Def")]`, which unlike a module may have a schema.
fn remote_definition(field: &Field) -> Option<Type> {
    let mut items = items(&field.original.attrs, "serde").into_iter().flatten();
    let path: syn::TypePath = items.find_map(|item| match item.meta {
        Meta::NameValue(pair) if pair.path.is_ident("with") => {
            let quoted: syn::LitStr = syn::parse2(pair.value.to_token_stream()).ok()?;
            quoted.parse().ok()
        }
        _ => None,
    })?;
    let name = path.path.segments.last()?.ident.to_string();
    // By convention, a module's name starts with a small letter.
    if !name.starts_with(char::is_uppercase) || field.schemars.cancels("with") {
        return None;
    }
    Some(Type::Path(path))
}

/// The default that `Deserialize` itself fills in.
fn serde_default(model: &Model, field: &Field) -> Option<TokenStream> {
    let ty = field.ty;
    let member = &field.member;
    if field.options.value.default.is_some() && model.supply.deserialize {
        let function = field.default_function();
        return Some(quote!(Self::#function()));
    }
    if field.serde.flatten() || field.schemars.cancels("default") {
        return None;
    }
    match (field.serde.default(), model.serde.default()) {
        (SerdeDefault::Default, _) => Some(quote!(<#ty as ::core::default::Default>::default())),
        (SerdeDefault::Path(path), _) => Some(quote!(#path())),
        _ if model.schemars.cancels("default") => None,
        (_, SerdeDefault::Default) => {
            Some(quote!(<Self as ::core::default::Default>::default().#member))
        }
        (_, SerdeDefault::Path(path)) => {
            Some(quote!(::core::convert::identity::<Self>(#path()).#member))
        }
        (SerdeDefault::None, SerdeDefault::None) => None,
    }
}

/// The calls that show the default, and say who fills it in.
fn default(model: &Model, field: &Field) -> Option<TokenStream> {
    let options = &field.options.value;
    let ty = field.ty;
    let member = &field.member;
    // The author's own `Deserialize` does not know this default, so the runtime fills it in.
    if !model.supply.deserialize
        && let Some(value) = options.default_value(ty)
    {
        let json = json(model, field, &value);
        return Some(quote!(.default(|| #json)));
    }
    // What serde would fill in is most likely the `None` that this rule refuses.
    if field.schemars.rules.required.is_some() && options.default.is_none() {
        return None;
    }
    let filled = serde_default(model, field);
    let advertised = match (&field.schemars.default, &model.schemars.default) {
        _ if field.serde.flatten() => None,
        (Some(function), _) => Some(quote!(#function())),
        (None, Some(function)) if filled.is_none() => {
            Some(quote!(::core::convert::identity::<Self>(#function()).#member))
        }
        _ => None,
    };
    let is_option = argument_of("Option", ty).is_some() && field.reader.is_none();
    let is_filled = filled.is_some() || is_option;
    // In these cases, reading the shown default might not give the value that serde fills in.
    let is_only_shown = advertised.is_some()
        || field.schemars.constrains()
        || field.serde.skip_serializing()
        || !model.needs_shape(field);
    let json = json(model, field, &advertised.or(filled)?);
    let shown = quote!(.default(|| #json));
    if !is_filled {
        Some(shown)
    } else if field.serde.skip_serializing() {
        // A field that is never written may be a secret, so its default is not shown.
        Some(quote!(.omittable()))
    } else if is_only_shown {
        Some(quote!(#shown.omittable()))
    } else if field.is_standard() {
        Some(shown)
    } else {
        Some(quote!(#shown.known_to_serde()))
    }
}

/// A value of the field's type, as the JSON that stands for it.
fn json(model: &Model, field: &Field, value: &TokenStream) -> TokenStream {
    let ty = field.ty;
    match (&field.reader, &field.writer) {
        (Some(_), Some(writer)) => quote! {{
            let __default: #ty = #value;
            #writer(&__default, _elicit::serde_json::value::Serializer).unwrap_or_default()
        }},
        _ if model.needs_shape(field) => field.options.value.json(ty, value, &private()),
        _ => quote!(_elicit::TypeProbe::<#ty>::NEW.json(&#value)),
    }
}

/// The call that checks a value with the field's `validate`, and with its type's `Deserialize` or its reader.
fn check(model: &Model, field: &Field) -> TokenStream {
    let options = &field.options.value;
    let ty = field.ty;
    if model.needs_shape(field) {
        return options.check(ty, &private());
    }
    let Some(reader) = &field.reader else {
        return options.typed_check(ty, &private());
    };
    let validator = options.typed_validator(ty, &private());
    let json = match (&field.writer, &field.schemars.substitute) {
        (Some(writer), Some(_)) => {
            quote!(#writer(&__value, _elicit::serde_json::value::Serializer).unwrap_or_default())
        }
        _ => quote!(_elicit::TypeProbe::<#ty>::NEW.json(&__value)),
    };
    let span = Span::call_site().located_at(reader.span());
    let read = quote_spanned!(span=> #reader(_elicit::deserializer(__json)));
    quote! {
        .reader(|__json| {
            let __value = _elicit::validated::<#ty>(#read, #validator)?;
            _elicit::Result::Ok(#json)
        })
    }
}
