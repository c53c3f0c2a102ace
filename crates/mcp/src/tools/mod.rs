//! Each tool is the struct of its parameters. The struct's doc comment is all that the agent reads of it.

mod blame;
mod files;
mod grep;
mod lead;
mod log;
mod matches;
mod navigate;
mod outline;
mod read;
mod record;
mod search;

use std::sync::LazyLock;

use rmcp::model::{JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use symtrail_protocol::{Cancel, Error, Result, Warning};

use crate::handler::Tools;
use crate::page::Page;
use crate::scope::CallScope;

pub static TOOLS: LazyLock<[ToolEntry; 11]> = LazyLock::new(|| {
    [
        ToolEntry::of::<search::Search>("search"),
        ToolEntry::of::<grep::Grep>("grep"),
        ToolEntry::of::<files::Files>("files"),
        ToolEntry::of::<read::Read>("read"),
        ToolEntry::of::<outline::OutlineTool>("outline"),
        ToolEntry::of::<navigate::Def>("def"),
        ToolEntry::of::<navigate::Refs>("refs"),
        ToolEntry::of::<navigate::Callers>("callers"),
        ToolEntry::of::<record::Record>("record"),
        ToolEntry::of::<log::LogTool>("log"),
        ToolEntry::of::<blame::Blame>("blame"),
    ]
});

trait Tool: DeserializeOwned + JsonSchema {
    /// Writes the answer from its first row, at least until the page is full.
    fn answer(&self, scope: &CallScope, page: &mut Page) -> Result<()>;
}

#[derive(Deserialize, JsonSchema)]
struct Common {
    /// Projects to cover, joined by commas. Default: the current one, or else all.
    project: Option<String>,
    /// From the end of the previous page.
    cursor: Option<String>,
    /// The size of a page.
    max_bytes: Option<usize>,
}

pub struct ToolEntry {
    pub description: rmcp::model::Tool,
    answer: fn(&Value, &CallScope, &mut Page) -> Result<()>,
}

impl ToolEntry {
    fn of<T: Tool>(name: &'static str) -> ToolEntry {
        let (mut own, common) = (schema_of::<T>(), schema_of::<Common>());
        let properties = [&own, &common].into_iter().flat_map(|schema| schema["properties"].as_object()).flatten();
        let properties: JsonObject = properties.map(|(name, schema)| (name.clone(), plain(schema))).collect();
        let mut schema = rmcp::model::object(json!({
            "type": "object",
            "properties": properties,
        }));
        schema.extend(own.remove_entry("required"));
        let hints = ToolAnnotations::new().read_only(true);
        ToolEntry {
            description: rmcp::model::Tool::new(name, one_line(&own["description"]), schema).annotate(hints),
            answer: |arguments, scope, page| parse::<T>(arguments)?.answer(scope, page),
        }
    }

    pub fn call(&self, tools: &Tools, mut arguments: JsonObject, cancel: Cancel) -> Result<String> {
        self.check_names(&arguments)?;
        // Some models fill in every parameter.
        arguments.retain(|_, value| !value.is_null() && value != "");
        // Some write every number with a fraction.
        for value in arguments.values_mut() {
            if let Some(number) = value.as_f64().filter(|it| value.is_f64() && *it >= 0.0 && it.fract() == 0.0) {
                *value = (number as u64).into();
            }
        }
        let common: Common = parse(&arguments.clone().into())?;
        arguments.retain(|name, _| name != "cursor" && name != "max_bytes");
        arguments.sort_keys();
        let arguments = Value::from(arguments);

        let scope = CallScope::new(tools, common.project.as_deref().unwrap_or_default(), cancel)?;
        let write = |cursor| {
            let call = (&self.description.name, arguments.to_string());
            let mut page = Page::new(call, common.max_bytes, cursor)?;
            (self.answer)(&arguments, &scope, &mut page).map(|()| page)
        };
        let mut page = write(common.cursor.as_deref())?;
        if page.has_lost_its_place() {
            page = write(None)?;
            let note = "the earlier pages have changed, as they do after an edit, so this is the first page again";
            page.notes.insert(0, Warning::Remark(note.to_owned()));
        }
        Ok(page.finish())
    }

    fn check_names(&self, arguments: &JsonObject) -> Result<()> {
        let properties = self.description.input_schema["properties"].as_object().into_iter().flatten();
        let known: Vec<&str> = properties.map(|(name, _)| name.as_str()).collect();
        let Some(unknown) = arguments.keys().find(|name| !known.contains(&name.as_str())) else { return Ok(()) };
        let tool = &self.description.name;
        Err(Error::Invalid(format!("`{tool}` has no parameter `{unknown}`; it takes {}", known.join(", "))))
    }
}

fn parse<T: DeserializeOwned>(arguments: &Value) -> Result<T> {
    serde_path_to_error::deserialize(arguments).map_err(|error| Error::Invalid(format!("bad arguments: {error}")))
}

fn schema_of<T: JsonSchema>() -> JsonObject {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    rmcp::model::object(settings.into_generator().into_root_schema_for::<T>().into())
}

/// A parameter's one type, and its choices. Some models' APIs refuse more, and the list costs tokens in every prompt.
fn plain(schema: &Value) -> Value {
    let mut schema = rmcp::model::object(schema.clone());
    schema.retain(|key, _| key == "type" || key == "enum");
    if let Some(first) = schema["type"].get(0).cloned() {
        schema["type"] = first;
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    schema.into()
}

fn one_line(comment: &Value) -> String {
    comment.as_str().unwrap_or_default().replace('\n', " ")
}
