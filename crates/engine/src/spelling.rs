//! Finds the file that a typed path means when its accents are composed and the file's are not, or the reverse.
//! A name that exists exactly as it was typed always wins.

use bstr::ByteSlice;
use symtrail_protocol::Location;
use symtrail_query::composed;

use crate::error::Result;
use crate::paths::split_path;
use crate::view::View;

impl View {
    /// The same place, spelled as the index has it. A name that the index lacks stays as it is.
    pub fn as_indexed(&self, location: Location) -> Result<Location> {
        if location.path.is_ascii() || !self.settings.projects.contains_key(&location.project) {
            return Ok(location);
        }
        let Some(indexed) = self.indexed(&location.project)? else { return Ok(location) };
        let mut path = Vec::new();
        for typed in location.path.split_str("/") {
            let siblings = match typed.is_ascii() {
                true => Vec::new(),
                false => indexed.catalogue.children(&path, indexed.catalogue.subtree(&path)?)?,
            };
            let names = siblings.iter().map(|(entry, _)| split_path(entry.path).1);
            let wanted = composed(typed);
            let name = names.filter(|name| composed(name) == wanted).min_by_key(|name| *name != typed);
            path.extend([name.unwrap_or(typed), b"/"].concat());
        }
        path.pop();
        Ok(Location { path, ..location })
    }
}
