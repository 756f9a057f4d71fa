//! Works out what a client can be asked. Its name never plays a part.

use rmcp::model::{ElicitationCapability, ProtocolVersion};

use super::handler::Context;
use crate::call::ask::Abilities;
use crate::call::decision::Inability;

/// The generations of the protocol, as far as asking goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Era {
    /// Before 2025-06-18: no questions at all.
    NoForms,
    /// 2025-06-18: live forms, without multi-selects or titled choices.
    EarlyForms,
    /// 2025-11-25: live forms and URLs.
    LiveForms,
    /// 2026-07-28: `input_required` rounds.
    Rounds,
}

impl Era {
    pub(crate) fn of_request(context: &Context) -> Self {
        Self::of(context.protocol_version().as_ref())
    }

    pub(crate) fn of(version: Option<&ProtocolVersion>) -> Self {
        // Versions are dates, which compare as text.
        let since = |date: &str| version.is_some_and(|version| version.as_str() >= date);
        [
            ("2026-07-28", Self::Rounds),
            ("2025-11-25", Self::LiveForms),
            ("2025-06-18", Self::EarlyForms),
        ]
        .into_iter()
        .find_map(|(date, era)| since(date).then_some(era))
        .unwrap_or(Self::NoForms)
    }
}

/// `live` says whether an older client can be reached during a request.
pub(crate) fn resolve(
    era: Era,
    declared: Option<&ElicitationCapability>,
    live: bool,
    opted_out: bool,
) -> Abilities {
    if era < Era::Rounds && !live {
        return Abilities::none(Inability::ServingPath);
    }
    if opted_out {
        return Abilities::none(Inability::OptOut);
    }
    let Some(declared) = declared else {
        return Abilities::none(Inability::Capability);
    };
    let able = |able: bool| {
        if able {
            Ok(())
        } else {
            Err(Inability::Capability)
        }
    };
    let has_urls = declared.url.is_some();
    // A declaration without modes dates from when forms were the only one.
    let has_forms = declared.form.is_some() || !has_urls;
    Abilities {
        forms: able(has_forms && era > Era::NoForms),
        urls: able(has_urls && era > Era::EarlyForms),
        multi_select: era > Era::EarlyForms,
        view: None,
        forms_too_new: has_forms && era == Era::NoForms,
        urls_too_new: has_urls && era <= Era::EarlyForms,
    }
}
