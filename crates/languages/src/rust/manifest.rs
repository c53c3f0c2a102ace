//! `Cargo.toml`.

use foldhash::HashMap;
use toml::de::{DeTable, DeValue};

use crate::manifests::Manifest;

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

#[derive(Default)]
pub(super) struct CargoManifest {
    /// With underscores for hyphens, as are all the names here.
    pub package: Option<String>,
    pub version: Option<String>,
    /// The name that code calls its library by.
    pub library: Option<String>,
    pub library_path: String,
    /// The roots of its other targets, where it gives them.
    pub target_paths: Vec<String>,
    /// By the name that code uses, with those that a workspace shares.
    pub dependencies: HashMap<String, Dependency>,
}

#[derive(Clone, Default)]
pub(super) struct Dependency {
    /// The package's own name, if the dependency renames it.
    pub package: Option<String>,
    pub path: Option<String>,
    pub version: Option<String>,
}

fn field<'v, 't>(table: &'v DeValue<'t>, key: &str) -> Option<&'v DeValue<'t>> {
    Some(table.get(key)?.get_ref())
}

fn text(table: Option<&DeValue>, key: &str) -> Option<String> {
    Some(field(table?, key)?.as_str()?.to_owned())
}

fn name(table: Option<&DeValue>, key: &str) -> Option<String> {
    Some(text(table, key)?.replace('-', "_"))
}

impl Manifest for CargoManifest {
    const FILE_NAME: &'static str = "Cargo.toml";

    fn parse(source: &str) -> (CargoManifest, bool) {
        let (root, errors) = DeTable::parse_recoverable(source);
        let root = DeValue::Table(root.into_inner());
        let (package, library) = (field(&root, "package"), field(&root, "lib"));
        let targets =
            ["bin", "test", "example", "bench"].into_iter().filter_map(|it| field(&root, it)?.as_array()).flatten();
        let platforms =
            field(&root, "target").and_then(DeValue::as_table).into_iter().flatten().map(|(_, it)| it.get_ref());
        let holders = field(&root, "workspace").into_iter().chain([&root]).chain(platforms);
        let tables =
            holders.flat_map(|holder| DEPENDENCY_TABLES.into_iter().filter_map(|it| field(holder, it)?.as_table()));
        let mut dependencies: HashMap<String, Dependency> = HashMap::default();
        for (key, entry) in tables.flatten() {
            let (known, entry) = (dependencies.entry(key.get_ref().replace('-', "_")).or_default(), entry.get_ref());
            known.package = name(Some(entry), "package").or(known.package.take());
            known.path = text(Some(entry), "path").or(known.path.take());
            known.version = entry.as_str().map(str::to_owned).or(text(Some(entry), "version")).or(known.version.take());
        }
        let manifest = CargoManifest {
            package: name(package, "name"),
            version: text(package, "version"),
            library: name(library, "name").or(name(package, "name")),
            library_path: text(library, "path").unwrap_or("src/lib.rs".into()),
            target_paths: targets.filter_map(|it| text(Some(it.get_ref()), "path")).collect(),
            dependencies,
        };
        (manifest, errors.is_empty())
    }
}
