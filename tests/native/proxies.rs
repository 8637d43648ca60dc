//! The way to the docs through proxies, all on the loopback interface.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use crate::server::{Answer, INDEX, page, serve};
use crate::support::{Run, Tree};

/// Speaks HTTP's CONNECT and SOCKS 5, and takes any host for this machine.
struct Proxy {
    address: String,
    targets: Receiver<String>,
}

impl Proxy {
    fn start() -> Proxy {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, (log, targets)) = (listener.local_addr().unwrap().to_string(), mpsc::channel());
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (host, port) = handshake(&client);
                let _ = log.send(host);
                let Ok(server) = TcpStream::connect(("127.0.0.1", port)) else { continue };
                for pair in [[&client, &server], [&server, &client]] {
                    let [mut from, mut to] = pair.map(|stream| stream.try_clone().unwrap());
                    thread::spawn(move || (io::copy(&mut from, &mut to), to.shutdown(Shutdown::Write)));
                }
            }
        });
        Proxy { address, targets }
    }

    /// The hosts asked for since the last call.
    fn hosts(&self) -> Vec<String> {
        self.targets.try_iter().collect()
    }
}

fn handshake(client: &TcpStream) -> (String, u16) {
    let take = |count: u8| {
        let mut bytes = vec![0; count.into()];
        { client }.read_exact(&mut bytes).unwrap();
        bytes
    };
    let mut head = take(2);
    if head[0] == 5 {
        take(head[1]);
        { client }.write_all(&[5, 0]).unwrap();
        let (name, port) = (take(take(5)[4]), take(2));
        { client }.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
        return (String::from_utf8(name).unwrap(), u16::from_be_bytes([port[0], port[1]]));
    }
    while !head.ends_with(b"\r\n\r\n") {
        head.extend(take(1));
    }
    { client }.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
    let head = String::from_utf8(head).unwrap();
    let (host, port) = head.split(' ').nth(1).unwrap().split_once(':').unwrap();
    (host.to_owned(), port.parse().unwrap())
}

fn docs() -> String {
    serve(vec![("llms.txt", page(INDEX)), ("en/samovars.md", page("# Samovars\n"))])
}

fn fetch(base: &str, variables: &[(&str, &str)]) -> Run {
    let tree = Tree::new();
    Run::of(tree.command(&["upstream", "samovars", "--docs-url", base]).envs(variables.iter().copied()))
}

#[test]
fn the_proxy_of_the_scheme_is_used_and_no_other() {
    let (base, own, other) = (docs(), Proxy::start(), Proxy::start());
    let socks = format!("socks5h://{}", other.address);
    fetch(&base, &[("http_proxy", &own.address), ("HTTPS_PROXY", &other.address), ("ALL_PROXY", &socks)])
        .exits(0);
    assert_eq!(own.hosts(), ["127.0.0.1"; 2]);
    fetch(&base, &[("HTTPS_PROXY", &other.address)]).exits(0);
    assert!(other.hosts().is_empty());
}

#[test]
fn a_socks_proxy_is_used() {
    let proxy = Proxy::start();
    fetch(
        &docs().replace("127.0.0.1", "localhost"),
        &[("ALL_PROXY", &format!("socks5h://{}", proxy.address))],
    )
    .exits(0);
    assert_eq!(proxy.hosts(), ["localhost"; 2]);
}

#[test]
fn each_address_of_a_redirect_has_its_own_proxy() {
    let moved = |base: String| Answer::Elsewhere(format!("{base}/en/samovars.md"));
    let (plain, secure) = (Proxy::start(), Proxy::start());
    let variables = [
        ("http_proxy", &*plain.address),
        ("https_proxy", &secure.address),
        ("NO_PROXY", "a.test, 127.0.0.0/8"),
    ];

    let by_name = moved(docs().replace("127.0.0.1", "localhost"));
    fetch(&serve(vec![("llms.txt", page(INDEX)), ("en/samovars.md", by_name)]), &variables).exits(0);
    assert_eq!((plain.hosts(), secure.hosts().len()), (vec!["localhost".to_owned()], 0));

    let hangs_up = TcpListener::bind("127.0.0.1:0").unwrap();
    let over_tls = moved(format!("https://localhost:{}", hangs_up.local_addr().unwrap().port()));
    thread::spawn(move || hangs_up.incoming().for_each(drop));
    let base = serve(vec![("llms.txt", page(INDEX)), ("en/samovars.md", over_tls)]);
    fetch(&base, &variables).exits(3).says("by way of the proxy in https_proxy");
    assert_eq!((secure.hosts(), plain.hosts().len()), (vec!["localhost".to_owned()], 0));
}

#[test]
fn a_proxy_that_cannot_be_used_is_named_and_not_passed_over() {
    for value in ["gopher://me:secret@127.0.0.1", "http://me:secret@127.0.0.1 and more"] {
        let run = fetch(&docs(), &[("ALL_PROXY", value)])
            .exits(3)
            .says("ALL_PROXY names no proxy that can be used");
        assert!(!run.stderr.contains("secret"), "{run}");
    }
}
