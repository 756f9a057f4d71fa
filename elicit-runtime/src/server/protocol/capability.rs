//! Works out what a client can be asked. Its name never plays a part.

use rmcp::model::{ElicitationCapability, ProtocolVersion};

use super::handler::Context;
use crate::call::ask::Abilities;
use crate::call::decision::Inability;

/// The generations of the protocol, as far as asking goes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Era {
    /// Before 2025-06-18: no questions at all.
    #[default]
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

/// What a request says about its client, and whether the server would rather not ask it.
#[derive(Clone, Default)]
pub(crate) struct Declared {
    pub(crate) era: Era,
    pub(super) modes: Option<ElicitationCapability>,
    pub(crate) opted_out: bool,
}

impl Declared {
    /// `live` says whether an older client can be reached during a request.
    pub(super) fn abilities(&self, live: bool) -> Abilities {
        let era = self.era;
        if era < Era::Rounds && !live {
            return Abilities::none(Inability::ServingPath);
        }
        if self.opted_out {
            return Abilities::none(Inability::OptOut);
        }
        let Some(modes) = &self.modes else {
            return Abilities::none(Inability::Capability);
        };
        let able = |able: bool| able.then_some(()).ok_or(Inability::Capability);
        let has_urls = modes.url.is_some();
        // A declaration without modes dates from when forms were the only one.
        let has_forms = modes.form.is_some() || !has_urls;
        Abilities {
            forms: able(has_forms && era > Era::NoForms),
            urls: able(has_urls && era > Era::EarlyForms),
            multi_select: era > Era::EarlyForms,
            view: None,
            forms_too_new: has_forms && era == Era::NoForms,
            urls_too_new: has_urls && era <= Era::EarlyForms,
        }
    }
}
