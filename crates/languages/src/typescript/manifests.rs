//! `package.json` and `tsconfig.json`.

use serde_json::Value;

use crate::manifests::Manifest;

/// The conditions of an export, those likeliest to lead to source first.
const CONDITIONS: [&str; 6] = ["source", "development", "types", "import", "default", "require"];

/// Both files may have comments and trailing commas.
fn parse_json(text: &str) -> Option<Value> {
    let mut text = text.to_owned();
    json_strip_comments::strip(&mut text).ok()?;
    if text.trim().is_empty() { Some(Value::Null) } else { serde_json::from_str(&text).ok() }
}

#[derive(Default)]
pub(super) struct PackageJson(Value);

impl Manifest for PackageJson {
    const FILE_NAME: &'static str = "package.json";

    fn parse(text: &str) -> (PackageJson, bool) {
        parse_json(text).map_or_else(Default::default, |json| (PackageJson(json), true))
    }
}

impl PackageJson {
    pub fn name(&self) -> Option<&str> {
        self.0["name"].as_str()
    }

    pub fn version(&self) -> Option<&str> {
        self.0["version"].as_str()
    }

    /// The versions of `package` that it asks for.
    pub fn requirement(&self, package: &str) -> Option<&str> {
        ["dependencies", "devDependencies", "peerDependencies"].iter().find_map(|table| self.0[table][package].as_str())
    }

    /// The files that may be the module at `subpath`, which is `.` or starts with `./` or `#`. Likeliest first.
    pub fn targets(&self, subpath: &str) -> Vec<String> {
        let table = &self.0[if subpath.starts_with('#') { "imports" } else { "exports" }];
        let has_subpaths = table.as_object().is_some_and(|it| it.keys().any(|key| key.starts_with(['.', '#'])));
        let matched = if has_subpaths { best_match(table, subpath) } else { (subpath == ".").then_some((table, "")) };
        let mut targets = Vec::new();
        if let Some((target, star)) = matched {
            add_targets(target, star, &mut targets);
        }
        if subpath == "." {
            let fields = ["source", "types", "typings", "module", "main"].iter().filter_map(|it| self.0[it].as_str());
            targets.extend(fields.chain(["index", "src/index"]).map(str::to_owned));
        } else if !subpath.starts_with('#') {
            targets.extend([subpath.to_owned(), format!("src/{subpath}")]);
        }
        targets
    }
}

fn add_targets(target: &Value, star: &str, targets: &mut Vec<String>) {
    match target {
        Value::String(path) => targets.push(path.replace('*', star)),
        Value::Array(choices) => choices.iter().for_each(|it| add_targets(it, star, targets)),
        Value::Object(conditions) => {
            let mut conditions: Vec<_> = conditions.iter().collect();
            conditions
                .sort_by_key(|(key, _)| CONDITIONS.iter().position(|it| key.ends_with(it)).unwrap_or(CONDITIONS.len()));
            conditions.into_iter().for_each(|(_, it)| add_targets(it, star, targets));
        }
        _ => {}
    }
}

/// The entry of `table` for `name`, and what its `*` stands for. Of several patterns, the longest prefix wins.
fn best_match<'t, 'n>(table: &'t Value, name: &'n str) -> Option<(&'t Value, &'n str)> {
    let patterns = table.as_object()?.iter().filter_map(|(key, target)| {
        let (prefix, suffix) = key.split_once('*')?;
        Some((prefix.len(), target, name.strip_prefix(prefix)?.strip_suffix(suffix)?))
    });
    table.get(name).map(|exact| (exact, "")).or_else(|| patterns.max_by_key(|it| it.0).map(|it| (it.1, it.2)))
}

#[derive(Default)]
pub(super) struct TsConfig(Value);

impl Manifest for TsConfig {
    const FILE_NAME: &'static str = "tsconfig.json";

    fn parse(text: &str) -> (TsConfig, bool) {
        parse_json(text).map_or_else(Default::default, |json| (TsConfig(json), true))
    }
}

impl TsConfig {
    /// The configurations that it takes options from, those that count most first. One that only lists other projects
    /// leaves its options to them.
    pub fn bases(&self) -> Vec<&str> {
        let extends = &self.0["extends"];
        let listed = extends.as_array().into_iter().flatten().rev().chain([extends]);
        let references = self.0["references"].as_array().into_iter().flatten().map(|it| &it["path"]);
        listed
            .filter_map(Value::as_str)
            .chain(references.filter_map(Value::as_str).filter(|it| it.ends_with(".json")))
            .collect()
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        self.0["compilerOptions"][name].as_str()
    }

    /// The paths that its `paths` give for `specifier`. `None` if it has no such option.
    pub fn mapped(&self, specifier: &str) -> Option<Vec<String>> {
        let mut targets = Vec::new();
        if let Some((target, star)) = best_match(self.0["compilerOptions"].get("paths")?, specifier) {
            add_targets(target, star, &mut targets);
        }
        Some(targets)
    }
}
