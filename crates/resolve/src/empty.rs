//! Why a question has no rows.

use symtrail_frontend::{Certainty, ResolveTarget, Session, by_name};
use symtrail_lang::EmptyReason;

use crate::definitions::meaning;

pub(crate) fn reason(session: &Session, target: ResolveTarget, subject: &str) -> EmptyReason {
    let meaning = meaning(session, target);
    let ResolveTarget::Position { file, .. } = target else {
        return if meaning.sites.is_empty() { EmptyReason::NotDefined } else { EmptyReason::NotUsed };
    };
    let document = session.document(file);
    let has_namesakes = || !by_name::guesses(session, document, subject).0.is_empty();
    match meaning.certainty {
        _ if !meaning.sites.is_empty() => EmptyReason::NotUsed,
        Certainty::Settled | Certainty::OneOf => EmptyReason::InLibrary,
        _ if session.languages.frontend(document.language).rules(session, document).is_none() => EmptyReason::NoRules,
        _ if !meaning.notes.is_empty() => EmptyReason::NotFollowed,
        _ if has_namesakes() => EmptyReason::Unlikely,
        _ => EmptyReason::NotDefined,
    }
}
