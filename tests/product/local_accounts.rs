//! Other accounts on the server's machine.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::access::{ACCESS, PROJECTS, SECRET, serve_configured, status_for, two_projects};
use crate::harness::{BINARY, Ran, Scratch, Server};

const PERSON: u32 = 1234;
const SERVICE: u32 = 33;

/// Only root can act as another account.
fn can_switch_accounts(p: &Scratch) -> bool {
    let can = p.root.metadata().unwrap().uid() == 0 && Command::new("curl").arg("-V").uid(PERSON).output().is_ok();
    if !can {
        crate::harness::skip("root and curl");
    }
    can
}

/// The reply's body, and then its status.
fn fetch_as(account: u32, url: &str, options: &[&str]) -> String {
    let mut curl = Command::new("curl");
    curl.uid(account).gid(account).current_dir("/").args(["-q", "-sg", "--noproxy", "*", "-w", "%{http_code}"]);
    Ran::of(curl.args(options).arg(url)).ok().out
}

#[test]
fn by_default_only_the_servers_own_account_gets_in_by_any_address_or_route() {
    let p = Scratch::indexed(&[("a.c", "int swordfish;\n")]);
    if !can_switch_accounts(&p) {
        return;
    }
    let mut addresses = vec![("127.0.0.1:0", "127.0.0.1")];
    if std::net::TcpListener::bind("[::1]:0").is_ok() {
        addresses.extend([("127.0.0.1:0", "[::ffff:127.0.0.1]"), ("[::1]:0", "[::1]")]);
    }
    for (listen, host) in addresses {
        let server = Server::start(p.program(BINARY).args(["serve", "--listen", listen]));
        let url = format!("http://{host}:{}", server.url.rsplit(':').next().unwrap());
        assert_eq!(fetch_as(0, &format!("{url}raw/p/a.c"), &[]), "int swordfish;\n200");
        for (path, options) in [
            ("raw/p/a.c", &[][..]),
            ("api/search?query=swordfish", &[]),
            ("api/v1/file/content?path=/p/a.c", &[]),
            ("metrics", &[]),
            ("mcp", &["--data", "{}"]),
        ] {
            let reply = fetch_as(PERSON, &format!("{url}{path}"), options);
            assert!(
                reply.ends_with("403") && reply.contains("[access]") && reply.contains("--public"),
                "{path} {reply}"
            );
        }
        assert_eq!(fetch_as(PERSON, &format!("{url}healthz"), &[]), "ok\n200");
    }
    let public = p.serve(&["--public"]);
    assert_eq!(fetch_as(PERSON, &format!("{}raw/p/a.c", public.url), &[]), "int swordfish;\n200");
}

#[test]
fn a_proxy_that_runs_as_the_owner_does_not_make_its_clients_the_owner() {
    let p = Scratch::indexed(&[("a.c", "int swordfish;\n")]);
    let statuses = [&[][..], &["--public"]].map(|args| status_for(&p.serve(args), "X-Forwarded-For: 192.0.2.7", "/"));
    assert_eq!(statuses, [403, 200]);
}

#[test]
fn only_a_proxys_account_may_say_who_is_asking() {
    for (setting, expected) in [("", ["200", "401"]), ("proxy_accounts = '1234'\n", ["401", "200"])] {
        let p = two_projects(&[ACCESS, setting, PROJECTS].concat());
        if !can_switch_accounts(&p) {
            return;
        }
        let server = serve_configured(&p, &[]);
        let status = |account, header| {
            fetch_as(account, &format!("{}{}", server.url, &SECRET[1..]), &["-o", "/dev/null", "-H", header])
        };
        assert_eq!([SERVICE, PERSON].map(|account| status(account, "X-Forwarded-User: ana")), expected);
        assert_eq!(status(PERSON, "Authorization: Bearer test"), "200");
    }
}
