//! Connects to NATS as the `[cluster]` table and the environment say.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use async_nats::{Client, ConnectOptions, Event, ServerAddr};
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use symtrail_engine::ClusterTable;

use crate::{Log, Trouble};

const BETWEEN_TRIES: Duration = Duration::from_millis(200);

/// A server that has stopped without closing its connection is left after a few of these.
const PING: Duration = Duration::from_secs(2);

/// It goes on trying in the background, for ever.
pub async fn client(table: &ClusterTable, log: Log) -> Result<Client> {
    let servers = servers(&table.nats)?;
    let trouble = Mutex::new(Trouble::new(&log, "reach NATS".to_owned()));
    let options = ConnectOptions::new()
        .name("symtrail")
        .retry_on_initial_connect()
        .ping_interval(PING)
        .reconnect_delay_callback(|tries| if tries > 1 { BETWEEN_TRIES } else { Duration::ZERO })
        .event_callback(move |event| {
            match event {
                Event::Connected => trouble.lock().note(None),
                Event::ClientError(_) | Event::ServerError(_) => trouble.lock().note(Some(event.to_string())),
                _ => {}
            }
            async {}
        });
    Ok(with_tls(with_credentials(options, table, &servers).await?, table)?.connect(servers).await?)
}

fn servers(written: &str) -> Result<Vec<ServerAddr>> {
    let is_usable = |server: &ServerAddr| ["nats", "tls"].contains(&server.scheme()) && !server.host().is_empty();
    let urls = written.split(',').map(str::trim).filter(|url| !url.is_empty());
    let servers: Option<Vec<ServerAddr>> = urls.map(|url| url.parse().ok().filter(is_usable)).collect();
    // The URL is not repeated, since it may hold a password.
    servers
        .filter(|servers| !servers.is_empty())
        .context("in [cluster]: `nats` must be nats://HOST:PORT or tls://HOST:PORT, or several with commas between")
}

async fn with_credentials(
    mut options: ConnectOptions,
    table: &ClusterTable,
    servers: &[ServerAddr],
) -> Result<ConnectOptions> {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let in_url = |part: fn(&ServerAddr) -> Option<&str>| {
        servers.iter().find_map(part).map(|written| percent_decode_str(written).decode_utf8_lossy().into_owned())
    };
    let user = in_url(ServerAddr::username).or_else(|| variable("NATS_USER"));
    options = match (user, in_url(ServerAddr::password).or_else(|| variable("NATS_PASSWORD")), variable("NATS_TOKEN")) {
        (Some(user), Some(password), _) => options.user_and_password(user, password),
        // NATS's own tools read a name with no password as a token.
        (Some(token), None, _) | (None, _, Some(token)) => options.token(token),
        (None, _, None) => options,
    };
    match &table.nats_credentials {
        Some(path) => options.credentials_file(path).await.with_context(|| path.display().to_string()),
        None => Ok(options),
    }
}

fn with_tls(mut options: ConnectOptions, table: &ClusterTable) -> Result<ConnectOptions> {
    for path in [&table.nats_ca, &table.nats_certificate, &table.nats_key].into_iter().flatten() {
        // The client itself would open it only when it connects, and then try again for ever.
        std::fs::File::open(path).with_context(|| path.display().to_string())?;
        options = options.require_tls(true);
    }
    if let Some(authority) = table.nats_ca.clone() {
        options = options.add_root_certificates(authority);
    }
    Ok(match (table.nats_certificate.clone(), table.nats_key.clone()) {
        (Some(certificate), Some(key)) => options.add_client_certificate(certificate, key),
        (None, None) => options,
        _ => bail!("in [cluster]: `nats_certificate` and `nats_key` go together"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hosts(written: &str) -> Option<Vec<String>> {
        Some(servers(written).ok()?.iter().map(|server| server.host().to_owned()).collect())
    }

    #[test]
    fn a_spare_comma_names_no_server() {
        assert_eq!(hosts("nats://a:4222, tls://b:4222, ").unwrap(), ["a", "b"]);
    }

    #[test]
    fn a_list_with_no_host_is_refused() {
        for written in ["", " , ", "nats://", "nats://a:4222,tls://"] {
            assert_eq!(hosts(written), None, "{written}");
        }
    }
}
