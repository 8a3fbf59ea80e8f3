//! What is Claude Code's alone.

use serde_json::{Value, json};

use super::{events, last_body};
use crate::rig::agent::{read, working};
use crate::rig::named_events::new_id;
use crate::rig::server::Reply;
use crate::rig::wire::say;
use crate::rig::{Kind, Lab, Server, assert_contains, assert_lacks};

const SIGNATURE: &str = "Eq/eyJ0123456789abc+AKIA0123456789ABCDEF";

fn thoughtful(stop_reason: &str) -> Reply {
    events(&thinking_and_text(stop_reason))
}

fn thinking_and_text(stop_reason: &str) -> [Value; 10] {
    let delta = |index, delta| json!({"type": "content_block_delta", "index": index, "delta": delta});
    let message =
        json!({"id": new_id("msg"), "role": "assistant", "model": "m", "content": [], "usage": {"input_tokens": 1}});
    [
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": {"type": "thinking", "thinking": ""}}),
        delta(0, json!({"type": "thinking_delta", "thinking": "hm"})),
        delta(0, json!({"type": "signature_delta", "signature": SIGNATURE})),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": ""}}),
        delta(1, json!({"type": "text_delta", "text": "ok"})),
        json!({"type": "content_block_stop", "index": 1}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 3}}),
        json!({"type": "message_stop"}),
    ]
}

#[test]
#[ignore = "needs claude"]
fn signed_reasoning_is_not_the_response_and_comes_back_as_it_was() {
    let (lab, server) = (Lab::new(), Server::start([thoughtful("end_turn"), say(&["ok"])]));
    for _ in 0..2 {
        assert_eq!(lab.run_via("claude", &server, &["--session", "s", "hi"]).answer(), "ok");
    }
    assert_contains(last_body(&server), SIGNATURE);
}

#[test]
#[ignore = "needs claude"]
fn a_refusal_is_not_talked_around() {
    let server = Server::start([thoughtful("refusal"), say(&["something else"])]);
    Lab::new().run_via("claude", &server, &["hi"]).fails(Kind::ContentRefused);
}

#[test]
#[ignore = "needs claude"]
fn the_output_limit_is_sent_and_an_effort_that_would_not_be_is_refused() {
    let (lab, server) = (Lab::new(), Server::start([say(&["ok"])]));
    let run = |model| lab.run(&["--adapter", "claude", "--base-url", &server.url(), "--model", model, "hi"]);
    run("claude-haiku-4-5").args(&["--effort", "low"]).fails(Kind::UnsupportedCapability);
    let stderr = run("claude-opus-4-5").args(&["--effort", "max"]).fails(Kind::UnsupportedCapability);
    assert_contains(stderr, "the nearest is high");
    run("m").args(&["--max-output-tokens", "7"]).answer();
    assert_eq!((server.chats().len(), &server.chats()[0].json()["max_tokens"]), (1, &json!(7)));
}

#[test]
#[ignore = "needs claude"]
fn a_reader_searches_the_workspace_and_stays_in_it() {
    let lab = Lab::new();
    lab.write("work/found.txt", "needle");
    let server =
        working([("Grep", json!({"pattern": "needle"})), read("claude", &lab.write("outside", "OUTSIDE-TEXT"))]);
    lab.run_via("claude", &server, &["--tools", "read", "go"]).answer();
    assert_contains(last_body(&server), "found.txt");
    assert_lacks(last_body(&server), "OUTSIDE-TEXT");
}

#[test]
#[ignore = "needs claude"]
fn the_rest_of_a_reply_that_broke_off_is_not_the_answer() {
    for tools in ["none", "read"] {
        let server = Server::start([events(&thinking_and_text("end_turn")[..8]), say(&["the rest"])]);
        Lab::new().run_via("claude", &server, &["--tools", tools, "hi"]).fails(Kind::ResponseIncomplete);
    }
}
