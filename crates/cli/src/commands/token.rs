use std::io::Write;

use anyhow::{Result, anyhow};
use serde_json::json;
use symtrail_protocol::{check_user_name, token_hash};

use crate::ExitReason;
use crate::output::{Output, say};

/// Lets a scanner for leaked secrets know one.
const PREFIX: &str = "symtrail_";

/// Makes a token. Nothing is stored: the config file holds its hash, and the user the token.
pub fn token(user: &str, output: &mut Output) -> Result<ExitReason> {
    check_user_name(user).map_err(|message| anyhow!(message))?;
    let token = new_token()?;
    let hash = token_hash(&token);
    let is_bare_key = user.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    let line = format!("{} = \"{hash}\"", if is_bare_key { user.to_owned() } else { json!(user).to_string() });
    if output.is_json {
        output.json(&json!({ "user": user, "token": token, "hash": hash, "config": line }))?;
    } else {
        say(&format!("give {user} the first line, which is shown only now; put the second under [access.tokens]"));
        writeln!(output, "{token}\n{line}")?;
    }
    Ok(ExitReason::Done)
}

/// A secret that nobody can guess.
pub fn new_token() -> Result<String> {
    let mut secret = [0; 32];
    getrandom::fill(&mut secret)?;
    Ok(format!("{PREFIX}{}", hex::encode(secret)))
}
