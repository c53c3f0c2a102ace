//! `go.mod`, which is read line by line, so that one bad line spoils no other.

use crate::manifests::Manifest;

#[derive(Default)]
pub(super) struct GoModule {
    pub path: String,
    /// Each module that it requires, with its version.
    pub requirements: Vec<(String, String)>,
    /// Each module that a folder stands in for, with the folder.
    pub replacements: Vec<(String, String)>,
}

impl Manifest for GoModule {
    const FILE_NAME: &'static str = "go.mod";

    fn parse(text: &str) -> (GoModule, bool) {
        let (mut module, mut block) = (GoModule::default(), None);
        for line in text.lines().map(words) {
            let (directive, arguments) = match (block, &line[..]) {
                (_, []) => continue,
                (Some(_), [")"]) | (None, [_, "("]) => {
                    block = line.first().copied().filter(|_| block.is_none());
                    continue;
                }
                (Some(directive), arguments) => (directive, arguments),
                (None, [directive, arguments @ ..]) => (*directive, arguments),
            };
            match (directive, arguments) {
                ("module", &[path]) => module.path = path.to_owned(),
                ("require", &[path, version]) => module.requirements.push((path.to_owned(), version.to_owned())),
                ("replace", &[path, .., "=>", folder]) => {
                    module.replacements.push((path.to_owned(), folder.to_owned()))
                }
                _ => {}
            }
        }
        let is_whole = block.is_none() && (!module.path.is_empty() || text.trim().is_empty());
        (module, is_whole)
    }
}

/// The words of a line without their quotes, up to its comment. No path of a module has a space or two slashes in it.
fn words(line: &str) -> Vec<&str> {
    let code = line.split("//").next().unwrap_or("");
    let spaced = code.split_whitespace().flat_map(|word| match word.strip_suffix('(') {
        Some(directive) if !directive.is_empty() => [directive, "("],
        _ => [word, ""],
    });
    spaced.map(|word| word.trim_matches(['"', '`'])).filter(|word| !word.is_empty()).collect()
}
