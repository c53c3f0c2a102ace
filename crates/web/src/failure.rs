use axum::http::StatusCode;
use axum::response::Response;
use symtrail_engine::{Error, QueryError};

pub type Reply = Result<Response, Failure>;

pub struct Failure {
    pub status: StatusCode,
    pub message: String,
    pub is_damage: bool,
}

impl Failure {
    pub fn bad_request(message: impl Into<String>) -> Failure {
        Failure { status: StatusCode::BAD_REQUEST, message: message.into(), is_damage: false }
    }

    pub fn no_record(incomplete: &[String]) -> Failure {
        Failure::not_found([&["that names no TableGen record".to_owned()], incomplete].concat().join("; "))
    }

    pub fn not_found(message: impl Into<String>) -> Failure {
        Failure { status: StatusCode::NOT_FOUND, message: message.into(), is_damage: false }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let status = match error {
            Error::Query(_) | Error::Invalid(_) => StatusCode::BAD_REQUEST,
            Error::NotFound(_) => StatusCode::NOT_FOUND,
            Error::Unavailable(_) => StatusCode::FORBIDDEN,
            Error::TimedOut | Error::Index(_) | Error::Git(_) => StatusCode::SERVICE_UNAVAILABLE,
        };
        Failure { status, message: error.to_string(), is_damage: error.is_damage() }
    }
}

impl From<QueryError> for Failure {
    fn from(error: QueryError) -> Failure {
        Error::Query(error).into()
    }
}

impl From<askama::Error> for Failure {
    fn from(error: askama::Error) -> Failure {
        Failure { status: StatusCode::INTERNAL_SERVER_ERROR, message: error.to_string(), is_damage: false }
    }
}
