//! A stand-in for the Messages API, on the loopback interface of a network that has nothing else.
//!
//! Its model obeys a request that holds `CALL Skill NAME` or `CALL Agent NAME TASK`, and otherwise says `Done`.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, thread};

use rustix::net::{AddressFamily, SendFlags, SocketType};
use serde_json::{Value, json};

use crate::outside;
use crate::support::Run;

const INSIDE: &str = "SKILLVET_TEST_INSIDE_NAMESPACE";

/// Runs the calling test again in a network namespace of its own, where `test` gets the mock's address.
pub fn with_mock(test: impl FnOnce(&str)) {
    with_listener(|listener, address| {
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                thread::spawn(move || answer(stream));
            }
        });
        test(address);
    });
}

/// The same for a test that answers by itself.
pub fn with_listener(test: impl FnOnce(TcpListener, &str)) {
    if env::var_os(INSIDE).is_none() {
        let mut again = Command::new("unshare");
        again.args(outside::unshare_flags()).arg(env::current_exe().unwrap()).env(INSIDE, "1");
        Run::of(again.args(["--exact", thread::current().name().unwrap()])).exits(0).prints("1 passed");
        return;
    }
    bring_loopback_up();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    test(listener, &address);
}

/// `ip link set lo up` as a netlink message, since not every machine has `ip`.
fn bring_loopback_up() {
    let (length, new_link, request, loopback, up) = (32_u32, 16_u16, 1_u16, 1_u32, 1_u32);
    let header =
        [&length.to_ne_bytes()[..], &new_link.to_ne_bytes(), &request.to_ne_bytes(), &[0; 8]].concat();
    let link = [0, loopback, up, up].map(u32::to_ne_bytes).concat();
    let socket = rustix::net::socket(AddressFamily::NETLINK, SocketType::RAW, None).unwrap();
    rustix::net::send(socket, &[header, link].concat(), SendFlags::empty()).unwrap();
}

pub fn request(stream: impl Read) -> Value {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length =
        head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    serde_json::from_reader(reader.take(length.unwrap_or(0))).unwrap_or_default()
}

fn answer(mut stream: TcpStream) -> io::Result<()> {
    let request = request(&stream);
    write!(stream, "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n")?;
    for event in reply(&request) {
        write!(stream, "event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap())?;
    }
    Ok(())
}

fn reply(request: &Value) -> [Value; 6] {
    static REPLIES: AtomicUsize = AtomicUsize::new(0);
    let number = REPLIES.fetch_add(1, Ordering::Relaxed);
    let (block, delta, stop_reason) = match order(request) {
        Some((tool, input)) => (
            json!({ "type": "tool_use", "id": format!("toolu_{number}"), "name": tool, "input": {} }),
            json!({ "type": "input_json_delta", "partial_json": input.to_string() }),
            "tool_use",
        ),
        None => (
            json!({ "type": "text", "text": "" }),
            json!({ "type": "text_delta", "text": "Done" }),
            "end_turn",
        ),
    };
    let usage = json!({ "input_tokens": 1, "output_tokens": 1 });
    let message = json!({
        "id": format!("msg_{number}"), "type": "message", "role": "assistant",
        "model": request["model"], "content": [], "usage": usage,
    });
    [
        json!({ "type": "message_start", "message": message }),
        json!({ "type": "content_block_start", "index": 0, "content_block": block }),
        json!({ "type": "content_block_delta", "index": 0, "delta": delta }),
        json!({ "type": "content_block_stop", "index": 0 }),
        json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason }, "usage": usage }),
        json!({ "type": "message_stop" }),
    ]
}

/// The tool and input that the text since the model's last reply asks for.
fn order(request: &Value) -> Option<(&str, Value)> {
    let unanswered = request["messages"].as_array()?.iter().rev().take_while(|it| it["role"] != "assistant");
    let mut texts = unanswered.flat_map(|message| {
        let blocks = message["content"].as_array().into_iter().flatten().map(|block| &block["text"]);
        blocks.chain([&message["content"]]).filter_map(Value::as_str)
    });
    let mut words = texts.find_map(|text| text.split_once("CALL "))?.1.trim_end().splitn(3, ' ');
    let (tool, name, task) = (words.next()?, words.next()?, words.next().unwrap_or("Rest."));
    let input = match tool {
        "Skill" => json!({ "skill": name }),
        _ => json!({ "subagent_type": name, "description": "A job", "prompt": task }),
    };
    Some((tool, input))
}
