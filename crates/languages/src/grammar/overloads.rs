//! Choosing among symbols of one name.

use foldhash::HashSet;
use symtrail_frontend::{Site, prefer};
use symtrail_outline::{Kind, Role, Span, Symbol};

use super::found::Usage;
use super::written::parameters;
use super::{Engine, Found, RepeatedFunctions, Sought};

impl<'a> Engine<'a> {
    /// Keeps those that suit the use, and one for each thing that is written down several times.
    pub(crate) fn choose(&self, mut sites: Vec<Site>, sought: Sought) -> Found {
        if sites.len() > 1 {
            self.prefer(&mut sites, |site, symbol| suits(symbol, self.text(site.file), sought));
            self.prefer(&mut sites, |_, symbol| symbol.role == Role::Definition);
        }
        match sites[..] {
            [first, _, ..] if self.is_type(first) && self.are_all_in(&sites, &self.reopenings(first)) => first.into(),
            [first, _, ..] if self.are_all_in(&sites, &self.signatures_of(first)) => first.into(),
            _ => Found::one_of(sites),
        }
    }

    fn are_all_in(&self, sites: &[Site], group: &[Site]) -> bool {
        let group: HashSet<&Site> = group.iter().collect();
        sites.iter().all(|site| group.contains(site))
    }

    /// Keeps those that pass the test, unless none does.
    pub(crate) fn prefer(&self, sites: &mut Vec<Site>, test: impl Fn(Site, &Symbol) -> bool) {
        let passes = |&site: &Site| self.symbol(site).is_some_and(|symbol| test(site, &symbol));
        prefer(sites, passes);
    }

    /// Whether `method` takes the place of `inherited`, and does not just add an overload to it.
    pub(crate) fn hides(&self, method: Site, inherited: Site) -> bool {
        let (Some(symbol), Some(own), Some(other)) =
            (self.symbol(method), self.parameters(method), self.parameters(inherited))
        else {
            return true;
        };
        let head = Span::new(symbol.signature.start, symbol.offset).of(self.text(method.file));
        let same_types = || own.iter().zip(&other).all(|(own, other)| parameter_type(own) == parameter_type(other));
        own.len() == other.len() && (head.contains("override") || head.contains("@Override") || same_types())
    }

    pub(crate) fn takes_as_many(&self, method: Site, other: Site) -> bool {
        self.parameters(method).map(|list| list.len()) == self.parameters(other).map(|list| list.len())
    }

    fn parameters(&self, site: Site) -> Option<Vec<&'a str>> {
        parameters_of(&self.symbol(site)?, self.text(site.file))
    }

    /// The ways in which one function is written down: signatures, a getter and its setter, or the arms of a
    /// condition. Where a language has overloads, namesakes are different functions.
    pub(crate) fn signatures_of(&self, site: Site) -> Vec<Site> {
        let (document, Some(symbol)) = (self.document(site.file), self.symbol(site)) else { return Vec::new() };
        if self.dialect.repeated_functions == RepeatedFunctions::Never || !symbol.kind.is_callable() {
            return Vec::new();
        }
        let siblings = document.outline.named(symbol.name).filter(|it| it.kind == symbol.kind);
        let group: Vec<Symbol> =
            siblings.filter(|it| (it.parent, it.qualifier) == (symbol.parent, symbol.qualifier)).collect();
        let is_declared = group.iter().any(|it| it.role == Role::Declaration);
        let is_in_class = self.parent(site).is_some_and(|parent| self.is_type(parent));
        if self.dialect.repeated_functions == RepeatedFunctions::InClassOrDeclared && !is_declared && !is_in_class {
            return Vec::new();
        }
        group.iter().map(|other| document.site(other)).collect()
    }
}

/// Whether a use could be of `symbol`, which is in `text`.
pub(crate) fn suits(symbol: &Symbol, text: &str, sought: Sought) -> bool {
    let is_variable = matches!(symbol.kind, Kind::Field | Kind::Variable | Kind::Constant);
    let after_name = text.as_bytes().get(symbol.offset as usize + symbol.name.len()).copied();
    if sought.suffix != after_name.filter(|mark| b"?!".contains(mark)) && symbol.kind.is_callable() {
        return false;
    }
    match sought.usage {
        _ if sought.sigil.is_some() => is_variable,
        Usage::Any => true,
        Usage::Value => !symbol.kind.is_callable() && symbol.kind != Kind::Macro,
        Usage::Type => !symbol.kind.is_callable() && symbol.kind != Kind::Macro && !is_variable,
        Usage::Call(Some(count)) if symbol.kind.is_callable() => takes(symbol, text, count),
        Usage::Call(_) => !is_variable && symbol.kind != Kind::Module,
    }
}

fn takes(function: &Symbol, text: &str, count: usize) -> bool {
    let Some(list) = parameters_of(function, text) else { return true };
    let is_variadic = |it: &&str| it.contains("...") || it.starts_with("vararg ") || it.starts_with("params ");
    // A receiver may be passed before the dot or among the arguments.
    let is_receiver = |it: &&str| it.starts_with("this ") || it.ends_with("self");
    let required = list.iter().filter(|it| !is_variadic(it) && !is_receiver(it) && !it.contains('=')).count();
    required <= count && (count <= list.len() || list.iter().any(is_variadic))
}

fn parameters_of<'t>(function: &Symbol, text: &'t str) -> Option<Vec<&'t str>> {
    parameters(Span::new(function.offset, function.signature.end).of(text)).filter(|_| function.kind.is_callable())
}

/// `T` in `name: T` and in `final T name`.
fn parameter_type(parameter: &str) -> Option<&str> {
    let declaration = parameter.split('=').next()?.trim();
    declaration.split_once(':').map(|(_, after)| after.trim()).or_else(|| declaration.rsplit(' ').nth(1))
}
