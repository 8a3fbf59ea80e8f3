//! The `ollama` adapter, and with it the chat crate, against a scripted server.

mod bounds;
mod faults;
mod models;

use std::sync::{Arc, Barrier};

use serde_json::{Value, json};

use crate::rig::server::{self, Reply, chunk, stall, start_chunks};
use crate::rig::{Invocation, KEY, Kind, Lab, Server, assert_contains, wait_until, wire};

const NDJSON: &str = "application/x-ndjson";

fn ask(lab: &Lab, server: &Server) -> Invocation {
    lab.run_via("ollama", server, &["hi"])
}

fn ask_at(lab: &Lab, url: &str, model: &str) -> Invocation {
    lab.run(&["--adapter", "ollama", "--model", model, "--base-url", url, "hi"])
}

fn by_hand(lab: &Lab, url: &str) -> Invocation {
    lab.by_hand("ollama", url)
}

/// The result of a run that must fail as `kind` when the server answers with `reply`.
#[track_caller]
fn failure(reply: Reply, kind: Kind) -> Value {
    let result = ask(&Lab::new(), &Server::start([reply])).result();
    assert_eq!(result["error"]["kind"], kind.name(), "{result}");
    result
}

fn message(result: &Value) -> &str {
    result["error"]["message"].as_str().unwrap()
}

fn line(message: Value) -> String {
    format!("{}\n", json!({"message": message, "done": false}))
}

fn done(reason: &str) -> String {
    format!("{}\n", json!({"done": true, "done_reason": reason, "prompt_eval_count": 11, "eval_count": 3}))
}

fn lines(lines: &[&str]) -> Reply {
    server::whole(200, &[], lines.concat())
}

#[test]
fn answers_with_one_request_that_forbids_cutting() {
    let (lab, server) = (Lab::new(), Server::start([wire::say(&[" Hel", "lo \u{2028}é\n"])]));
    let result = ask(&lab, &server).result();
    assert_eq!(result["response"], " Hello \u{2028}é\n");
    assert_eq!(result["usage"], json!({"input_tokens": 11, "output_tokens": 3}));
    assert_eq!(server.connections(), 1);
    let request = &server.chats()[0];
    let messages = json!([{"role": "user", "content": "hi"}]);
    let body = json!({"model": "m:local", "stream": true, "truncate": false, "shift": false, "messages": messages});
    assert_eq!(request.json(), body);
    for name in ["authorization", "accept-encoding", "cookie"] {
        assert_eq!(request.headers.get(name), None);
    }
}

#[test]
fn settings_and_options_reach_their_fields() {
    let (lab, server) = (Lab::new(), Server::start([wire::say(&["ok"])]));
    let options = ["num_ctx=64", "keep_alive=5m", "think=true", "cloud=false", "temperature=1"];
    let options = options.map(|option| format!("--option={option}"));
    let settings = ["--temperature", "0.5", "--max-output-tokens", "9", "--effort", "high", "--system", "Be brief."];
    ask(&lab, &server).args(&options).args(&settings).answer();
    ask(&lab, &server).args(&options).answer();
    ask(&lab, &server).args(&["--effort", "off"]).answer();

    let bodies: Vec<_> = server.chats().iter().map(server::Request::json).collect();
    assert_eq!(bodies[0]["options"], json!({"num_ctx": 64, "temperature": 0.5, "num_predict": 9}));
    assert_eq!(bodies[0]["keep_alive"], "5m");
    assert_eq!(bodies[0]["messages"][0]["role"], "system");
    assert_contains(&wire::messages(&server.chats()[0])[0].1, "Be brief.");
    assert_eq!(bodies.iter().map(|body| body["think"].clone()).collect::<Value>(), json!(["high", true, false]));
}

#[test]
fn the_key_and_extra_headers_are_sent() {
    let (lab, server) = (Lab::new(), Server::start([wire::say(&["ok"])]));
    ask(&lab, &server).args(&["--header", "X-Title=t"]).env("MOSAIC_API_KEY", format!("{KEY}\r\n")).answer();
    let headers = &server.chats()[0].headers;
    assert_eq!([&headers["authorization"], &headers["x-title"]], [&format!("Bearer {KEY}"), "t"]);
}

#[test]
fn thinking_is_progress_and_text_leaves_as_it_arrives() {
    let seen = Arc::new(Barrier::new(2));
    let gate = Arc::clone(&seen);
    let server = Server::start([server::reply(move |socket, _| {
        start_chunks(socket, 200, NDJSON)?;
        for said in [json!({"content": "", "thinking": "hmm"}), json!({"content": "Hello"})] {
            chunk(socket, line(said))?;
            gate.wait();
        }
        chunk(socket, done("stop"))
    })]);
    let lab = Lab::new();
    let run = ask(&lab, &server).args(&["--events", "events"]).spawn();
    for event in [r#""progress""#, r#""assistant_text""#] {
        wait_until(event, || lab.read("work/events").contains(event));
        seen.wait();
    }
    assert_eq!(run.output().stdout, b"Hello");
}

#[test]
fn reading_stops_at_the_end_marker() {
    let reply = stall(200, line(json!({"content": "Hello"})) + &done("stop") + "not read\n");
    assert_eq!(ask(&Lab::new(), &Server::start([reply])).answer(), "Hello");
}

#[test]
fn odd_usage_never_fails_an_answer() {
    for (input, output, usage) in [
        (json!(null), json!(null), json!(null)),
        (json!("many"), json!(-1), json!(null)),
        (json!({"n": 1e99}), json!(3), json!({"input_tokens": 0, "output_tokens": 3})),
    ] {
        let body =
            json!({"message": {"content": "ok"}, "done": true, "prompt_eval_count": input, "eval_count": output});
        let result = ask(&Lab::new(), &Server::start([server::json(200, body)])).result();
        assert_eq!((&result["response"], &result["usage"]), (&json!("ok"), &usage));
    }
}

#[test]
fn by_hand_it_prints_a_whole_answer_or_nothing() {
    let lab = Lab::new();
    let server = Server::start([wire::say(&["alone"]), wire::stream(&["half"], wire::End::NoMarker)]);
    assert_eq!(by_hand(&lab, &server.url()).answer(), "alone");
    by_hand(&lab, &server.url()).fails(Kind::ResponseIncomplete);
    by_hand(&lab, &server.url()).env("MOSAIC_MODEL", "").fails(Kind::InvalidConfig);
    assert_eq!(server.connections(), 2);
}

#[test]
fn a_provider_is_not_passed_over_in_silence() {
    let server = Server::start([wire::say(&["ok"])]);
    let stderr = |provider| Lab::new().run_via("ollama", &server, &["--provider", provider, "hi"]).succeeds().1;
    assert_contains(stderr("anthropic"), "`anthropic` is not used");
    assert_eq!(stderr("ollama"), "");
}
