//! A NATS server that asks for a password, and for TLS with a certificate of the client's.

use std::io::{BufRead, BufReader};

use super::*;

#[test]
fn nats_may_ask_for_a_password_and_a_certificate() {
    let Some((rig, _)) = Rig::new().zip(installed("openssl")) else { return };
    let make = |name: &str, options: &str| {
        let mut openssl = rig.p.program("openssl");
        openssl
            .current_dir(&rig.p.root)
            .args("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2".split(' '));
        openssl.args([
            "-subj",
            &format!("/CN={name}"),
            "-keyout",
            &format!("{name}.key"),
            "-out",
            &format!("{name}.pem"),
        ]);
        Ran::of(openssl.args(options.split_whitespace())).ok();
    };
    make("ca", "");
    make("leaf", "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE");
    let [ca, certificate, key] =
        ["ca.pem", "leaf.pem", "leaf.key"].map(|name| rig.p.root.join(name).display().to_string());
    let tls = ["--tlsverify", "--tlscacert", &ca, "--tlscert", &certificate, "--tlskey", &key];
    let _nats = rig.nats_with(&[&tls[..], &["--user", "search", "--pass", "open sesame"]].concat());
    let table =
        format!("{}nats_ca = \"ca.pem\"\nnats_certificate = \"leaf.pem\"\nnats_key = \"leaf.key\"\n", rig.table);
    let rig = Rig { table, ..rig }.configured();
    rig.publish("east");

    let node = |password: &str| {
        let mut command = rig.command(&["node", "east"], "front", "node");
        Running(
            command.env("NATS_USER", "search").env("NATS_PASSWORD", password).stderr(Stdio::piped()).spawn().unwrap(),
        )
    };
    let mut refused = node("open barley");
    let said = BufReader::new(refused.0.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap)
        .find(|line| line.contains("NATS"))
        .unwrap();
    assert!(said.to_lowercase().contains("authorization") && !said.contains("barley"), "{said}");
    drop(refused);

    let _node = node("open sesame");
    rig.p.write(
        "../front.toml",
        fs::read_to_string(rig.config("front")).unwrap().replace("nats://", "nats://search:open%20sesame@"),
    );
    let front = rig.front();
    finds(&front, "bo", "defs:pot", "apple cherry");
    assert!(!front.said().contains("sesame"));
}
