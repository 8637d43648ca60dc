//! GitHub's API for one private repository, its file host and the model hub, on the loopback interface.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::json;

use crate::outside;

pub const REPOSITORY: &str = "owner/tool";
/// The only one that may read the repository.
pub const TOKEN: &str = "reader";
pub const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));
pub const RELEASED: &str = "1111111111111111111111111111111111111111";
pub const LATER: &str = "2222222222222222222222222222222222222222";

#[derive(Default)]
pub struct State {
    /// The files of the release; `None` until it is published.
    pub assets: Option<BTreeMap<String, Vec<u8>>>,
    /// A status to answer everything with.
    pub refusal: Option<u16>,
    /// Whether the file host was sent a token.
    pub leaked: bool,
    pub model_downloads: usize,
}

pub struct Api {
    pub address: String,
    pub files_address: String,
    pub state: Arc<Mutex<State>>,
}

struct Request {
    path: String,
    headers: Vec<String>,
}

enum Answer {
    Body(Vec<u8>),
    Moved(String),
    Status(u16),
}

impl Api {
    pub fn serve() -> Api {
        let state = Arc::new(Mutex::new(State::default()));
        let (for_files, for_api) = (Arc::clone(&state), Arc::clone(&state));
        let files_address = listen(move |request| file(&mut for_files.lock().unwrap(), request));
        let files = files_address.clone();
        let address = listen(move |request| api(&for_api.lock().unwrap(), request, &files));
        Api { address, files_address, state }
    }
}

fn api(state: &State, request: &Request, files: &str) -> Answer {
    let has = |header: &str| request.headers.iter().any(|line| line == header);
    if let Some(status) = state.refusal {
        return Answer::Status(status);
    }
    let path = request.path.strip_prefix(&format!("/repos/{REPOSITORY}/"));
    let Some(path) = path.filter(|_| has(&format!("Authorization: Bearer {TOKEN}"))) else {
        return Answer::Status(404);
    };
    if let Some(name) = path.strip_prefix("commits/").filter(|_| has("Accept: application/vnd.github.sha")) {
        return match name.strip_prefix("tags/").unwrap_or(name) {
            TAG | RELEASED | "release/stable" => Answer::Body(RELEASED.into()),
            LATER | "main" => Answer::Body(LATER.into()),
            _ => Answer::Status(422),
        };
    }
    let Some(assets) = &state.assets else { return Answer::Status(404) };
    if path == format!("releases/tags/{TAG}") {
        let url = |rest: String| format!("https://api.invalid/repos/{REPOSITORY}/{rest}");
        let asset = |(id, name): (usize, &String)| {
            let uploader = json!({ "login": "someone", "url": "https://api.invalid/users/someone" });
            json!({ "url": url(format!("releases/assets/{id}")), "id": id, "name": name, "uploader": uploader })
        };
        let release = json!({
            "url": url("releases/9".into()),
            "name": TAG,
            "assets": Vec::from_iter(assets.keys().enumerate().map(asset)),
            "body": r#"Notes that quote "url": "/releases/assets/77", "name": "SHA256SUMS"."#,
        });
        return Answer::Body(format!("{release:#}").into());
    }
    let id = path.strip_prefix("releases/assets/").filter(|_| has("Accept: application/octet-stream"));
    let name = id.and_then(|id| assets.keys().nth(id.parse().ok()?));
    name.map_or(Answer::Status(404), |name| Answer::Moved(format!("{files}/{name}")))
}

fn file(state: &mut State, request: &Request) -> Answer {
    state.leaked |= request.headers.iter().any(|line| line.starts_with("Authorization"));
    let name = request.path.rsplit('/').next().unwrap();
    if request.path.contains("/resolve/") {
        state.model_downloads += 1;
        return Answer::Body(std::fs::read(outside::path("MODEL").join(name)).unwrap());
    }
    Answer::Body(state.assets.as_ref().unwrap()[name].clone())
}

/// Answers until the tests end. Returns the address.
fn listen(answer: impl Fn(&Request) -> Answer + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let headers: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let Some(path) = headers.first().and_then(|line| line.split(' ').nth(1)) else { continue };
            let (status, header, body) = match answer(&Request { path: path.to_owned(), headers }) {
                Answer::Body(body) => (200, String::new(), body),
                Answer::Moved(to) => (302, format!("Location: {to}\r\n"), Vec::new()),
                Answer::Status(status) => (status, String::new(), Vec::new()),
            };
            let length = body.len();
            let head = format!(
                "HTTP/1.1 {status} -\r\nConnection: close\r\n{header}Content-Length: {length}\r\n\r\n"
            );
            let _ = stream.write_all(&[head.into_bytes(), body].concat());
        }
    });
    address
}
