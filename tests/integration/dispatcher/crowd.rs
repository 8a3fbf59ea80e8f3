//! Many runs at once on one state folder. `CROWD_RUNS=2000` makes it longer.

use std::collections::BTreeSet;
use std::sync::Mutex;

use serde_json::Value;

use crate::rig::{Lab, Server, at_once, server, wire};

const AT_ONCE: usize = 64;

#[test]
fn each_run_gets_its_own_answer_and_record_and_leaves_nothing() {
    let runs = std::env::var("CROWD_RUNS").map_or(2 * AT_ONCE, |runs| runs.parse().unwrap());
    let lab = Lab::with_script(r#"(setsid sleep 300 &); touch "$TMPDIR/left"; printf 'Re: %s' "$MOSAIC_REQUEST""#);
    let server = Server::start([server::reply(|socket, request| {
        wire::say(&["Re: ", &wire::messages(request).pop().unwrap().1])(socket, request)
    })]);
    let ids = Mutex::new(BTreeSet::new());
    at_once(0..AT_ONCE, |lane| {
        for number in (lane..runs).step_by(AT_ONCE) {
            let request = format!("request {number}");
            let run = match (number + number / AT_ONCE) % 4 {
                0 => lab.run_x(&[]),
                1 => lab.run_via("ollama", &server, &[]),
                2 => lab.run_via("openai", &server, &[]),
                _ => lab.run_via("openai", &server, &["--session", &format!("lane{lane}")]),
            };
            let (result, stderr) = run.args(&["--json", &request]).succeeds();
            let result: Value = serde_json::from_str(&result).unwrap();
            assert_eq!((result["response"].as_str(), stderr.as_str()), (Some(&*format!("Re: {request}")), ""));
            ids.lock().unwrap().insert(result["run_id"].to_string());
        }
    });

    let records = lab.mosaic(&["runs", "--json"]).answer();
    let recorded = records.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["run_id"].to_string());
    assert_eq!(recorded.collect::<BTreeSet<_>>(), ids.into_inner().unwrap());
    assert_eq!(records.lines().count(), runs);
    lab.assert_clean();
    println!("{runs} runs, {AT_ONCE} at a time, each had its answer and its record");
}
