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
    let can_name = |&file: &symtrail_frontend::FileId| {
        by_name::can_refer(session, document.language, session.project.language(file))
    };
    let has_namesakes = || by_name::files_naming(session, subject).iter().any(can_name);
    match meaning.certainty {
        _ if !meaning.sites.is_empty() => EmptyReason::NotUsed,
        Certainty::Settled | Certainty::OneOf => match session.languages.profile(document.language).has_libraries {
            true => EmptyReason::InLibrary,
            false => EmptyReason::NotDefined,
        },
        _ if session.languages.frontend(document.language).rules(session, document).is_none() => EmptyReason::NoRules,
        _ if has_namesakes() => EmptyReason::NotFollowed,
        _ => EmptyReason::NotDefined,
    }
}
