//! A handler with its description. The router and `/api/openapi.json` are both made from these.

use axum::http::StatusCode;
use utoipa::openapi::path::{Operation, OperationBuilder, ParameterBuilder, ParameterIn};
use utoipa::openapi::{ArrayBuilder, Content, ObjectBuilder, Ref, RefOr, Required, Response, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use super::description::failure;
use super::parameters::QueryParameter;
use crate::dispatch::{Handler, Route, json};

pub const JSON: &str = "application/json";

/// One `GET`.
pub struct Endpoint {
    /// Under the base path, as the router writes it.
    pub path: String,
    pub route: Route,
    pub operation: Operation,
    /// What the query string may hold.
    pub parameters: Vec<QueryParameter>,
    /// The types that the operation refers to by name.
    pub schemas: Vec<(String, RefOr<Schema>)>,
}

impl Endpoint {
    pub fn new(path: &str, route: Route, summary: &str) -> Endpoint {
        let words = path.split(|c: char| !c.is_alphanumeric()).filter(|word| !["", "api"].contains(word));
        let id = words.collect::<Vec<_>>().join("_");
        let mut operation = OperationBuilder::new().operation_id(Some(id)).summary(Some(summary));
        for name in path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}')) {
            let parameter = ParameterBuilder::new().name(name).parameter_in(ParameterIn::Path).required(Required::True);
            operation = operation.parameter(parameter.schema(Some(string())));
        }
        let operation = operation.response("200", Response::new("The answer")).build();
        Endpoint { path: path.to_owned(), route, operation, parameters: Vec::new(), schemas: Vec::new() }
    }

    /// `T` is what the handler replies with.
    pub fn json<T: ToSchema>(path: &str, handler: Handler, summary: &str) -> Endpoint {
        let mut endpoint = Endpoint::new(path, json(handler), summary);
        endpoint.schemas.push((T::name().into(), T::schema()));
        T::schemas(&mut endpoint.schemas);
        endpoint.gives(JSON, Ref::from_schema_name(T::name()))
    }

    /// The same, for a reply that is a bare list or value, and so has no name.
    pub fn bare<T: PartialSchema>(path: &str, handler: Handler, summary: &str) -> Endpoint {
        Endpoint::new(path, json(handler), summary).gives(JSON, T::schema())
    }

    pub fn gives(mut self, media_type: &str, schema: impl Into<RefOr<Schema>>) -> Endpoint {
        if let Some(RefOr::T(reply)) = self.operation.responses.responses.get_mut("200") {
            reply.content.insert(media_type.to_owned(), Content::new(Some(schema)).into());
        }
        self
    }

    pub fn gives_text(self) -> Endpoint {
        self.gives("text/plain", string())
    }

    /// A status besides those that any endpoint has.
    pub fn may_answer(mut self, status: StatusCode, meaning: &str) -> Endpoint {
        let reply = if status.is_client_error() { failure(status.as_str(), meaning) } else { Response::new(meaning) };
        self.operation.responses.responses.insert(status.as_str().to_owned(), reply.into());
        self
    }

    pub fn required(self, name: &str, example: &str, about: &str) -> Endpoint {
        self.in_query(name, Required::True, string().min_length(Some(1)).examples([example]), about)
    }

    pub fn optional(self, name: &str, about: &str) -> Endpoint {
        self.in_query(name, Required::False, string(), about)
    }

    pub fn choice(self, name: &str, choices: &[&str], about: &str) -> Endpoint {
        self.in_query(name, Required::False, string().enum_values(Some(choices.iter().copied())), about)
    }

    /// As `Request::number` reads it.
    pub fn number(self, name: &str, default: usize, most: usize, about: &str) -> Endpoint {
        let schema = ObjectBuilder::new().schema_type(Type::Integer).default(Some(default.into()));
        self.in_query(name, Required::False, schema.minimum(Some(0)).maximum(Some(most)), about)
    }

    /// A number that is never refused for its size.
    pub fn count(self, name: &str, about: &str) -> Endpoint {
        self.in_query(name, Required::False, ObjectBuilder::new().schema_type(Type::Integer).minimum(Some(0)), about)
    }

    pub fn list(self, name: &str, about: &str) -> Endpoint {
        self.in_query(name, Required::False, ArrayBuilder::new().items(string()), about)
    }

    /// As `Request::projects` reads them.
    pub fn projects(self) -> Endpoint {
        let about =
            "Names, globs or groups. Repeat it, or join them with commas. The default is all that you may read.";
        self.list("project", about).list("group", "The same as `project`.")
    }

    fn in_query(mut self, name: &str, required: Required, schema: impl Into<RefOr<Schema>>, about: &str) -> Endpoint {
        let schema = schema.into();
        let may_repeat = matches!(schema, RefOr::T(Schema::Array(_)));
        self.parameters.push(QueryParameter { name: name.to_owned(), may_repeat });
        let parameter = ParameterBuilder::new().name(name).parameter_in(ParameterIn::Query).required(required);
        let parameter = parameter.description(Some(about)).schema(Some(schema)).build();
        self.operation.parameters.get_or_insert_default().push(parameter.into());
        self
    }
}

fn string() -> ObjectBuilder {
    ObjectBuilder::new().schema_type(Type::String)
}
