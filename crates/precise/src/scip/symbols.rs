//! What a SCIP symbol's own text says about it.

use scip::types::descriptor::Suffix;
use scip::types::{SymbolInformation, symbol_information};
use symtrail_outline::Kind;

use super::CurrentFile;
use crate::{FactSymbol, GlobalId};

/// How the indexers of TypeScript, the JVM and .NET name a constructor.
const CONSTRUCTORS: [&str; 3] = ["<constructor>", "<init>", ".ctor"];

pub struct Described {
    /// Its name is empty if only the source can tell it.
    pub symbol: FactSymbol,
    /// Whether its definition must spell its name.
    pub is_spelled: bool,
}

pub fn id_of(written: &str, source: &CurrentFile) -> GlobalId {
    match scip::symbol::is_local_symbol(written) {
        true => GlobalId::local(source.path, written.as_bytes()),
        false => GlobalId::global(written.as_bytes()),
    }
}

/// Whether the symbol is a module, a package or a file. scip-python writes a module as `name/__init__:`.
pub fn is_module(written: &str) -> bool {
    written.ends_with('/') || written.ends_with("/__init__:")
}

pub fn describe(written: &str, source: &CurrentFile) -> Described {
    let mut symbol =
        FactSymbol { id: id_of(written, source), name: String::new(), kind: Kind::Variable, scope: String::new() };
    let descriptors = scip::symbol::parse_symbol(written).map(|parsed| parsed.descriptors).unwrap_or_default();
    let Some((own, outer)) = descriptors.split_last() else { return Described { symbol, is_spelled: false } };
    // Namespaces are mostly folders and files, which are no part of a scope as people write it.
    let holders = outer.iter().filter(|it| !matches!(it.suffix.enum_value(), Ok(Suffix::Namespace | Suffix::Package)));
    let mut holders: Vec<&str> = holders.map(|it| it.name.as_str()).collect();
    // rust-analyzer writes a method of `impl Vessel for Pot` as `impl#[Pot][Vessel]boil().`.
    if let ["impl", implementing_type, ..] = holders[..] {
        holders = vec![implementing_type.split('<').next().unwrap_or_default()];
    }
    let suffix = own.suffix.enum_value_or_default();
    symbol.scope = holders.join(source.scope_separator);
    symbol.kind = match suffix {
        _ if is_module(written) => Kind::Module,
        Suffix::Type => Kind::Class,
        Suffix::TypeParameter | Suffix::Parameter => Kind::Parameter,
        Suffix::Macro => Kind::Macro,
        Suffix::Method if holders.is_empty() => Kind::Function,
        Suffix::Method => Kind::Method,
        Suffix::Term | Suffix::Meta if !holders.is_empty() => Kind::Field,
        _ => Kind::Variable,
    };
    symbol.name = match suffix {
        Suffix::Meta if is_module(written) => {
            outer.last().and_then(|module| module.name.rsplit('.').next()).unwrap_or_default().to_owned()
        }
        Suffix::Local | Suffix::Meta => String::new(),
        _ if CONSTRUCTORS.contains(&own.name.as_str()) => holders.last().copied().unwrap_or_default().to_owned(),
        _ => own.name.clone(),
    };
    let is_spelled = matches!(suffix, Suffix::Type | Suffix::Term | Suffix::Method) && is_word(&own.name);
    Described { symbol, is_spelled }
}

/// The kind that the indexer states, if it is one that the symbol's text cannot tell.
pub fn stated_kind(information: &SymbolInformation) -> Option<Kind> {
    use symbol_information::Kind::*;
    use symtrail_outline::Kind as Ours;
    Some(match information.kind.enum_value().ok()? {
        Function => Ours::Function,
        Struct => Ours::Struct,
        Union => Ours::Union,
        Enum => Ours::Enum,
        EnumMember => Ours::Enumerator,
        Interface | Trait | Protocol | Concept | TypeClass => Ours::Interface,
        Type | TypeAlias | AssociatedType => Ours::Type,
        Constant => Ours::Constant,
        Namespace => Ours::Namespace,
        Parameter | SelfParameter | ThisParameter => Ours::Parameter,
        _ => return None,
    })
}

pub fn is_word(text: &str) -> bool {
    text.starts_with(|letter: char| !letter.is_numeric()) && text.chars().all(is_word_letter)
}

pub fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
