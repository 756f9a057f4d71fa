//! Writes the expression that describes a tool to the runtime.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::kind::Kind;
use super::model::{Owner, Param, Role, Tool};
use super::options::truth;
use super::scope::{self, Reader};
use super::{completion, handle, kind, lifetime, record, run, syntax};
use crate::options::{Place, argument_of};

pub(super) fn expand(tool: &Tool<'_>) -> TokenStream {
    let (name, function) = (tool.own_name(), tool.sig.ident.unraw());
    let (name, path) = match tool.owner {
        Owner::Module => (name, format!("::{function}")),
        Owner::Methods { prefix, type_name } => (
            format!("{prefix}__{name}"),
            format!("::{type_name}::{function}"),
        ),
        Owner::Plugin { type_name, .. } | Owner::Factory { type_name, .. } => {
            (name, format!("::{type_name}::{function}"))
        }
    };
    let run = run::expand(tool);
    let (options, shared) = (&tool.options, &tool.options.shared);
    let hints = [
        options.title.as_deref().map(|title| quote!(.title(#title))),
        tool.doc.as_ref().map(|doc| quote!(.description(#doc))),
        shared.read_only.as_ref().map(|_| quote!(.read_only())),
        options
            .is_destructive()
            .map(|destructive| quote!(.destructive(#destructive))),
        options.idempotent.as_ref().map(|_| quote!(.idempotent())),
        (shared.open_world.as_deref().map(truth)).map(|open| quote!(.open_world(#open))),
        shared.group.as_deref().map(|group| quote!(.group(#group))),
        shared.icon.as_deref().map(|icon| quote!(.icon(#icon))),
        options.one_form.as_ref().map(|_| quote!(.one_form())),
        options.via.as_ref().map(|_| quote!(.via_page())),
        record::declare(tool),
        tool.sig.asyncness.is_none().then(|| quote!(.blocking())),
        confirms_first(tool).then(|| quote!(.confirms_first())),
    ];
    let meta = options.meta.iter().flat_map(|entries| &entries.0);
    let meta = meta.map(|(key, value)| quote!(.meta(#key, _elicit::serde_json::json!(#value))));
    let params = (0..tool.params.len()).map(|index| param(tool, index));
    let confirm = confirm(tool);
    let (kind, completions) = (kind::declare(tool), completion::declare(tool));
    let returns = (options.kind() == Kind::Tool).then(|| returns(tool));
    quote! {{
        let __run: _elicit::Run = #run;
        _elicit::Tool::new(#name, ::core::concat!(::core::module_path!(), #path), __run)
            #(#hints)* #(#meta)* #(#params)* #confirm #kind #completions #returns
    }}
}

fn param(tool: &Tool<'_>, index: usize) -> TokenStream {
    let param = &tool.params[index];
    let span = param.ty.span();
    match param.role {
        Role::Argument | Role::Ask | Role::AskMissing | Role::Handle(_) => {
            let (data, access) = (data(param), handle::declare(param));
            quote!(.param(#data) #access)
        }
        Role::Handles => handle::declare(param),
        Role::Context => {
            let ty = param.supplied();
            quote_spanned!(span=> .context::<#ty>())
        }
        Role::Approval => guard(tool, index),
        Role::Visit => quote!(.visits()),
        Role::Call => quote!(.reports()),
        Role::Interview => quote!(.interviews()),
        Role::Load | Role::State => TokenStream::new(),
    }
}

fn data(param: &Param) -> TokenStream {
    let (name, ty, options) = (&param.name, param.asked(), &param.options);
    let ty = match param.role {
        Role::Handle(_) => syn::parse_quote_spanned!(syntax::at(&ty)=> _elicit::Handle<#ty>),
        _ => ty,
    };
    let wire = options.field.wire_type(&ty);
    let mut chain = options.field.chain(Place {
        ty: &ty,
        private: &quote!(_elicit),
        doc: param.doc.clone(),
        type_checked: false,
    });
    if !options.alias.is_empty() {
        let aliases = options.alias.iter().map(|alias| &alias.value);
        chain.extend(quote!(.aliases(&[#(#aliases),*])));
    }
    chain.extend(options.flatten.as_ref().map(|_| quote!(.flatten())));
    let span = wire.span();
    let constructor = options.field.constructor(&ty, name);
    let field = quote!(#constructor #chain);
    let choices = options.choices.as_ref().map(|_| quote!(.choices()));
    let optional = options.optional.as_ref().map(|_| quote!(.optional()));
    match param.role {
        Role::Ask => quote!(_elicit::Param::ask(#field) #choices #optional),
        Role::AskMissing => quote!(_elicit::Param::ask_missing(#field) #choices #optional),
        _ => {
            let options = quote!(|__field| __field #chain);
            quote_spanned!(span=> _elicit::Probe::<#wire>::NEW.argument(#name, #options))
        }
    }
}

/// The policy's type is found from its expression, in a future that is never polled.
fn guard(tool: &Tool<'_>, index: usize) -> TokenStream {
    let param = &tool.params[index];
    let bindings = Reader::of_param(tool, index)
        .in_expressions()
        .into_iter()
        .map(|read| {
            let (name, ty) = (
                read.binding(),
                if read.is_data() {
                    read.owned()
                } else if read.is_dyn_context() {
                    // `&dyn A + B` does not parse.
                    let bounds = read.referent();
                    syn::parse_quote!((#bounds))
                } else {
                    read.referent()
                },
            );
            quote!(#[allow(unused_variables)] let #name: &#ty = ::core::future::pending().await;)
        });
    let name = if param.ident.is_some() {
        &param.name
    } else {
        "approval"
    };
    let proposal = argument_of("Approved", &param.ty).map(|proposal| syntax::nameable(proposal).0);
    let policy = param.options.policy.as_deref();
    let span = policy.span();
    let policy = policy.map(scope::expression);
    let build = quote!(|| async { #(#bindings)* _elicit::Result::Ok(#policy) });
    let spec = quote_spanned!(span=> _elicit::ApprovalSpec::of(#name, _elicit::Probe::<#proposal>::NEW.shape(), #build));
    let lifetime = lifetime::declare(tool);
    quote!(.approval(#spec #lifetime))
}

fn confirm(tool: &Tool<'_>) -> Option<TokenStream> {
    let spec = match &tool.options.confirm.as_ref()?.retype {
        Some(retype) => {
            let key = retype.unraw().to_string();
            quote!(_elicit::ApprovalSpec::new::<_elicit::Retype>("confirm", #key))
        }
        None => quote!(_elicit::ApprovalSpec::new::<_elicit::Confirm>(
            "confirm", "confirm"
        )),
    };
    let lifetime = lifetime::declare(tool);
    Some(quote!(.approval(#spec #lifetime)))
}

/// Whether a plain `fn` can ask for its confirmation without going to its thread.
fn confirms_first(tool: &Tool<'_>) -> bool {
    let is_given = |param: &Param| {
        matches!(
            param.role,
            Role::Argument | Role::Context | Role::Call | Role::State
        ) && param.options.check.is_none()
    };
    let confirm = tool.options.confirm.as_ref();
    tool.sig.asyncness.is_none()
        && confirm.is_some_and(|confirm| confirm.when.is_none())
        && tool.params.iter().all(is_given)
}

fn returns(tool: &Tool<'_>) -> TokenStream {
    let ty = tool.options.with.as_deref().unwrap_or(&tool.returns);
    let span = run::result_span(tool);
    let value = quote_spanned!(span=> _elicit::Probe::<#ty>::NEW.success());
    let owned = syntax::unborrowed(ty);
    quote_spanned!(span=> .returns(#value.returns(_elicit::Probe::<#owned>::NEW.success().shape())))
}
