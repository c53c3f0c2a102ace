use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use symtrail_protocol::{Error, QueryError, Warning, sentences};

/// When to ask again after a 503.
const RETRY_SECONDS: u16 = 1;

pub type Reply = Result<Response, Failure>;

#[derive(Clone, Debug)]
pub struct Failure {
    pub status: StatusCode,
    pub message: String,
}

impl Failure {
    pub fn bad_request(message: impl Into<String>) -> Failure {
        Failure { status: StatusCode::BAD_REQUEST, message: message.into() }
    }

    /// Status 404, with what was not searched.
    pub fn not_found_in(message: &str, incomplete: &[Warning]) -> Failure {
        Failure::not_found([vec![message.to_owned()], sentences(incomplete)].concat().join("; "))
    }

    pub fn no_record(incomplete: &[Warning]) -> Failure {
        Failure::not_found_in("that names no TableGen record", incomplete)
    }

    /// For a client that cannot be told that an answer is incomplete.
    pub fn incomplete(reasons: &[Warning]) -> Failure {
        Failure::unavailable(sentences(reasons).join("; "))
    }

    pub fn unavailable(message: impl Into<String>) -> Failure {
        Failure { status: StatusCode::SERVICE_UNAVAILABLE, message: message.into() }
    }

    pub fn overload() -> Failure {
        Failure::unavailable("the server is too busy for this now; try again in a moment")
    }

    pub fn internal(message: impl Into<String>) -> Failure {
        Failure { status: StatusCode::INTERNAL_SERVER_ERROR, message: message.into() }
    }

    /// Gives the status, and the headers that go with it, to a reply that explains this failure.
    pub fn reply_with(&self, mut explanation: Response) -> Response {
        *explanation.status_mut() = self.status;
        if self.status == StatusCode::SERVICE_UNAVAILABLE {
            explanation.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from(RETRY_SECONDS));
        }
        explanation
    }

    pub fn not_found(message: impl Into<String>) -> Failure {
        Failure { status: StatusCode::NOT_FOUND, message: message.into() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let status = match error {
            Error::Query(_) | Error::Invalid(_) => StatusCode::BAD_REQUEST,
            Error::NotFound(_) => StatusCode::NOT_FOUND,
            Error::Unavailable(_) => StatusCode::FORBIDDEN,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        };
        Failure { status, message: error.to_string() }
    }
}

impl From<QueryError> for Failure {
    fn from(error: QueryError) -> Failure {
        Error::Query(error).into()
    }
}

impl From<askama::Error> for Failure {
    fn from(error: askama::Error) -> Failure {
        Failure::internal(error.to_string())
    }
}
