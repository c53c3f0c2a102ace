//! Teams from a proxy, `default_readers`, and the recipe for single sign-on.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::Value;

use crate::harness::{Running, Scratch, eventually, free_port, installed, tool};

const ACCESS: &str = "[access]\nuser_header = \"X-Forwarded-User\"\nteams_header = \"X-Forwarded-Groups\"\ntrusted_proxies = \"127.0.0.1\"\n";

fn staff_only() -> Scratch {
    let p = Scratch::new();
    p.write_all(&[("one/a.c", "int a;\n"), ("two/a.c", "int a;\n")]);
    p.write(
        "../c.toml",
        format!("source_root = \"p\"\ndefault_readers = \"@staff\"\n{ACCESS}[projects.two]\nreaders = \"@ops\"\n"),
    );
    p
}

#[test]
fn default_readers_close_every_project_without_readers_of_its_own_and_new_ones_too() {
    let p = staff_only();
    let server = p.serve(&["--config", "../c.toml"]).settled();
    let status = |project: &str, teams: &str| {
        let headers = format!("Host: localhost\r\nX-Forwarded-User: ana\r\nX-Forwarded-Groups: {teams}");
        server.get_with(&format!("/raw/{project}/a.c"), &headers).status
    };
    eventually(|| [status("one", "ops, staff"), status("two", "ops")], [200, 200]);
    assert_eq!([status("one", "ops"), status("two", "staff"), status("one", "")], [404; 3]);
    assert_eq!(status("one", "ops\r\nX-Forwarded-Groups: staff"), 401);
    p.write("three/a.c", "int a;\n");
    eventually(|| status("three", "staff"), 200);
    assert_eq!(status("three", "ops"), 404);

    // What a broken file withdraws is withdrawn at once.
    p.write("../c.toml", format!("source_root = \"p\"\ndefault_readers = \"@board\"\nlisten = \n{ACCESS}"));
    eventually(|| status("one", "staff"), 404);
    drop(server);
    p.write("../c.toml", "source_root = \"p\"\n");
    p.run(&["index", "--config", "../c.toml"]).ok();
    assert_eq!(p.rows(&["status"])[0]["readers"], serde_json::json!(["@staff"]));
}

#[test]
fn the_apache_example_logs_people_in_with_openid_connect() {
    let (Some(apache), Some(_)) = (installed("apache2"), tool("playwright-core")) else { return };
    let p = staff_only();
    let token = p.run(&["token", "ci"]).out;
    let (token, line) = token.split_once('\n').unwrap();
    let config = std::fs::read_to_string(p.root.join("c.toml")).unwrap();
    p.write("../c.toml", format!("{config}[access.teams]\nstaff = \"ci\"\n[access.tokens]\n{line}"));
    p.run(&["index", "--config", "../c.toml"]).ok();
    let server = p.serve(&["--config", "../c.toml"]).settled();

    let (port, provider_port) = (free_port(), free_port());
    let proxy = format!("http://127.0.0.1:{port}");
    let example = include_str!("../../contrib/apache-oidc.conf").lines().filter(|line| !line.trim().starts_with("SSL"));
    let example = Vec::from_iter(example).join("\n").replace("*:443", "*").replace("https://code.example.com", &proxy);
    let example = example.replace("https://login.example.com", &format!("http://127.0.0.1:{provider_port}"));
    let example =
        example.replace("http://127.0.0.1:7878/", &server.url).replace("/etc/apache2", p.root.to_str().unwrap());
    let modules = "mpm_event authn_core authz_core authz_user auth_openidc headers proxy proxy_http".split(' ');
    let modules = String::from_iter(
        modules.map(|name| format!("LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so\n")),
    );
    p.write(
        "../httpd.conf",
        format!(
            "{modules}ServerName localhost\nListen 127.0.0.1:{port}\nUser nobody\nGroup nogroup\nPidFile pid\nErrorLog errors\n{example}"
        ),
    );
    p.write("../oidc-secrets.conf", "OIDCClientSecret test\nOIDCCryptoPassphrase test\n");
    let _apache = Running::start(
        p.program(apache.to_str().unwrap()).arg("-X").arg("-d").arg(&p.root).args(["-f", "httpd.conf"]),
        port,
    );

    let mut node = p.program("node");
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/clients/sign_on.mjs"))
        .args([&provider_port.to_string(), &proxy]);
    let mut user =
        Running::start(node.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()), provider_port);
    let mut pages = BufReader::new(user.0.stdout.take().unwrap())
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(&line.unwrap()).ok());
    for (visit, status) in [
        ("ana /raw/one/a.c".to_owned(), 200),
        ("bo /raw/one/a.c".to_owned(), 404),
        ("bo /raw/two/a.c".to_owned(), 200),
        ("cy /raw/one/a.c".to_owned(), 401),
        ("di /raw/one/a.c X-Forwarded-Groups staff".to_owned(), 404),
        ("di /raw/one/a.c Authorization Bearer wrong".to_owned(), 401),
        (format!("di /raw/one/a.c Authorization Bearer {token}"), 200),
    ] {
        writeln!(user.0.stdin.as_ref().unwrap(), "{visit}").unwrap();
        let (page, log) = (pages.next().unwrap(), std::fs::read_to_string(p.root.join("errors")));
        assert_eq!(
            (&page["status"], page["body"] == "int a;\n"),
            (&status.into(), status == 200),
            "{visit}: {page} {log:?}"
        );
    }
}
