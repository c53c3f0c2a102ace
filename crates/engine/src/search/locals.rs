//! Where a name is declared as a parameter or a local variable. The index holds neither, so the function is parsed, but
//! only where the name's neighbours allow a declaration.

use std::ops::Range;

use symtrail_languages::{LANGUAGES, Locals};
use symtrail_outline::Span;
use symtrail_resolve::{FileId, Resolver};

use super::probe::{Name, Probe};
use super::reader::TextReader;
use crate::error::Result;
use crate::indexed_file::File;
use crate::resolver_input::IndexedProject;
use crate::view::View;

/// Those of the matches that `probe` finds. The language's profile says whether only parameters count.
pub fn declared<'a>(view: &View, probe: Probe, file: &File<'a>, reader: &mut TextReader<'a>) -> Result<Vec<Name>> {
    let searched = LANGUAGES.profile(file.info.language).searched_locals;
    let has_locals = searched == Locals::Declarators;
    if searched == Locals::None {
        return Ok(Vec::new());
    }
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let may_be_declared = |text: &str, name: &Range<usize>| {
        let is_whole = !text[..name.start].ends_with(is_in_word) && !text[name.end..].starts_with(is_in_word);
        is_whole && (!has_locals || may_be_declarator(text, name))
    };
    let mut names = reader.names_found(file, probe, may_be_declared)?;
    if names.is_empty() {
        return Ok(names);
    }
    let outline = reader.outline(file)?;
    names.retain(|name| {
        let function = outline.enclosing_function(name.offset as u32);
        function.is_some_and(|function| {
            name.offset > function.offset as usize && (has_locals || function.signature.contains(name.offset as u32))
        })
    });
    let Some((position, _)) = file.project.catalogue.find(file.entry.path)?.filter(|_| !names.is_empty()) else {
        return Ok(Vec::new());
    };
    let project = IndexedProject::new(view, file.project, None);
    let spans = names.iter().map(|name| Span::from(name.offset..name.offset + name.spelling.len())).collect();
    let declared =
        Resolver::new(&project, view.cancel.without_time_limit()).local_declarations(FileId(position as u32), spans);
    names.retain(|name| declared.binary_search_by_key(&name.offset, |span| span.start as usize).is_ok());
    project.check().map(|()| names)
}

/// False for most uses of a type, a function or a member, and for no declaration.
fn may_be_declarator(text: &str, name: &Range<usize>) -> bool {
    let before = text[..name.start].trim_end_matches([' ', '\t']);
    let after = text[name.end..].trim_start_matches([' ', '\t']);
    let is_used_before =
        ["->", "::", "=", "!", ";", "{", "+", "-", "|", "?", " return"].iter().any(|end| before.ends_with(end))
            || (before.ends_with('.') && !before.ends_with("..."));
    let is_used_after =
        ["::", "==", ".", "-", "+", "*", "&", "|", "<", "?", "!"].iter().any(|start| after.starts_with(start));
    let is_called = after.starts_with('(') && before.ends_with(['(', ',']);
    // Only an attribute follows a declared name, and that is written as a macro or as a reserved word.
    let next_word = after.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
    let is_type = next_word.len() == 1 || (next_word.contains(char::is_lowercase) && next_word != "asm");
    !(is_used_before || is_used_after || is_called || is_type)
}
