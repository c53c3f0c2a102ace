//! What queries are read as, and what they then find.

mod model;
mod syntax;
