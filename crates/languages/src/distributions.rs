//! The manifests of languages whose imports do not name a dependency. They only say which version of it is meant.

use std::collections::BTreeMap;

use serde::Deserialize;
use symtrail_checker::prelude::*;
use symtrail_frontend::FileId;
use toml::de::{DeTable, DeValue};

use crate::manifests::{self, Manifest};

/// What a project is published as, and the versions of others that it asks for.
#[derive(Default)]
pub(crate) struct Distribution {
    name: String,
    version: Option<String>,
    requirements: Vec<(String, String)>,
}

/// How well the project of `provider` answers what the manifests above `from` ask for. Greater is better.
pub(crate) fn version_fit<M: Manifest + AsRef<Distribution>>(c: &Checker, from: FileId, provider: FileId) -> u32 {
    let Some(provided) = manifests::above::<M>(c, provider).next() else { return 0 };
    let provided = provided.content.as_ref();
    let asked = manifests::above::<M>(c, from).find_map(|manifest| {
        let mut requirements = manifest.content.as_ref().requirements.iter();
        requirements.find(|it| it.0 == provided.name).map(|it| it.1.clone())
    });
    let versions = provided.version.as_deref().into_iter().chain(c.session.home(provider).revision());
    asked.and_then(|asked| versions.map(|version| 1 + manifests::closeness(&asked, version)).max()).unwrap_or(0)
}

/// Maven's `pom.xml`.
#[derive(Default)]
pub(crate) struct Pom(Distribution);

impl AsRef<Distribution> for Pom {
    fn as_ref(&self) -> &Distribution {
        &self.0
    }
}

impl Manifest for Pom {
    const FILE_NAME: &'static str = "pom.xml";

    fn parse(text: &str) -> (Pom, bool) {
        let Ok(project) = quick_xml::de::from_str::<Artifact>(text) else { return Default::default() };
        let expanded = |written: &str| {
            let property = written.strip_prefix("${").and_then(|it| project.properties.get(it.strip_suffix('}')?));
            property.map_or(written, |it| it).trim().to_owned()
        };
        let managed = project.dependency_management.iter().flat_map(|it| &it.dependencies.dependency);
        let dependencies = project.dependencies.dependency.iter().chain(managed);
        let distribution = Distribution {
            name: project.artifact_id.clone(),
            version: project
                .version
                .as_deref()
                .or(project.parent.as_ref().and_then(|it| it.version.as_deref()))
                .map(expanded),
            requirements: dependencies
                .filter_map(|it| Some((it.artifact_id.clone(), expanded(it.version.as_ref()?))))
                .collect(),
        };
        (Pom(distribution), true)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Artifact {
    artifact_id: String,
    version: Option<String>,
    parent: Option<Coordinates>,
    properties: BTreeMap<String, String>,
    dependencies: Dependencies,
    dependency_management: Option<Management>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Coordinates {
    artifact_id: String,
    version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Dependencies {
    dependency: Vec<Coordinates>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Management {
    dependencies: Dependencies,
}

/// `pyproject.toml`.
#[derive(Default)]
pub(crate) struct PyProject(Distribution);

impl AsRef<Distribution> for PyProject {
    fn as_ref(&self) -> &Distribution {
        &self.0
    }
}

impl Manifest for PyProject {
    const FILE_NAME: &'static str = "pyproject.toml";

    fn parse(text: &str) -> (PyProject, bool) {
        let (root, errors) = DeTable::parse_recoverable(text);
        let root = DeValue::Table(root.into_inner());
        let field = |key: &str| Some(root.get("project")?.get_ref().get(key)?.get_ref());
        let normalized = |name: &str| name.trim().to_lowercase().replace(['_', '.'], "-");
        let requirement = |written: &str| {
            let unconditional = written.split(';').next()?;
            let (name, version) = unconditional.split_at(unconditional.find(['=', '<', '>', '~'])?);
            Some((normalized(name.split('[').next()?), version.trim().replace("==", "=").replace("~=", "~")))
        };
        let dependencies = field("dependencies").and_then(DeValue::as_array).into_iter().flatten();
        let distribution = Distribution {
            name: field("name").and_then(DeValue::as_str).map(normalized).unwrap_or_default(),
            version: field("version").and_then(DeValue::as_str).map(str::to_owned),
            requirements: dependencies.filter_map(|it| requirement(it.get_ref().as_str()?)).collect(),
        };
        (PyProject(distribution), errors.is_empty())
    }
}
