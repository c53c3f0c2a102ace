//! What is worked out about a text at index time, once for each content and language.
//!
//! The head of an analysis has one bit for each piece of the content, lowest bit first, set if the lexer can
//! start there. `refs:` then reads one block, and not the whole file up to it.

use symtrail_index::{Key, NewAnalysis, piece_starts};
use symtrail_lang::Language;

/// A project that was read under another version is read again.
pub const ANALYSER_VERSION: u32 = symtrail_lang::VERSION;

pub fn analysis_key(content: &Key, language: Language) -> Key {
    let mut hasher = blake3::Hasher::new();
    hasher.update(content).update(&ANALYSER_VERSION.to_le_bytes()).update(&[language.code()]);
    hasher.finalize().into()
}

pub fn analyse(language: Language, text: &str) -> NewAnalysis {
    let restarts = symtrail_lang::restart_points(language, text, &piece_starts(text.as_bytes()));
    let byte = |bits: &[bool]| bits.iter().rev().fold(0, |byte, is_set| byte << 1 | u8::from(*is_set));
    NewAnalysis { head: restarts.chunks(8).map(byte).collect(), ..Default::default() }
}

/// The nearest piece, at or before `piece`, at which the lexer can start.
pub fn restart_before(head: &[u8], piece: usize, no_earlier_than: usize) -> usize {
    let can_start = |piece: &usize| head.get(piece / 8).is_some_and(|byte| byte >> (piece % 8) & 1 == 1);
    (no_earlier_than..=piece).rev().find(can_start).unwrap_or(no_earlier_than)
}
