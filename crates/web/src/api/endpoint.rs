//! A handler with its description. The router and `/api/openapi.json` are both made from these.

use utoipa::ToSchema;
use utoipa::openapi::path::{Operation, OperationBuilder, ParameterBuilder, ParameterIn};
use utoipa::openapi::{ArrayBuilder, Content, ObjectBuilder, Ref, RefOr, Required, ResponseBuilder, Schema, Type};

use crate::dispatch::{Handler, Route, json};

/// One `GET`.
pub struct Endpoint {
    /// Under the base path, as the router writes it.
    pub path: String,
    pub route: Route,
    pub operation: Operation,
    /// The types that the operation refers to by name.
    pub schemas: Vec<(String, RefOr<Schema>)>,
}

impl Endpoint {
    /// `T` is what the handler replies with.
    pub fn json<T: ToSchema>(path: &str, handler: Handler, summary: &str) -> Endpoint {
        let mut schemas = vec![(T::name().into(), T::schema())];
        T::schemas(&mut schemas);
        let content = Content::new(Some(Ref::from_schema_name(T::name())));
        let reply = ResponseBuilder::new().description("The answer").content("application/json", content);
        let words = path.split(|c: char| !c.is_alphanumeric()).filter(|word| !["", "api"].contains(word));
        let operation = OperationBuilder::new()
            .operation_id(Some(words.collect::<Vec<_>>().join("_")))
            .summary(Some(summary))
            .response("200", reply);
        Endpoint { path: path.to_owned(), route: json(handler), operation: operation.build(), schemas }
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

    /// As `Request::projects` reads them.
    pub fn projects(self) -> Endpoint {
        let about =
            "Names, globs or groups. Repeat it, or join them with commas. The default is all that you may read.";
        self.in_query("project", Required::False, ArrayBuilder::new().items(string()), about)
    }

    fn in_query(mut self, name: &str, required: Required, schema: impl Into<RefOr<Schema>>, about: &str) -> Endpoint {
        let parameter = ParameterBuilder::new().name(name).parameter_in(ParameterIn::Query).required(required);
        let parameter = parameter.description(Some(about)).schema(Some(schema)).build();
        self.operation.parameters.get_or_insert_default().push(parameter.into());
        self
    }
}

fn string() -> ObjectBuilder {
    ObjectBuilder::new().schema_type(Type::String)
}
