//! Writes what recording needs to know of a tool: the `emit` option, and the call with its arguments.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{LitBool, Type};

use super::factory::result_arguments;
use super::handle::Access;
use super::kind::Kind;
use super::model::{Owner, Param, Role, Tool, is_unsized};
use super::syntax;
use crate::errors::Errors;
use crate::options::{Given, argument_of};

/// `emit = Custom`, or `emit = false`.
#[derive(Clone)]
pub(super) enum Emit {
    By(Box<Type>),
    Never,
}

impl Parse for Emit {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        match input.parse::<Option<LitBool>>()? {
            Some(flag) if flag.value => Err(input.error("not an emitter")),
            Some(_) => Ok(Self::Never),
            None => input.parse().map(Self::By),
        }
    }
}

pub(super) fn verify(emit: Option<&Given<Emit>>, errors: &mut Errors) {
    if let Some(emit) =
        emit.filter(|emit| matches!(emit.value, Emit::By(_)) && !cfg!(feature = "code"))
    {
        errors.at(
            &emit.key,
            "`emit` needs the `code` feature of elicit-runtime; turn it on in Cargo.toml",
        );
    }
}

/// The part of the tool's definition.
pub(super) fn declare(tool: &Tool<'_>) -> Option<TokenStream> {
    Some(match tool.options.shared.emit.as_deref()? {
        Emit::By(emitter) => quote_spanned!(emitter.span()=> .emit::<#emitter>()),
        Emit::Never => quote!(.unrecorded()),
    })
}

/// The statement just before the call.
pub(super) fn draft(tool: &Tool<'_>, round: &Ident) -> Option<TokenStream> {
    let is_unrecorded = matches!(tool.options.shared.emit.as_deref(), Some(Emit::Never));
    if is_unrecorded || tool.options.kind() != Kind::Tool {
        return None;
    }
    let (callee, method) = (callee(tool), tool.trait_method());
    let returns = method.map_or(&tool.returns, |method| &method.returns);
    let is_plain = method.is_none() && !names_another_crate(tool) && tool.options.with.is_none();
    let naming = (!is_plain).then(|| {
        let mut types = Leaves(
            method
                .map(|method| method.generic_types.clone())
                .unwrap_or_default(),
        );
        types.visit_type(result_arguments(returns).first().unwrap_or(&returns));
        let types = types.0;
        quote!(, naming [#(#types),*])
    });
    let params = (0..tool.params.len()).map(|index| passed(tool, index, round));
    Some(quote!(_elicit::record!(#round, #callee -> #returns #naming, [#(#params),*]);))
}

fn callee(tool: &Tool<'_>) -> TokenStream {
    let (name, owner) = (
        tool.sig.ident.to_string(),
        quote!(::core::any::type_name::<Self>()),
    );
    let path = tool.options.path.as_deref();
    let path = path.map(|path| path.segments.to_token_stream().to_string().replace(' ', ""));
    match (path, tool.owner) {
        (Some(path), _) if names_another_crate(tool) => quote!(Original(#path)),
        (None, Owner::Factory { method, .. }) => method.callee.clone(),
        _ if !tool.is_public => quote!(Private),
        (Some(path), _) => quote!(Exported(#path)),
        (_, Owner::Module) => quote!(Function(#name)),
        _ if tool.sig.receiver().is_some() => quote!(Method(#owner, #name)),
        _ => quote!(Associated(#owner, #name)),
    }
}

fn names_another_crate(tool: &Tool<'_>) -> bool {
    let own = std::env::var("CARGO_CRATE_NAME").unwrap_or_default();
    let first = tool
        .options
        .path
        .as_ref()
        .and_then(|path| path.segments.first());
    first.is_some_and(|first| first.ident != "crate" && first.ident != own)
}

/// The types that a result is made of, inside any containers.
struct Leaves(Vec<Type>);

impl Visit<'_> for Leaves {
    fn visit_type(&mut self, ty: &Type) {
        match ty {
            Type::Path(named)
                if named
                    .path
                    .segments
                    .last()
                    .is_some_and(|last| last.arguments.is_none()) =>
            {
                let text = |ty: &Type| ty.to_token_stream().to_string();
                if self.0.iter().all(|known| text(known) != text(ty)) {
                    self.0.push(ty.clone());
                }
            }
            // An argument that is a lone name may be a constant, as in `Block<SIZE>`.
            Type::Path(_) if !CONTAINERS.iter().any(|name| syntax::is_named(ty, name)) => {
                self.0.push(ty.clone());
            }
            Type::TraitObject(_) | Type::Macro(_) => {}
            _ => syn::visit::visit_type(self, ty),
        }
    }
}

const CONTAINERS: [&str; 9] = [
    "Option", "Vec", "Box", "Arc", "VecDeque", "BTreeSet", "BTreeMap", "HashSet", "HashMap",
];

fn passed(tool: &Tool<'_>, index: usize, round: &Ident) -> TokenStream {
    let param = &tool.params[index];
    let (name, local) = (&param.name, &param.local);
    let receiver =
        (tool.trait_method().filter(|_| param.is_called("self"))).map(|_| quote!(.receiver(true)));
    match param.role {
        Role::State => quote!(State("self", #local)),
        Role::Context => quote!(Context(#name, #local)),
        Role::Approval => quote!(Approved(#name, &*#local)),
        Role::Load | Role::Visit | Role::Call | Role::Interview | Role::Handles => {
            quote!(Runtime(#name))
        }
        Role::Handle(Access::Shared) => quote!(Shared(#name, &*#local) #receiver),
        Role::Handle(Access::Mutable) => quote!(Mutable(#name, &*#local) #receiver),
        Role::Handle(Access::Taken) => quote!(Taken(#name, &*#local) #receiver),
        Role::Argument | Role::Ask | Role::AskMissing => {
            let mapped = tool
                .trait_method()
                .and_then(|method| method.mapped(index, local));
            let (declared, mapped) = mapped.unzip();
            let (passing, mapped) = (passing(declared.unwrap_or(&param.ty)), mapped.into_iter());
            let (spelled, secret) = (spelled(param, round), secret(tool, param));
            quote!(#passing(#name, &#local) #spelled #(.mapped(&#mapped))* #secret)
        }
    }
}

fn passing(ty: &Type) -> TokenStream {
    match argument_of("Option", ty).and_then(syntax::referent) {
        Some(inner) if is_unsized(inner) => quote!(AsDeref),
        Some(_) => quote!(AsRef),
        None if syntax::referent(ty).is_some() => quote!(Borrowed),
        None => quote!(Owned),
    }
}

/// The literal that was kept when a `with` proxy was converted.
fn spelled(param: &Param, round: &Ident) -> Option<TokenStream> {
    let (name, local) = (&param.name, &param.local);
    let mut kept = quote!(_elicit::Spelled(#round.kept_literal(#name)));
    if param.asks_for_content() {
        kept = quote!(_elicit::Option::as_ref(&#local).map(|_| #kept));
    }
    param
        .options
        .field
        .with
        .as_ref()
        .map(|_| quote!(.spelled(&#kept)))
}

fn secret(tool: &Tool<'_>, param: &Param) -> Option<TokenStream> {
    param.options.field.secret.as_ref()?;
    let variable = format!("{}_{}", tool.own_name(), param.name)
        .replace(|c: char| !c.is_alphanumeric(), "_")
        .to_uppercase();
    Some(quote!(.secret(#variable)))
}
